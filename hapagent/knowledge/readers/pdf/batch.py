"""Many calls to one PDFium getter at once.

PDFium has no bulk interface, and a page has thousands of glyphs. Mapping a bare function pointer over
addresses in a numpy array is several times faster than calling pypdfium2's typed wrappers in a loop.
"""

import ctypes
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import repeat
from typing import Any

import numpy as np
import pypdfium2.raw as pdfium_c
from numpy.typing import NDArray

_ROWS, _POINTER = 1024, ctypes.c_void_p.from_param
_KINDS = {ctypes.c_double: "f8", ctypes.c_uint: "u4", ctypes.c_int: "i4"}


def address(pointer: Any) -> int:
    return ctypes.cast(pointer, ctypes.c_void_p).value or 0


@cache
def getter(name: str) -> Any:
    """A PDFium function that takes and gives addresses as integers."""
    function = getattr(pdfium_c, name)

    def bare(kind: Any) -> Any:
        return ctypes.c_void_p if hasattr(kind, "contents") else kind

    return ctypes.PYFUNCTYPE(bare(function.restype), *map(bare, function.argtypes))(address(function))


def returned(name: str, items: Iterable[int], owner: int | None = None) -> list[Any]:
    """What the getter returns for each item: an index into `owner`, or else a handle."""
    return list(map(getter(name), *([repeat(owner)] if owner else []), items))


@cache
def _unchecked(name: str) -> Any:
    """A getter that converts no arguments, which is most of the cost of a call."""
    return ctypes.PYFUNCTYPE(ctypes.c_int)(address(getattr(pdfium_c, name)))


@cache
def _scratch(kind: str, fields: int, pointers: int) -> tuple[NDArray[Any], list[list[Any]]]:
    """Rows for a getter to write to, and the pointers into each, which cost more to make than a call does."""
    out = np.zeros((_ROWS, fields), kind)
    memory, row = (ctypes.c_char * out.nbytes).from_buffer(out.data), fields * out.itemsize
    offsets = [range(i * out.itemsize, out.nbytes, row) for i in range(pointers)]
    return out, [list(map(ctypes.byref, repeat(memory), each)) for each in offsets]


def written(name: str, items: Sequence[int], fields: int, owner: int | None = None) -> NDArray[np.float64]:
    """What the getter writes for each item, through one pointer for each field or one to a structure."""
    pointers = getattr(pdfium_c, name).argtypes[2 if owner else 1 :]
    out, places = _scratch(_KINDS.get(pointers[0]._type_, "f4"), fields, len(pointers))
    found = np.empty((len(items), fields))
    for start in range(0, len(items), _ROWS):
        some = items[start : start + _ROWS]
        leading = [repeat(ctypes.c_void_p(owner)), some] if owner else [map(_POINTER, some)]
        out[: len(some)] = 0
        list(map(_unchecked(name), *leading, *places))
        found[start : start + _ROWS] = out[: len(some)]
    return np.where(np.isfinite(found), found, 0)
