"""Real faults against the real command: kills, rivals, a full disk, a read-only folder, no network.

The last three need Linux's `unshare`, to give the command a small disk or no network of its own.
"""

import argparse
import os
import random
import shlex
import shutil
import sqlite3
import subprocess
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from benchmarks.stock import HAPAGENT
from hapagent.outputs import DATABASE
from hapagent.store.database import reading

TOPICS = ("airship hull", "propeller blade", "antenna array", "solar cell", "satellite uplink", "UAV battery")
PARTS = """
    SELECT name, sha256,
        (SELECT group_concat(text) FROM pages WHERE document = d.id),
        (SELECT group_concat(spans || words) FROM chunks c JOIN chunk_words w ON w.rowid = c.id
            WHERE document = d.id),
        (SELECT matrix FROM vectors WHERE document = d.id),
        (SELECT parameters FROM evidence WHERE document = d.id),
        (SELECT words FROM opening_words WHERE rowid = d.id)
    FROM documents d
"""


class Trial:
    """A folder of small notes, and what an undisturbed ingest makes of them."""

    def __init__(self, scratch: Path) -> None:
        self.notes, self.workspace = scratch / "notes", scratch / "workspace"
        self.env = {**os.environ, "HAPAGENT_WORKSPACE": str(self.workspace)}
        self.notes.mkdir()
        for number in range(12):
            lines = (f"The {topic} of design {number} flies at an altitude of 20 km." for topic in TOPICS)
            (self.notes / f"note-{number}.txt").write_text("\f".join(lines))
        self.run("ingest", self.notes)
        self.whole = self.contents()

    def start(self, *arguments: object) -> subprocess.Popen:
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        return subprocess.Popen([HAPAGENT, *map(str, arguments)], env=self.env, text=True, **pipes)

    def run(self, *arguments: object) -> tuple[int, str]:
        return finish(self.start(*arguments))

    def apart(self, namespaces: str, script: str) -> tuple[int, str]:
        """Run a shell script with mounts or a network of its own. It has $HAPAGENT, $NOTES and $STORE."""
        names = {"HAPAGENT": HAPAGENT, "NOTES": str(self.notes), "STORE": str(self.workspace)}
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        command = ["unshare", namespaces, "sh", "-ec", script]
        return finish(subprocess.Popen(command, env={**self.env, **names}, text=True, **pipes))

    def clear(self) -> None:
        shutil.rmtree(self.workspace, ignore_errors=True)

    def contents(self) -> set[tuple]:
        with reading(self.workspace) as db:
            assert db.execute("PRAGMA integrity_check").fetchone()[0] == "ok"
            assert not db.execute("PRAGMA foreign_key_check").fetchall()
            return set(map(tuple, db.execute(PARTS)))


def finish(process: subprocess.Popen) -> tuple[int, str]:
    output = " ".join(process.communicate()[0].split())
    assert "Traceback" not in output, output
    return process.returncode, output


def kills(trial: Trial, count: int) -> str:
    """Half fall at a random time; half are aimed at a random transaction, which the others seldom hit."""
    chance, journal = random.Random(0), trial.workspace / f"{DATABASE}-journal"
    trial.clear()
    started = time.perf_counter()
    trial.run("ingest", trial.notes)
    duration, killed, sound, midway = time.perf_counter() - started, 0, 0, 0
    while killed < count:
        trial.clear()
        process = trial.start("ingest", trial.notes)
        if killed % 2:
            time.sleep(chance.uniform(0, duration))
        else:
            for present in [True, False] * chance.randrange(len(trial.whole)) + [True]:
                while journal.exists() != present and process.poll() is None:
                    time.sleep(0.0002)
            time.sleep(chance.uniform(0, 0.002))
        process.kill()
        process.communicate()
        if process.returncode == 0:
            continue
        killed, midway = killed + 1, midway + journal.exists()
        whole_only = trial.contents() <= trial.whole
        sound += whole_only and trial.run("ingest", trial.notes)[0] == 0 and trial.contents() == trial.whole
    return f"{sound} of {killed} sound ({midway} fell inside a transaction)"


def rivals(trial: Trial, count: int = 5) -> str:
    sound = 0
    for _ in range(count):
        trial.clear()
        ingests = [trial.start("ingest", trial.notes) for _ in range(2)]
        asks = []
        while any(process.poll() is None for process in ingests):
            asks.append(trial.run("ask", "propulsion at 20 km"))
        failures = [output for status, output in (*asks, *map(finish, ingests)) if status]
        assert not failures, failures
        sound += trial.contents() == trial.whole
    return f"{sound} of {count} sound"


def full_disk(trial: Trial) -> bool:
    script = """
        mount -t tmpfs -o size=9m none "$STORE"
        "$HAPAGENT" ingest "$NOTES/note-0.txt"
        head -c 9M /dev/zero > "$STORE/filler" || truncate -s -64k "$STORE/filler"
        "$HAPAGENT" ingest "$NOTES" || echo "status $?"
        "$HAPAGENT" search hull
        rm "$STORE/filler"
        "$HAPAGENT" ingest "$NOTES"
    """
    status, output = trial.apart("-rm", script)
    return status == 0 and all(part in output for part in ("disk is full", "status 1", "holds 12 documents"))


def read_only(trial: Trial) -> bool:
    script = """
        mount --bind -o ro "$STORE" "$STORE"
        "$HAPAGENT" search hull; "$HAPAGENT" docs list; "$HAPAGENT" ask "propulsion at 20 km"
        "$HAPAGENT" docs remove note-0.txt
    """
    status, output = trial.apart("-rm", script)
    return status == 1 and "kW" in output and "is read-only" in output and trial.contents() == trial.whole


def no_network(trial: Trial) -> bool:
    empty = shlex.quote(str(trial.workspace / "cache"))
    script = f'"$HAPAGENT" search hull; HF_HUB_CACHE={empty} "$HAPAGENT" search hull'
    status, output = trial.apart("-rn", script)
    return status == 1 and "note-" in output and "HAPAGENT_MODEL_FOLDER" in output


def newer_store(trial: Trial) -> bool:
    with closing(sqlite3.connect(trial.workspace / DATABASE)) as db:
        db.execute("PRAGMA user_version = 99")
    before = (trial.workspace / DATABASE).read_bytes()
    runs = [trial.run("ingest", trial.notes), trial.run("search", "hull"), trial.run("docs", "list")]
    refused = all(status == 1 and "newer hapagent" in output for status, output in runs)
    return refused and (trial.workspace / DATABASE).read_bytes() == before


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=100)
    arguments = parser.parse_args()
    checks: dict[str, Callable[[Trial], bool]] = {
        "full disk": full_disk,
        "read-only workspace": read_only,
        "no network, with and without the model": no_network,
        "store from a newer version": newer_store,
    }
    with tempfile.TemporaryDirectory() as scratch:
        trial = Trial(Path(scratch))
        print("| Fault | Outcome |\n|---|---|")
        print(f"| ingest killed | {kills(trial, arguments.kills)} |", flush=True)
        print(f"| two ingests and asks at once | {rivals(trial)} |")
        for name, check in checks.items():
            print(f"| {name} | {'sound' if check(trial) else 'FAULT'} |")


if __name__ == "__main__":
    main()
