"""Figures and pages, as ppl-report draws them."""

import tempfile
from pathlib import Path
from typing import Any, Literal

from ._calls import FilePath, call, encode, make
from ._native import ffi, lib
from ._settings import settings_of
from .learner import Learner

_FORMATS = {"svg": lib.PPL_REPORT_SVG, "png": lib.PPL_REPORT_PNG, "pdf": lib.PPL_REPORT_PDF}

Input = FilePath | Learner


def report(
    *inputs: Input | tuple[str, Input],
    page: FilePath | None = None,
    figures: FilePath | None = None,
    format: Literal["svg", "png", "pdf"] = "svg",
    **settings: Any,
) -> None:
    """Draw logs, checkpoints and learners. It needs the programs gnuplot and dot.

    Args:
        inputs: Each alone, or as (name, input). Those of one name make one series.
        page: An HTML file to hold every figure.
        figures: A folder for each figure and its data.
        format: That of the figures in the folder.
        settings: The options of ppl-report, with _ for -.
    """
    if format not in _FORMATS or (page is None and figures is None):
        raise ValueError("give page or figures, and a format of svg, png or pdf")
    drawn = make("ppl_report", lib.ppl_report_new)
    call(lib.ppl_report_configure, drawn, settings_of(settings, lib.ppl_report_settings()))
    with tempfile.TemporaryDirectory() as folder:
        for number, given in enumerate(inputs, 1):
            name, source = given if isinstance(given, tuple) else (None, given)
            if isinstance(source, Learner):
                path = Path(folder, f"{type(source).__name__.lower()}-{number}.ppl")
                source.save(path)
                source = path
            call(lib.ppl_report_add, drawn, encode(name) if name else ffi.NULL, encode(source))
        places = (ffi.NULL if place is None else encode(place) for place in (page, figures))
        call(lib.ppl_report_write, drawn, *places, _FORMATS[format])
