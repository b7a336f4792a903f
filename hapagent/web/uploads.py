"""A dropped file into the project's `papers` folder. It never replaces another."""

import filecmp
import os
import re
from collections.abc import AsyncIterator
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from hapagent.errors import UsageError
from hapagent.knowledge.readers import ARCHIVES, SUFFIXES
from hapagent.store.workspace import find_project, in_project

FOLDER = "papers"
MAX_UPLOAD_BYTES = 100_000_000


async def save_upload(name: str, size: int, content: AsyncIterator[bytes]) -> str:
    """The file's path in the project. size: in bytes, as announced"""
    file = Path(re.sub(r'[\x00-\x1f<>:"/\\|?*]', "_", name).strip(". "))
    if file.suffix.lower() not in SUFFIXES | ARCHIVES:
        raise UsageError(f"Its format has no reader. Save it as one of {', '.join(sorted(SUFFIXES))}.")
    _check_size(size)
    folder = in_project(find_project() / FOLDER)
    folder.mkdir(exist_ok=True)
    with TemporaryDirectory(prefix=".upload", dir=folder) as scratch:
        part = Path(scratch, "part")
        with part.open("wb") as written:
            async for piece in content:
                _check_size(written.tell() + len(piece))
                written.write(piece)
        paths = (folder / (f"{file.stem}-{n}{file.suffix}" if n > 1 else file) for n in count(1))
        path = next(each for each in paths if not os.path.lexists(each) or _is_copy(each, part))
        if not path.exists():
            part.rename(path)
    return f"{FOLDER}/{path.name}"


def _is_copy(path: Path, other: Path) -> bool:
    return not path.is_symlink() and filecmp.cmp(path, other, shallow=False)


def _check_size(size: int) -> None:
    if size > MAX_UPLOAD_BYTES:
        raise UsageError(f"It is over the limit of {MAX_UPLOAD_BYTES // 10**6} MB. Use 'hapagent ingest'.")
