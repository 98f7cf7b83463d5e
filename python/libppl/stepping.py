"""Taking a learner's steps one at a time, in a loop of the caller's."""

import threading
from typing import Any

import numpy as np

from ._calls import C, call, check, decode, doubles, listed
from ._native import ffi, lib
from ._settings import keywords_of
from .body import Body
from .observation import Action, Observation, State, Writer


class Stepper:
    """An agent of the library's, with a body that knows the names of its states and actions."""

    def __init__(self, agent: C, names: Body) -> None:
        self._agent = agent
        self._lock = threading.RLock()
        self._is_running = False
        self._saved: tuple[object, bytes] | None = None  # what it was loaded from, and its mark
        self._seen = ffi.new("ppl_observation *", {"state": lib.PPL_NONE})  # the latest given
        self._chosen, self._error = ffi.new("uint32_t *"), ffi.new("ppl_error *")
        self._name_by(names)

    def _name_by(self, names: Body) -> None:
        self._names = names
        self._writer = Writer(lib.ppl_agent_body_info(self._agent), names._state)

    def _check_free(self) -> None:
        if self._is_running:
            raise RuntimeError("the learner is in the middle of a run")

    def __repr__(self) -> str:
        return f"<{type(self).__name__} after {self.steps} steps>"

    @property
    def steps(self) -> int:
        """The steps that it has learned from."""
        return int(lib.ppl_agent_progress(self._agent).steps)

    @property
    def episodes(self) -> int:
        """The episodes that it has begun."""
        return int(lib.ppl_agent_progress(self._agent).episodes)

    @property
    def settings(self) -> dict[str, str]:
        """The settings that it was given."""
        with self._lock:
            return keywords_of(lib.ppl_agent_settings(self._agent))

    def begin(self, state: State | Observation) -> None:
        """Start an episode from what the body reported on reset."""
        with self._lock:
            self._check_free()
            self._writer.write(self._seen, state)
            call(lib.ppl_agent_begin, self._agent, self._seen)

    def choose(self) -> int | Any:
        """Return the next action, or None if it has finished."""
        with self._lock:
            if self._is_running:
                self._check_free()
            self._saved = None  # its random stream moves on
            if status := lib.ppl_agent_choose(self._agent, self._chosen, self._error):
                check(status, self._error)
            action: int = self._chosen[0]
        return None if action == lib.PPL_NONE else action

    def observe(
        self,
        action: Action,
        state: State | Observation,
        reward: float = 0.0,
        end: bool = False,
        truncated: bool = False,
    ) -> None:
        """Learn from an action, chosen by it or not, and the state that followed.

        End and truncated are Gymnasium's terminated and truncated. After either, begin again.
        """
        with self._lock:
            if self._is_running:
                self._check_free()
            if type(action) is not int or not 0 <= action < 65536:
                action = self._names._action(action)
            self._writer.write(self._seen, state, reward, end, truncated)
            if status := lib.ppl_agent_observe(self._agent, action, self._seen, self._error):
                check(status, self._error)

    def _numbers(self, names_of: C, fill: C) -> dict[str, float]:
        with self._lock:
            names = [decode(name) for name in listed(names_of(self._agent))]
            values = np.empty(len(names))
            fill(self._agent, doubles(values))
        return dict(zip(names, values.tolist(), strict=True))

    def trace(self) -> dict[str, float]:
        """Return the numbers that explain the latest step."""
        return self._numbers(lib.ppl_agent_trace_names, lib.ppl_agent_trace)

    def measures(self) -> dict[str, float]:
        """Return the numbers that sum up all its steps."""
        return self._numbers(lib.ppl_agent_measure_names, lib.ppl_agent_measure)
