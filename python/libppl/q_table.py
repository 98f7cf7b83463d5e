"""The value of each action in each state, and two rules that learn it."""

import threading
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ._calls import Floats, archive, bytes_in, call, copy_of, make, mask, result, whole
from ._native import ffi, lib
from .randomness import Random


def _next(state: int | None) -> int:
    return int(lib.PPL_NONE) if state is None else whole("next", state)


class QTable:
    """A table of values, indexed as table[state] or table[state, action]."""

    def __init__(self, states: int, actions: int, initial: float = 0.0) -> None:
        self._states, self._actions = whole("states", states), whole("actions", actions)
        self._initial = initial
        self._handle = make("ppl_q_table", lib.ppl_q_table_new, states, actions, initial)
        self._lock = threading.RLock()

    def __getstate__(self) -> tuple[int, int, float, bytes]:
        with self._lock, archive() as writer:
            lib.ppl_q_table_transfer(self._handle, writer)
        return self._states, self._actions, self._initial, bytes_in(writer, lib.ppl_archive_bytes)

    def __setstate__(self, state: tuple[int, int, float, bytes]) -> None:
        QTable.__init__(self, *state[:3])
        with archive(state[3]) as reader:
            lib.ppl_q_table_transfer(self._handle, reader)

    def __len__(self) -> int:
        return self._states

    def __iter__(self) -> Iterator[Floats]:
        return map(self._row, range(self._states))

    def __getitem__(self, key: int | tuple[int, int]) -> Any:
        if isinstance(key, tuple):
            return float(self._row(key[0])[whole("action", key[1], self._actions)])
        return self._row(key)

    def __setitem__(self, key: tuple[int, int], value: float) -> None:
        with self._lock:
            call(lib.ppl_q_table_set, self._handle, *self._place(*key), value)

    def _row(self, state: int) -> Floats:
        with self._lock:
            row = lib.ppl_q_table_values(self._handle, whole("state", state, self._states))
            values = copy_of(row, self._actions)
        values.flags.writeable = False  # a write to this copy would be lost
        return values

    @staticmethod
    def _place(state: int, action: int) -> tuple[int, int]:
        return whole("state", state), whole("action", action)

    def values(self) -> Floats:
        """Return a copy of all the values, as [state, action]."""
        with self._lock:
            return np.array(list(self))

    def grow(self, states: int) -> None:
        """Add states, at the initial value, until there are this many."""
        with self._lock:
            call(lib.ppl_q_table_grow, self._handle, whole("states", states))
            self._states = max(self._states, states)

    def learn(
        self,
        state: int,
        action: int,
        reward: float,
        next: int | None,
        rate: float = 0.1,
        discount: float = 0.99,
    ) -> None:
        """Take a step of Q-learning. Next is None if the episode ended."""
        step = *self._place(state, action), reward, _next(next)
        with self._lock:
            call(lib.ppl_q_table_learn, self._handle, *step, rate, discount)

    def update(
        self,
        state: int,
        action: int,
        next: int | None,
        utility: float,
        gain_nats: float,
        weights: tuple[float, float, float] = (0.2, 0.75, 0.7),
        valid: ArrayLike | None = None,
    ) -> dict[str, float]:
        """Apply Verheijden's rule, and return its parts: utility, future and epistemic."""
        step = *self._place(state, action), _next(next), mask(valid, (self._actions,))
        given, parts = ffi.new("ppl_q_parts *", tuple(weights)), ffi.new("ppl_q_parts *")
        with self._lock:
            call(lib.ppl_q_table_update, self._handle, *step, utility, gain_nats, given, parts)
        return {name: getattr(parts, name) for name in ("utility", "future", "epistemic")}

    def draw(
        self, random: Random, state: int, temperature: float = 1.0, valid: ArrayLike | None = None
    ) -> int:
        """Draw a valid action by the softmax of a state's values."""
        among = whole("state", state), mask(valid, (self._actions,)), temperature
        with self._lock, random._lock:
            return int(
                result("uint32_t", lib.ppl_q_table_draw, self._handle, random._handle, *among)
            )
