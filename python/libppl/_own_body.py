"""A Python object as a ppl_body. libppl.Body says what the object needs."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from ._calls import C, encode, result, whole
from ._native import ffi, lib
from ._settings import text_of
from .observation import Writer

_GRID_ROBOT = lib.PPL_BODY_POSE | lib.PPL_BODY_OBSTACLE


def _count_and_names(what: str, given: Any) -> tuple[int, list[str]]:
    if not isinstance(given, list | tuple | range | np.ndarray):
        return whole(what, given), []
    if not all(isinstance(name, str | tuple) for name in given):
        if list(given) == list(range(len(given))):
            return len(given), []
        raise ValueError(f"{what} are numbered from 0, so give how many, or their names as text")
    names = [text_of(name) for name in given]
    if len(set(names)) < len(names):
        raise ValueError(f"two of the {what} have the same name")
    return len(names), names


def _sensor(name: C, kind: Any) -> dict[str, Any]:
    if isinstance(kind, Sequence) and len(kind) == 2:
        return {"name": name, "low": kind[0], "high": kind[1]}
    levels = 0 if kind is None or kind is float else whole("a sensor's levels", kind)
    return {"name": name, "levels": levels}


def _texts(names: Iterable[str]) -> list[C]:
    return [ffi.new("char[]", encode(name)) for name in names]


class OwnBody:
    def __init__(self, source: Any, user: C) -> None:
        if not hasattr(source, "actions"):
            raise ValueError(
                f"{source!r} is no body: give a spec, a Gymnasium environment, or an object with "
                "actions, reset() and act()"
            )
        self.source, self._user = source, user
        actions, action_names = _count_and_names("actions", source.actions)
        bound = getattr(source, "states", None)
        states, state_names = _count_and_names("states", 0 if bound is None else bound)
        self._names = _texts(state_names), _texts(action_names)
        self._lists = [ffi.new("char *[]", names) if names else ffi.NULL for names in self._names]
        self._numbers = {name: number for number, name in enumerate(state_names)}

        sensors = getattr(source, "sensors", None) or {}
        if not isinstance(sensors, Mapping):
            raise ValueError("sensors must map each name to its levels, (low, high) or None")
        self._sensor_names = _texts(sensors)
        self._sensors = ffi.new(
            "ppl_sensor[]", list(map(_sensor, self._sensor_names, sensors.values()))
        )
        categories = whole("categories", getattr(source, "categories", 0))
        traits = lib.PPL_BODY_EPISODES | (_GRID_ROBOT if categories else lib.PPL_BODY_REWARD)
        traits |= lib.PPL_BODY_HIDDEN_STATE if getattr(source, "hidden", False) else 0
        traits |= lib.PPL_BODY_PHYSICAL if getattr(source, "physical", False) else 0
        sizes = ffi.sizeof("ppl_body_info"), states, actions, categories, traits, len(sensors)
        self._info = ffi.new("ppl_body_info *", (*sizes, self._sensors if sensors else ffi.NULL))
        self.writer = Writer(self._info, self._state_named)

    def _state_named(self, name: str) -> int:
        if name not in self._numbers:
            raise ValueError(f"the body has no state {name!r}")
        return self._numbers[name]

    def open(self) -> C:
        """Make the body, which the caller frees."""
        self._user.state_names, self._user.action_names = self._lists
        table = {
            "size": ffi.sizeof("ppl_body_type"),
            "reset": lib.py_reset,
            "act": lib.py_act,
            "stop": ffi.addressof(lib, "py_stop_if_moving"),
            "state_name": ffi.addressof(lib, "py_state_name"),
            "action_name": ffi.addressof(lib, "py_action_name"),
        }
        made = ffi.new("ppl_body_type *", table)
        return result("ppl_body *", lib.ppl_body_new, made, self._info, self._user)

    def start(self) -> None:
        self._user.stop = lib.py_stop

    def stop(self) -> None:
        """Stop only what was started, since the object may be in other use when this is freed."""
        if self._user.stop and hasattr(self.source, "stop"):
            self.source.stop()
        self._user.stop = ffi.NULL
