"""The XML parts of a Word file, in its usual form or in Strict Open XML."""

import posixpath
import zlib
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

from lxml import etree

from hapagent.knowledge.document import UnreadableError

MAX_PART_BYTES = 100_000_000
_WANTED = ("officeDocument", "core-properties", "styles", "footnotes", "endnotes")
_PREFIXES = {"wordprocessingml": "", "markup-compatibility": "", "/math": "m."}


def read_parts(path: Path) -> dict[str, Any]:
    """Each part's root by its role. Text markup has bare tags (`p`), and equations a prefix (`m.f`)."""
    try:
        with ZipFile(path) as archive:
            names = _related(archive, "")
            names |= _related(archive, names["officeDocument"])
            parts = {role: _parse(archive, name) for role, name in names.items()}
        if parts["officeDocument"].find("body") is not None:
            return parts
    except (BadZipFile, zlib.error, etree.LxmlError, KeyError, ValueError, EOFError, OSError, RuntimeError):
        pass
    raise UnreadableError("It is damaged, has a password, or is not a Word document. Save it again as .docx.")


def _related(archive: ZipFile, part: str) -> dict[str, str]:
    folder, name = posixpath.split(part)
    listing, present = posixpath.join(folder, "_rels", f"{name}.rels"), set(archive.namelist())
    related = {}
    for link in _parse(archive, listing) if listing in present else []:
        role = link.get("Type", "").rpartition("/")[2]
        target = posixpath.normpath(posixpath.join(folder, link.get("Target", ""))).lstrip("/")
        if role in _WANTED and target in present:
            related[role] = target
    return related


def _parse(archive: ZipFile, name: str) -> Any:
    if archive.getinfo(name).file_size > MAX_PART_BYTES:
        raise UnreadableError(f"Its text is over the limit of {MAX_PART_BYTES // 10**6} MB. Split it.")
    parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
    root = etree.fromstring(archive.read(name), parser)
    for element in root.iter("{*}*"):
        space, _, tag = element.tag.rpartition("}")
        prefix = next((prefix for part, prefix in _PREFIXES.items() if part in space), None)
        if prefix is not None:
            element.tag = prefix + tag
            for key, value in element.items():
                element.set(key.rpartition("}")[2], value)
    return root


def setting(element: Any, path: str) -> str | None:
    """The value of a property; empty if it has none, and None if it is absent."""
    found = element.find(path)
    return None if found is None else found.get("val", "")


def is_on(value: str | None) -> bool:
    return value not in (None, "0", "false", "off")
