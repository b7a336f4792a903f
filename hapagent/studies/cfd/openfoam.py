"""Running OpenFOAM on a case: alone or under MPI, with progress, stopping and resuming."""

import os
import re
import shutil
import signal
import subprocess
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from hapagent.errors import HapagentError
from hapagent.outputs import Output
from hapagent.solvers.cfd.case import STOP_FILE, end_entry
from hapagent.solvers.cfd.mesh import foam_file
from hapagent.solvers.cfd.results import saves

LOG = "log.txt"
OLDEST_VERSION = 1912
_INSTALL = (
    "Install OpenFOAM 2412, as with 'micromamba create -n openfoam -c conda-forge openfoam=2412', and put "
    "its bin folder first on PATH."
)
#: Told each iteration's number and pressure residual.
Progress = Callable[[int, float], None]


@dataclass(frozen=True)
class _Session:
    """lock: a descriptor that the programs inherit, so the case stays locked for as long as one runs"""

    folder: Path
    environment: dict[str, str]
    lock: int

    def call(self, *command: str, progress: Progress | None = None) -> None:
        if not shutil.which(command[0], path=self.environment["PATH"]):
            raise HapagentError(f"{command[0]} is not on PATH. It comes with OpenFOAM; install that whole.")
        with (
            (self.folder / LOG).open("a") as log,
            subprocess.Popen(
                command,
                cwd=self.folder,
                env=self.environment | {"PWD": str(self.folder.resolve())},
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                errors="replace",
                pass_fds=[self.lock],
                start_new_session=True,  # Ctrl-C must not reach the solver before it has saved
            ) as process,
        ):
            iteration = 0
            for line in process.stdout or ():
                log.write(line)
                if match := re.match(r"Time = (\d+)", line):
                    iteration = int(match[1])
                elif progress and (match := re.search(r"for p, Initial residual = ([^,]+)", line)):
                    progress(iteration, float(match[1]))
        if process.returncode:
            raise HapagentError(
                f"{command[0]} failed with status {process.returncode}; {self.folder / LOG} says why. "
                "Run it again to resume from the last save; if it diverged, try another --grid-refinement."
            )


def run_solver(folder: Path, cores: int, progress: Progress) -> None:
    """Run from the last save until the case reaches its limit or is stopped."""
    environment = _environment()
    version = _version(environment)
    with locked(folder) as lock, _stopping_on_signals(folder):
        session = _Session(folder, environment, lock)
        _gather(session)
        # A gentler start than uniform flow. But 1912's gives wild velocities in the thin cells on the wall.
        if not saves(folder) and version >= 2412:
            session.call("potentialFoam")
        solver = ("simpleFoam",) if cores == 1 else _split(session, cores)
        if not (folder / STOP_FILE).exists():  # the solver would clear a request made before it started
            session.call(*solver, progress=progress)
        _gather(session)


def request_stop(folder: Path) -> bool:
    """Ask a running solver to save and end. False if none runs."""
    try:
        with locked(folder):
            return False
    except HapagentError:
        (folder / STOP_FILE).touch()
        return True


def iteration_limit(folder: Path) -> int:
    match = re.search(r"^endTime\s+(\d+);", (folder / "system/controlDict").read_text(), re.MULTILINE)
    if not match:
        raise HapagentError(f"{folder}/system/controlDict has no whole endTime. Write the case again.")
    return int(match[1])


def set_iteration_limit(folder: Path, limit: int) -> None:
    control = folder / "system/controlDict"
    Output(control).amend(re.sub(r"(?m)^endTime\s.*;", end_entry(limit), control.read_text()))


def _environment() -> dict[str, str]:
    """OpenFOAM need not be activated: all that it lacks follows from where it lies."""
    solver = shutil.which("simpleFoam")
    if solver is None:
        raise HapagentError(f"OpenFOAM is not installed, or its simpleFoam is not on PATH. {_INSTALL}")
    programs = Path(solver).resolve().parent
    # As conda-forge, a build from source (platforms/X/bin) and Debian lay it out.
    homes = [*programs.parents[:3], programs.parent / "share/openfoam"]
    defaults = {
        "WM_PROJECT_DIR": str(next((h for h in homes if (h / "etc/controlDict").is_file()), homes[0])),
        # By default glibc hands each temporary field back to the kernel, which takes a quarter of the time.
        "MALLOC_TRIM_THRESHOLD_": str(2**30),
        "MALLOC_MMAP_THRESHOLD_": str(2**25),
    }
    return defaults | dict(os.environ) | {"PATH": f"{programs}{os.pathsep}{os.environ['PATH']}"}


def _version(environment: dict[str, str]) -> int:
    """The year and month, as 2412. Refuses a build that the case is not written for."""
    solver = str(shutil.which("simpleFoam"))
    asked = subprocess.run([solver, "-help"], env=environment, capture_output=True, errors="replace")
    said = asked.stdout + asked.stderr
    build = re.search(r"Using: *(OpenFOAM.*)", said)
    if asked.returncode and not build:
        cause = " ".join(said.split())[:200]
        raise HapagentError(f'{solver} does not start: "{cause}". Source its etc/bashrc first. {_INSTALL}')
    version = build and re.search(r"(?<!\d)\d\d(06|12)(?!\d)", build[1])
    if not version or int(version[0]) < OLDEST_VERSION:
        raise HapagentError(
            f"{solver} is {build[1].strip() if build else 'of an unknown version'}. The case needs "
            f"openfoam.com's {OLDEST_VERSION} or later, and not openfoam.org's. {_INSTALL}"
        )
    return int(version[0])


def _split(session: _Session, cores: int) -> tuple[str, ...]:
    """Share the case out among MPI ranks, and give the command that runs them."""
    shares = f"numberOfSubdomains {cores};\nmethod simple;\ncoeffs {{ n ({cores} 1 1); }}\n"
    (session.folder / "system/decomposeParDict").write_text(foam_file("decomposeParDict", shares))
    session.call("decomposePar", "-latestTime")
    # conda-forge's build seeks its MPI layer in the wrong folder, and so would load a serial stand-in.
    library = next(Path(session.environment["WM_PROJECT_DIR"]).glob("lib/mpich-*/libPstream.so"), None)
    preload = ("env", f"LD_PRELOAD={library}") if library else ()
    return "mpirun", "-np", str(cores), *preload, "simpleFoam", "-parallel"


def _gather(session: _Session) -> None:
    """Leave the case whole: join what MPI ranks saved, and drop any save that was cut short."""
    parts = sorted(session.folder.glob("processor[0-9]*"))
    shared = [{iteration for iteration, whole in saves(part).items() if whole} for part in parts]
    if shared and (complete := set.intersection(*shared)):
        session.call("reconstructPar", "-time", str(max(complete)))
    broken = [session.folder / str(i) for i, whole in saves(session.folder).items() if not whole]
    for path in parts + broken:
        shutil.rmtree(path)


@contextmanager
def locked(folder: Path) -> Iterator[int]:
    import fcntl  # OpenFOAM runs on POSIX alone, but a case can be written anywhere

    with (folder / LOG).open("a") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise HapagentError(f"{folder} is running. 'hapagent cfd stop {folder}' stops it.") from None
        yield file.fileno()


@contextmanager
def _stopping_on_signals(folder: Path) -> Iterator[None]:
    stop = folder / STOP_FILE
    stop.unlink(missing_ok=True)
    caught = (signal.SIGINT, signal.SIGTERM) if threading.current_thread() is threading.main_thread() else ()
    earlier = {number: signal.signal(number, lambda *_: stop.touch()) for number in caught}
    try:
        yield
    finally:
        for number, handler in earlier.items():
            signal.signal(number, handler)
        stop.unlink(missing_ok=True)
