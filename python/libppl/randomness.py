"""The library's random streams, and drawing by softmax."""

import threading

import numpy as np
from numpy.typing import ArrayLike

from ._calls import C, archive, bytes_in, check, doubles, floats, make, mask, seed_of, whole
from ._native import ffi, lib


class Random:
    """A stream that is the same on every machine. It is not for secrets."""

    def __init__(self, seed: int = 1, run: int = 0, purpose: int = lib.PPL_RANDOM_USER) -> None:
        name = seed_of(seed, run), whole("purpose", purpose)
        self._handle = make("ppl_random", lib.ppl_random_new, *name)
        self._lock = threading.Lock()

    def __getstate__(self) -> bytes:
        with self._lock, archive() as writer:
            lib.ppl_random_transfer(self._handle, writer)
        return bytes_in(writer, lib.ppl_archive_bytes)

    def __setstate__(self, state: bytes) -> None:
        Random.__init__(self)
        with archive(state) as reader:
            lib.ppl_random_transfer(self._handle, reader)

    def uniform(self) -> float:
        """Draw evenly from [0, 1)."""
        with self._lock:
            return float(lib.ppl_random_uniform(self._handle))

    def below(self, n: int) -> int:
        """Draw evenly from 0 to n - 1."""
        if whole("n", n) == 0:
            raise ValueError("there is no number below 0 to draw")
        with self._lock:
            return int(lib.ppl_random_below(self._handle, n))

    def softmax(
        self, values: ArrayLike, temperature: float = 1.0, valid: ArrayLike | None = None
    ) -> int:
        """Draw a valid item with a probability in proportion to exp(value / temperature)."""
        return self._draw(lib.ppl_softmax_draw, values, valid, temperature)

    def _draw(self, draw: C, values: ArrayLike, valid: ArrayLike | None, *more: object) -> int:
        array = floats(values, np.size(values))
        marks, choice = mask(valid, array.shape), ffi.new("size_t *")
        with self._lock:
            check(draw(self._handle, array.size, doubles(array), marks, *more, choice))
        return int(choice[0])
