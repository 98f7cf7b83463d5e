"""Learning from recorded steps, and finding what their subjects sought."""

import csv
import os
import tempfile
from pathlib import Path
from typing import Any

import numpy as np

from ._calls import Record
from .explorer import Explorer
from .studies import Results, study

# The settings that name columns, and the columns that each takes unless it is given.
_ROLES = {
    "state": ["state"],
    "action": ["action"],
    "next": ["next", "next_state"],
    "episode": ["episode"],
    "end": ["end", "done", "terminated"],
    "truncated": ["truncated"],
    "reward": ["reward"],
    "subject": ["subject"],
    "cut": [],
    "real": [],
}


def _cells(column: Any) -> list[Any]:
    """List a column's values. Whatever stands for a missing one becomes an empty cell."""
    if hasattr(column, "isna"):
        return [None if gone else x for x, gone in zip(column, column.isna(), strict=True)]
    values = np.asarray(column, object if isinstance(column, list | tuple) else None)
    if values.ndim != 1:
        raise ValueError(f"a column has one value for each row, not the shape {values.shape}")
    return list(np.where(values != values, np.array(None), values).tolist())


def _write(table: Any, path: Path) -> list[Any]:
    """Write a table as CSV, and return its columns' names."""
    names = table.dtype.names if isinstance(table, np.ndarray) else getattr(table, "keys", list)()
    if names is None or len(names) == 0:
        raise ValueError('give files, or named columns as in {"state": states, "action": actions}')
    columns = [_cells(table[name]) for name in names]
    if len(set(map(len, columns))) > 1:
        lengths = ", ".join(f"{name} {len(one)}" for name, one in zip(names, columns, strict=True))
        raise ValueError(f"the columns differ in length: {lengths}")
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(names)
        writer.writerows(zip(*columns, strict=True))
    return list(names)


def _columns(names: list[Any], settings: Record) -> Record:
    """Give each role its columns by position, since a label may be a number or hold a comma."""
    roles = {}
    for role, usual in _ROLES.items():
        # An outcome goes with the usual state alone.
        found = [
            name for name in usual if name in names and (role != "next" or "state" not in settings)
        ]
        given = settings.get(role, found[: None if role == "end" else 1])
        each = (
            given if isinstance(given, list | tuple | range) else [] if given is None else [given]
        )
        roles[role] = [names.index(one) + 1 if one in names else one for one in each] or None
    return roles


def _read(source: Any, settings: Record) -> Results:
    """Columns go through a file, so that they are read and checked exactly as one is."""
    files = source if isinstance(source, list | tuple) else [source]
    if all(isinstance(file, str | os.PathLike) for file in files) and len(files) > 0:
        return study(replay=list(files), **settings)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table")
        settings = {"header": "yes", **settings, **_columns(_write(source, path), settings)}
        try:
            results = study(replay=path, **settings)
        except ValueError as refusal:
            raise ValueError(str(refusal).replace(f"{folder}/", "")) from None
    for record in results:
        del record["replay"]
    return results


def replay(source: Any, **settings: Any) -> Explorer:
    """Teach an explorer from recorded steps, as ppl-pig --replay does, and return it.

    Args:
        source: A CSV file, or named columns: a dict of arrays, a DataFrame or a structured array.
            A row holds a state and the action taken in it, and the next row holds the outcome.
        settings: The columns, as state, action, next, episode, end, truncated and reward; the
            explorer's settings; and progress. Named columns of those names are taken unless a
            setting says otherwise, and so are next_state, done and terminated.
    """
    results = _read(source, {"choices": 0, "keep": True} | settings)
    explorer, *others = [learner for runs in results.learners for learner in runs]
    if others:
        raise ValueError(
            f"this teaches {1 + len(others)} explorers, one for each subject, run or variant: "
            "get them all from fit_choices(..., keep=True)['learners']"
        )
    assert isinstance(explorer, Explorer)
    explorer.results = results[0]
    return explorer


def fit_choices(source: Any, **settings: Any) -> Record:
    """Find what recorded subjects seek beyond habit. It takes what `replay` does, and subject.

    The record has the keys of ppl-pig's JSON, such as seeks, verdict, choice_bits and habit_bits.
    Its terms are a record for each habit and motive, with its weight from low to high, and its
    by_subject one for each term and subject. With keep=True, its learners are the subjects'.
    """
    results = _read(source, settings)
    fit, *others = results
    if others or "motives" not in fit:
        raise ValueError("choices are fitted for one variant, and need choices above 0")
    fit["terms"], fit["by_subject"] = [], []
    for group in "habits", "motives":
        for name, term in fit.pop(group).items():
            for subject, weight in term.pop("subjects").items():
                fit["by_subject"].append({"term": name, "subject": subject} | weight)
            fit["terms"].append({"term": name, "is_habit": group == "habits"} | term)
    return fit | {"learners": results.learners[0]} if results.learners else fit
