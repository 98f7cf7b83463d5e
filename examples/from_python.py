"""Calls libppl from Python through ctypes: PIG of an array, then an explorer in a maze.

Usage: python3 from_python.py [path of libppl.so.0]
"""

import ctypes
import sys
from ctypes import POINTER, byref, c_char_p, c_double, c_size_t, c_uint64, c_void_p


class Seed(ctypes.Structure):
    _fields_ = (("study", c_uint64), ("run", c_uint64))


class Setting(ctypes.Structure):
    _fields_ = (("name", c_char_p), ("value", c_char_p))


class RunOptions(ctypes.Structure):
    # It starts with its size, so the later fields can be left out.
    _fields_ = (("size", c_size_t), ("steps", c_uint64))


# The soname, since the Parma Polyhedra Library may also answer to "ppl".
ppl = ctypes.CDLL(sys.argv[1] if len(sys.argv) > 1 else "libppl.so.0")
ppl.ppl_pig_bits.argtypes = (c_size_t, POINTER(c_double), POINTER(c_double))
for returns_pointer in (ppl.ppl_body_describe, ppl.ppl_explorer_type, ppl.ppl_explorer_model):
    returns_pointer.restype = c_void_p


def call(name: str, *arguments: object) -> None:
    """Calls a function that takes a ppl_error last, and raises its message if it fails."""
    error = ctypes.create_string_buffer(512)
    if ppl[name](*arguments, error) != 0:
        raise RuntimeError(error.value.decode(errors="replace"))


def pig_bits(*alpha: float) -> float:
    bits = c_double()
    if ppl.ppl_pig_bits(len(alpha), (c_double * len(alpha))(*alpha), byref(bits)) != 0:
        raise ValueError("counts must be finite and not negative")
    return bits.value


def missing_bits_after(steps: int, strategy: str) -> float:
    body, agent, bits, seed = c_void_p(), c_void_p(), c_double(), Seed(1, 0)
    settings = (Setting * 2)(Setting(b"strategy", strategy.encode()))
    try:
        call("ppl_body_open", b"maze", None, seed, None, byref(body))
        explorer, info = c_void_p(ppl.ppl_explorer_type()), c_void_p(ppl.ppl_body_describe(body))
        call("ppl_agent_new", explorer, info, settings, seed, byref(agent))
        call("ppl_run", agent, body, byref(RunOptions(ctypes.sizeof(RunOptions), steps)))
        call("ppl_model_missing_bits", c_void_p(ppl.ppl_explorer_model(agent)), body, byref(bits))
    finally:
        ppl.ppl_agent_free(agent)
        ppl.ppl_body_free(body)
    return bits.value


print(f"PIG of a coin not yet tossed: {pig_bits(1, 1):.6f} bits")
for chosen in ("plan", "random"):
    print(f"{chosen}: {missing_bits_after(3200, chosen):.6f} bits missing")
