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


def address(pointer: Any) -> int:
    return ctypes.cast(pointer, ctypes.c_void_p).value or 0


@cache
def _getter(name: str) -> Any:
    function = getattr(pdfium_c, name)

    def bare(kind: Any) -> Any:
        return ctypes.c_void_p if hasattr(kind, "contents") else kind

    return ctypes.PYFUNCTYPE(bare(function.restype), *map(bare, function.argtypes))(address(function))


def returned(name: str, items: Iterable[int], owner: int | None = None) -> list[Any]:
    """What the getter returns for each item: an index into `owner`, or else a handle."""
    return list(map(_getter(name), *([repeat(owner)] if owner else []), items))


@cache
def _unchecked(name: str) -> Any:
    """A getter that converts no arguments, which is most of the cost of a call."""
    return ctypes.PYFUNCTYPE(ctypes.c_int)(address(getattr(pdfium_c, name)))


def written(name: str, items: Sequence[int], fields: int, owner: int | None = None) -> NDArray[np.float64]:
    """What the getter writes for each item, through one pointer for each field or one to a structure."""
    leading = [repeat(ctypes.c_void_p(owner)), items] if owner else [map(ctypes.c_void_p, items)]
    pointers = getattr(pdfium_c, name).argtypes[len(leading) :]
    out = np.zeros((len(items), fields), "f8" if pointers[0]._type_ is ctypes.c_double else "f4")
    memory, row = (ctypes.c_char * out.nbytes).from_buffer(out.data), fields * out.itemsize
    offsets = [range(i * out.itemsize, out.nbytes, row) for i in range(len(pointers))]
    list(map(_unchecked(name), *leading, *(map(ctypes.byref, repeat(memory), each) for each in offsets)))
    return np.where(np.isfinite(out), out, 0).astype(np.float64)
