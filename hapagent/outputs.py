"""The one writer of the files that a user asks for.

A file is replaced only if hapagent wrote it and nobody has changed it since. To tell, each write leaves an
empty marker in the user's state folder, named by the hash of the file's name and content. So no workspace is
needed, a project may move, and a copy kept under another name is the user's own.
"""

import hashlib
import io
import os
import shutil
import tempfile
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from hapagent.errors import HapagentError, UsageError

DATABASE = "hapagent.sqlite"


@dataclass(frozen=True)
class Output:
    """A file to write. Call `check` before the work that fills it; `write` checks again.

    force: also replace a file that is not ours, or that has changed
    inputs: the files and folders that the run reads. They are never replaced, nor is a workspace's database.
    """

    path: Path
    force: bool = False
    inputs: Collection[Path] = ()

    def __fspath__(self) -> str:
        return str(self.path)

    __str__ = __fspath__

    def check(self) -> None:
        """Raise if the file cannot or may not be written."""
        path = self.path
        with self._naming_errors():
            if path.is_char_device() or path.is_fifo():
                return
            target = Path(os.path.realpath(path))
            if target.name.lower().startswith(DATABASE):
                raise UsageError(f"{path} is a workspace's database. Choose another name.")
            if any(_is_part_of(target, given) for given in self.inputs):
                raise UsageError(
                    f"{path} is in use by this run too, and would be overwritten. Choose another name."
                )
            tempfile.TemporaryFile(dir=target.parent).close()
            if not path.exists():
                return
            with path.open("r+b") as file:
                if self.force or not path.stat().st_size or _marker(target.name, file).exists():
                    return
        raise HapagentError(
            f"{path} exists, and hapagent did not write it or it has changed since. "
            "Choose another name, or replace it with --force."
        )

    def write(self, content: str | bytes) -> None:
        """Write the file whole or not at all. Text is written as UTF-8, with its line ends as they are."""
        data = content if isinstance(content, bytes) else content.encode(errors="replace")
        self._replace(data)
        with suppress(OSError):  # without the marker, the next write asks for --force
            marker = _marker(os.path.basename(os.path.realpath(self.path)), io.BytesIO(data))
            marker.parent.mkdir(parents=True, exist_ok=True)
            marker.touch()

    def amend(self, text: str) -> None:
        """Write a text that keeps what the user has put in the file. The file stays theirs."""
        replace(self, force=True)._replace(text.encode(errors="replace"))

    def _replace(self, data: bytes) -> None:
        self.check()
        with self._naming_errors():
            if self.path.exists() and not self.path.is_file():  # a pipe or a device
                self.path.write_bytes(data)
                return
            target = Path(os.path.realpath(self.path))
            draft = target.with_name(f".hapagent-{os.urandom(6).hex()}.tmp")
            try:
                with draft.open("xb") as file:
                    if target.exists():
                        shutil.copymode(target, draft)
                    file.write(data)
                    file.flush()
                    os.fsync(file.fileno())
                draft.replace(target)
            finally:
                draft.unlink(missing_ok=True)

    @contextmanager
    def _naming_errors(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            cause = error.strerror
            raise HapagentError(f"Cannot write {self.path}: {cause}. Choose another place.") from None


def as_output(file: str | os.PathLike[str], force: bool = False, inputs: Collection[Path] = ()) -> Output:
    """An `Output` for a name as typed. One that is an `Output` already keeps its force and its inputs."""
    output = file if isinstance(file, Output) else Output(Path(file).expanduser())
    return Output(output.path, output.force or force, (*output.inputs, *inputs))


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise HapagentError(f"Cannot make the folder {folder}: {error.strerror}. Choose another.") from None


def _is_part_of(target: Path, given: Path) -> bool:
    """Whether `target` is the file `given` under any name, or an existing file of the folder `given`."""
    try:
        return target.samefile(given) or target.parent.samefile(given)
    except (OSError, ValueError):
        return os.path.abspath(given) == str(target)


def _marker(name: str, content: io.BufferedIOBase) -> Path:
    from platformdirs import user_state_path

    digest = hashlib.file_digest(content, lambda: hashlib.sha256(os.fsencode(name) + b"\0"))
    return user_state_path("hapagent") / "written" / digest.hexdigest()
