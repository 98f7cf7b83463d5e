"""Calling the C library: statuses, text, numbers, arrays and handles."""

import operator
import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._native import ffi, lib

C: TypeAlias = Any  # a value or function of cffi's
Floats: TypeAlias = NDArray[np.float64]
Record: TypeAlias = dict[str, Any]
FilePath: TypeAlias = str | os.PathLike[str]

# Any other failure is of the input.
_EXCEPTIONS = {
    lib.PPL_E_MEMORY: MemoryError,
    lib.PPL_E_SYSTEM: OSError,
    lib.PPL_E_TIMEOUT: TimeoutError,
    lib.PPL_E_DISCONNECTED: ConnectionError,
    lib.PPL_E_RESTARTED: ConnectionResetError,
    lib.PPL_E_UNREACHABLE: RuntimeError,
    lib.PPL_E_INTERRUPTED: InterruptedError,
}


def encode(text: FilePath) -> bytes:
    encoded = os.fspath(text).encode(errors="surrogateescape")
    if b"\0" in encoded:
        raise ValueError(f"{text!r} holds a null character")
    return encoded


def decode(text: C) -> str:
    """The library's text is UTF-8, whatever the locale."""
    encoded = text if isinstance(text, bytes) else ffi.string(text)
    return encoded.decode(errors="surrogateescape")


def check(status: int, error: C = None) -> None:
    """Raise the exception for a status, with the library's message."""
    if status != lib.PPL_OK:
        message = decode(error.message) if error else ""
        raise _EXCEPTIONS.get(status, ValueError)(message or decode(lib.ppl_status_message(status)))


def call(function: C, *arguments: object) -> None:
    """Call a function that takes a ppl_error last."""
    error = ffi.new("ppl_error *")
    check(function(*arguments, error), error)


def result(kind: str, function: C, *arguments: object) -> C:
    """As call, for a function that gives one result of this C type."""
    place = ffi.new(f"{kind} *")
    call(function, *arguments, place)
    return place[0]


def make(kind: str, function: C, *arguments: object) -> C:
    """As result, for a handle, which is freed with its last reference."""
    return ffi.gc(result(f"{kind} *", function, *arguments), getattr(lib, f"{kind}_free"))


def printed(function: C, *arguments: object) -> bytes:
    """As result, for a function that allocates text."""
    text, size = ffi.new("char **"), ffi.new("size_t *")
    try:
        call(function, *arguments, text, size)
        return bytes(ffi.buffer(text[0], size[0]))
    finally:
        lib.py_free(text[0])


def whole(what: str, value: SupportsIndex, limit: int = lib.PPL_NONE) -> int:
    """Refuse what C would not take for an unsigned number, or would take for another."""
    try:
        number = operator.index(value)
    except TypeError:
        raise ValueError(f"{what} must be a whole number, not {value!r}") from None
    if not 0 <= number < limit:
        raise ValueError(f"{what} must be from 0 to {limit - 1}, not {number}")
    return number


def seed_of(seed: int, run: int = 0) -> tuple[int, int]:
    return whole("seed", seed, 2**64), whole("run", run, 2**64)


def floats(values: ArrayLike, length: int | None = None) -> Floats:
    array = np.ascontiguousarray(values, np.float64)
    if length is not None and array.shape != (length,):
        raise ValueError(f"{length} numbers are needed, not an array of shape {array.shape}")
    return array


def doubles(array: Floats) -> C:
    return ffi.from_buffer("double[]", array)


def mask(valid: ArrayLike | None, shape: tuple[int, ...]) -> C:
    if valid is None:
        return ffi.NULL
    marks = np.asarray(valid)
    # Numbers might be meant as indices.
    if marks.dtype != bool:
        raise ValueError("valid must hold True or False for each item")
    return ffi.from_buffer("bool[]", np.ascontiguousarray(np.broadcast_to(marks, shape)))


def copy_of(pointer: C, *shape: int) -> NDArray[Any]:
    """Copy a C array, so that nothing borrowed is handed out."""
    item = ffi.typeof(pointer).item.cname
    array = np.empty(shape, {"double": float, "_Bool": bool}.get(item, item.removesuffix("_t")))
    if array.size:
        ffi.memmove(array, pointer, array.nbytes)
    return array


def listed(items: C) -> Iterator[C]:
    """Yield the pointers in a list that ends with NULL."""
    while items[0]:
        yield items[0]
        items += 1


@contextmanager
def archive(data: bytes | None = None) -> Iterator[C]:
    """Lend an archive that reads data, or else one that writes, and raise its failure."""
    if data is None:
        opened = make("ppl_archive", lib.ppl_archive_new_writer)
    else:
        opened = make("ppl_archive", lib.ppl_archive_new_reader, len(data), ffi.from_buffer(data))
    yield opened
    call(lib.ppl_archive_status, opened)


def bytes_in(handle: C, lend: C) -> bytes:
    size = ffi.new("size_t *")
    return bytes(ffi.buffer(lend(handle, size), size[0]))
