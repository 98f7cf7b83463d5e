"""Keywords as the library's settings. Their names and checks come from its own tables."""

import difflib
import os
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from ._calls import C, decode, encode, result
from ._native import ffi, lib


def text_of(value: object) -> str:
    """Write a value as the programs take it: (3, 4) is "3,4", and True is "yes"."""
    match value:
        case bool() | np.bool_():
            return "yes" if value else "no"
        case float() if value.is_integer() and abs(value) < 2**53:
            return str(int(value))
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


def refuse_unknown(keywords: Mapping[str, Any], *tables: C) -> None:
    """The library would name only the choices in one of these tables."""
    for keyword in keywords:
        if not any(_row(table, keyword) for table in tables):
            known = sorted({name for table in tables for name in _names(table)})
            near = difflib.get_close_matches(keyword, known, 1)
            hint = f"did you mean {near[0]}?" if near else f"there are {', '.join(known) or 'none'}"
            raise ValueError(f"there is no setting {keyword!r} here; {hint}")


def _names(rows: C) -> Iterator[str]:
    while rows and rows.name:
        yield decode(rows.name).replace("-", "_")
        rows += 1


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
    """Make a list of settings, which holds its own text. None stands for the default."""
    texts = [[ffi.new("char[]", encode(text)) for text in pair] for pair in _pairs(keywords, table)]
    return settings_from(lib.ppl_settings_copy, ffi.new("ppl_setting[]", [*texts, [ffi.NULL]]))


def settings_from(function: C, *arguments: object) -> C:
    return ffi.gc(result("ppl_setting *", function, *arguments), lib.ppl_settings_free)


def keywords_of(settings: C) -> dict[str, str]:
    return {name: decode(settings[i].value) for i, name in enumerate(_names(settings))}
