"""Information and softmax on arrays. Each works along the last axis, so it takes a batch too.

A measure is a float for one row, and an array for several.
"""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ._calls import Floats, check, doubles, floats, mask, whole
from ._native import ffi, lib


def _extent(values: Floats) -> tuple[int, int]:
    """Give the number of rows and their length."""
    length = values.shape[-1]
    return values.size // length if length else 1, length


def _measure(name: str, values: ArrayLike) -> Any:
    array = floats(values)
    bits = np.empty(array.shape[:-1])
    measure = ffi.addressof(lib, name)
    check(lib.py_measure_rows(measure, *_extent(array), doubles(array), doubles(bits)))
    return bits if bits.ndim else float(bits)


def entropy_bits(p: ArrayLike) -> Any:
    """Return the entropy of a distribution, which may be given as counts."""
    return _measure("ppl_entropy_bits", p)


def pig_bits(alpha: ArrayLike) -> Any:
    """Return the predicted information gain of one more observation under a Dirichlet."""
    return _measure("ppl_pig_bits", alpha)


def kl_bits(p: ArrayLike, q: ArrayLike) -> Any:
    """Return KL(p || q): the information that a model q lacks of the truth p."""
    truth, model = floats(p), floats(q)
    if truth.shape[-1] != model.shape[-1]:
        raise ValueError(f"p has {truth.shape[-1]} outcomes, and q has {model.shape[-1]}")
    if truth.shape != model.shape:
        truth, model = map(floats, np.broadcast_arrays(truth, model))
    bits = np.empty(truth.shape[:-1])
    check(lib.py_kl_rows(*_extent(truth), doubles(truth), doubles(model), doubles(bits)))
    return bits if bits.ndim else float(bits)


def gain_bits(alpha: ArrayLike, outcome: int, *, reverse: bool = False) -> float:
    """Return what one outcome teaches a Dirichlet: KL(after || before), or the reverse."""
    array = floats(alpha, np.size(alpha))
    bits = ffi.new("double *")
    gain = lib.ppl_reverse_gain_bits if reverse else lib.ppl_gain_bits
    check(gain(array.size, doubles(array), whole("outcome", outcome, array.size), bits))
    return float(bits[0])


def softmax(values: ArrayLike, temperature: float = 1.0, valid: ArrayLike | None = None) -> Floats:
    """Return probabilities in proportion to exp(values / temperature), and 0 where not valid."""
    array = floats(values)
    p = np.empty_like(array)
    marks = mask(valid, array.shape)
    check(lib.py_softmax_rows(*_extent(array), doubles(array), marks, temperature, doubles(p)))
    return p
