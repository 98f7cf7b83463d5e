"""Keywords as the library's settings. Their names and checks come from its own tables."""

import os
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from ._calls import C, decode, encode
from ._native import ffi, lib


def text_of(value: object) -> str:
    """Write a value as the programs take it: (3, 4) is "3,4", and True is "yes"."""
    match value:
        case bool() | np.bool_():
            return "yes" if value else "no"
        case os.PathLike():
            return os.fsdecode(value)
        case list() | tuple() | range() | np.ndarray():
            return ",".join(map(text_of, value))
    return "" if value is None else str(value)


def _row(table: C, keyword: str) -> C:
    return lib.ppl_settings_find(table, encode(keyword.replace("_", "-"))) if table else ffi.NULL


def take(keywords: dict[str, Any], table: C) -> dict[str, Any]:
    """Remove and return the keywords that table declares."""
    return {name: keywords.pop(name) for name in list(keywords) if _row(table, name)}


def _pairs(keywords: Mapping[str, Any], table: C) -> Iterator[tuple[str, str]]:
    for keyword, value in keywords.items():
        if value is None:
            continue
        row = _row(table, keyword)
        repeats = row and row.placeholder and decode(row.placeholder).endswith(" ...")
        # As in lamp=[(7, 7), (15, 0)], but not lamp=(7, 7).
        is_several = isinstance(value, list | tuple) and not all(
            isinstance(item, int | np.integer) for item in value
        )
        for item in value if repeats and is_several else [value]:
            yield keyword.replace("_", "-"), text_of(item)


def settings_of(keywords: Mapping[str, Any], table: C = None) -> C:
    """Make a list of settings, which keeps its own text alive. None stands for the default."""
    texts = [[ffi.new("char[]", encode(text)) for text in pair] for pair in _pairs(keywords, table)]
    return ffi.gc(ffi.new("ppl_setting[]", [*texts, [ffi.NULL]]), lambda _: texts.clear())


def keywords_of(settings: C) -> dict[str, str]:
    keywords = {}
    while settings and settings.name:
        keywords[decode(settings.name).replace("-", "_")] = decode(settings.value)
        settings += 1
    return keywords
