"""Having the library run a study, and reading its results."""

import json
import sys
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ._calls import C, Record, copy_of, decode, listed, printed
from ._host import Host
from ._native import ffi, lib
from ._shutdown import until_shutdown

Progress: TypeAlias = bool | Callable[[float], object]


def _show(share: float) -> None:
    bar = f"[{'#' * int(40 * share):40}] {share:4.0%}" if share < 1 else " " * 47 + "\r"
    print(f"\r{bar}", end="", file=sys.stderr, flush=True)


def _with_arrays(record: Record) -> Record:
    """Make an array of each list of numbers, in which null is NaN."""
    for key, value in record.items():
        if isinstance(value, list) and value and not isinstance(value[0], str | dict | list):
            record[key] = np.array(value, float)
    return record


def record_of(results: C) -> Record:
    """Return what the programs print with --json."""
    record: Record = json.loads(printed(lib.py_results_json, results), object_hook=_with_arrays)
    return record


def conduct(call: C, host: Host, study: C, progress: Progress) -> C:
    """Run a study through call, and return the library's results."""
    study.size = ffi.sizeof("ppl_study")
    study.host, study.user, study.notice = host.table, host.user, lib.py_notice
    host.progress = _show if progress is True else progress or None
    study.progress = lib.py_progress if progress else ffi.NULL
    place = ffi.new("ppl_results **")
    try:
        until_shutdown(host, lambda: call(lib.ppl_study_run, study, place))
    finally:
        host.progress = None
        results = ffi.gc(place[0], lib.ppl_results_free)
    return results


class Recorder:
    """Has a study note every step of one agent."""

    _COLUMNS = {
        "step": (lib.PY_STEP, int),
        "episode": (lib.PY_EPISODE, int),
        "state": (lib.PY_STATE, int),
        "action": (lib.PY_ACTION, int),
        "next": (lib.PY_NEXT, int),
        "reward": (lib.PY_REWARD, float),
        "end": (lib.PY_END, bool),
        "truncated": (lib.PY_TRUNCATED, bool),
    }

    def __init__(self, study: C, user: C) -> None:
        info = lib.ppl_agent_body_info(study.agent)
        self._names = [decode(name) for name in listed(lib.ppl_agent_trace_names(study.agent))]
        self._names += [f"value:{decode(info.sensors[i].name)}" for i in range(info.sensor_count)]
        self._user = user
        user.agent, user.width = study.agent, lib.PY_COLUMNS + len(self._names)
        study.on_step = ffi.addressof(lib, "py_record_step")

    def finish(self) -> dict[str, NDArray[Any]]:
        user = self._user
        cells, rows = ffi.gc(user.cells, lib.py_free), user.rows
        user.cells, user.rows, user.capacity = ffi.NULL, 0, 0
        columns = copy_of(cells, rows, user.width).T
        own = {name: columns[at].astype(kind) for name, (at, kind) in self._COLUMNS.items()}
        return own | dict(zip(self._names, columns[lib.PY_COLUMNS :], strict=True))
