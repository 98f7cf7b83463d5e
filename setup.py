"""Has make build the C libraries, and links them into the package's one extension module."""

import os
import re
import subprocess
from pathlib import Path

from setuptools import setup
from setuptools.command.build_ext import build_ext

# Out of the way of make's own folder, and of an earlier build by another Python.
BUILD = "build-wheel"


class BuildLibraries(build_ext):  # type: ignore[misc, unused-ignore]
    def run(self) -> None:
        folder = os.environ.get("LIBPPL_BUILD", f"{BUILD}/c")
        jobs = len(os.sched_getaffinity(0))
        subprocess.run(["make", f"-j{jobs}", f"BUILD={folder}", "python-libraries"], check=True)
        for extension in self.extensions:
            extension.extra_link_args += Path(folder, "python-libraries").read_text().split()
        self.force = True  # it cannot see that the libraries have changed
        super().run()


setup(
    version=re.findall('PPL_VERSION_STRING "(.*)"', Path("include/ppl/status.h").read_text())[0],
    cffi_modules=["python/native/bindings.py:builder"],
    cmdclass={"build_ext": BuildLibraries},
    options={"build": {"build_base": BUILD}, "bdist_wheel": {"py_limited_api": "cp310"}},
)
