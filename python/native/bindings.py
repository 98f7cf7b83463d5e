"""Gives cffi the declarations in the real headers, so that none is written twice."""

import os
import re
import shlex
import subprocess

import cffi

HEADER = "python/native/glue.h"

# These are written in Python, in libppl/_host.py. cffi checks each against the field that it fills.
CALLBACKS = """
extern "Python" {
    ppl_status py_open(const char *, const ppl_setting *, ppl_seed, const ppl_host *, ppl_body **,
                       ppl_error *);
    ppl_status py_reset(void *, ppl_observation *, ppl_error *);
    ppl_status py_act(void *, uint32_t, ppl_observation *, ppl_error *);
    ppl_status py_stop(void *, ppl_error *);
    ppl_status py_prompt(void *, const char *, ppl_error *);
    bool py_interrupted(void *);
    void py_notice(void *, const char *);
    void py_progress(void *, double);
    ppl_status py_keep(void *, size_t, uint64_t, const ppl_checkpoint *, ppl_error *);
}
"""


def declarations() -> str:
    """Preprocess the headers, and keep what is ours and cffi can read."""
    compiler = shlex.split(os.environ.get("CC", "cc"))
    flags = ["-E", "-dD", "-Iinclude", "-D__attribute__(x)=", "-D__extension__="]
    text = subprocess.run([*compiler, *flags, HEADER], check=True, stdout=subprocess.PIPE).stdout
    pieces = re.findall(r'^# \d+ "(.*?)".*?$(.*?)(?=^# \d|\Z)', text.decode(), re.M | re.S)
    ours = "".join(piece for path, piece in pieces if path.startswith(("include/", HEADER)))
    ours = re.sub(r"^static inline .*?^}", "", ours, flags=re.M | re.S)
    # The compiler fills in the value of each whole number that is a macro.
    numbers = re.findall(r"^#define (PPL_\w+) (?:\d+|UINT32_MAX) *$", ours, re.M)
    ours = re.sub(r"^#.*", "", ours, flags=re.M)
    ours = re.sub(r"\bextern ", "", ours)
    return ours + "".join(f"#define {name} ...\n" for name in numbers)


builder = cffi.FFI()
builder.cdef(declarations() + CALLBACKS)
builder.set_source(
    "libppl._native",
    '#include "glue.h"',
    sources=["python/native/glue.c"],
    include_dirs=["include", "python/native"],
    define_macros=[("_GNU_SOURCE", "1")],
    extra_compile_args=["-O1", "-g0"],
    # The Parma Polyhedra Library may be in the same process, with symbols that start as ours do.
    extra_link_args=["-Wl,--exclude-libs,ALL", "-Wl,--as-needed", "-Wl,--strip-debug"],
)
