"""What a body reports, and its way into and out of a ppl_observation."""

import numbers
from collections.abc import Sequence
from typing import Any, NamedTuple, SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ._calls import C, copy_of, decode, doubles, encode, floats, whole
from ._native import ffi
from ._settings import text_of

State: TypeAlias = SupportsIndex | str | Sequence[float | str | None] | NDArray[Any]
"""A number, a name or label, a tuple such as (3, 4) for "3,4", or the sensors' values."""
Action: TypeAlias = SupportsIndex | str
"""A number or a name."""


class Observation(NamedTuple):
    """All that a body reports after a reset or an action."""

    state: Any = None
    reward: float = 0.0
    end: bool = False
    truncated: bool = False
    """The episode was cut off, as by a time limit, and came to no end of its own."""
    values: Sequence[float] | NDArray[Any] | None = None
    """The sensors' readings, if the body has a state as well."""
    light: int = 0
    """This and the rest are a grid robot's. 0 is darkness."""
    blocked: bool = False
    pose: tuple[int, int, int] = (0, 0, 0)
    """Cells east and south of the start, and quarter turns clockwise from north."""


def read(seen: C) -> Observation:
    values = copy_of(seen.values, seen.value_count) if seen.values else None
    state = values if seen.is_stateless else decode(seen.label) if seen.label else seen.state
    pose = seen.pose.x, seen.pose.y, seen.pose.heading
    ending = seen.episode_end and not seen.is_truncated, seen.is_truncated
    return Observation(state, seen.reward, *ending, values, seen.light, seen.blocked, pose)


def _label(state: object) -> str:
    parts = state if isinstance(state, tuple | list | np.ndarray) else [state]
    if all(isinstance(x, str | numbers.Integral) and not isinstance(x, bool) for x in parts):
        return text_of(state)
    raise ValueError(
        f"{state!r} is no label, which is text, a whole number or a tuple of those; "
        "for real numbers, declare sensors"
    )


class Writer:
    """Fills observations for one body, and keeps alive what the latest points to."""

    def __init__(self, info: C, state_named: Any) -> None:
        self._states, self._sensors = info.states, info.sensor_count
        self._state_named = state_named
        self._length = 0  # of the tuple that began the episode
        self._label = self._values = None

    def write(
        self, seen: C, state: Any, reward: float = 0.0, end: bool = False, truncated: bool = False
    ) -> None:
        """Fill seen, which must be zeros or the last that was filled."""
        if type(state) is int and 0 <= state < self._states and not self._sensors:
            seen.state = state
        elif isinstance(state, Observation):
            self._write_whole(seen, state)
            reward, end = reward or state.reward, end or state.end
            truncated = truncated or state.truncated
        else:
            self._write_state(seen, state, None)
        seen.reward = reward
        seen.episode_end = bool(end or truncated)
        seen.is_truncated = bool(truncated and not end)

    def write_reply(self, seen: C, reply: Any, call: str) -> None:
        """As write, for what a body's reset or act returned: a state, or write's arguments."""
        is_step = (
            type(reply) is tuple
            and len(reply) in (3, 4)
            and isinstance(reply[2], bool | np.bool_)
            and isinstance(reply[-1], bool | np.bool_)
            and not (self._sensors == len(reply) and np.ndim(reply[0]) == 0 and not self._states)
        )
        parts = reply if is_step else (reply,)
        try:
            if not self._states and not self._sensors and not isinstance(reply, Observation):
                self._check_shape(parts[0], call)
            self.write(seen, *parts)
        except (ValueError, TypeError) as cause:
            raise ValueError(
                f"{call}() returned {reply!r}: {cause}. It returns a state, or "
                "(state, reward, end) with end True or False"
            ) from None

    def _check_shape(self, label: Any, call: str) -> None:
        """Otherwise (state, reward) would pass for a label."""
        length = len(label) if isinstance(label, tuple | list) else 0
        if call == "reset":
            self._length = length
        elif length not in (0, self._length):
            raise ValueError("it has not as many parts as the label that reset() gave")

    def _write_whole(self, seen: C, given: Observation) -> None:
        x, y, heading = given.pose
        seen.pose = x, y, whole("heading", heading)
        seen.light, seen.blocked = whole("light", given.light), bool(given.blocked)
        is_robot = given.state is None and not self._states and not self._sensors
        self._write_state(seen, given.pose if is_robot else given.state, given.values)

    def _write_state(self, seen: C, state: Any, values: Any) -> None:
        self._label = self._values = None
        if self._states:
            is_name = isinstance(state, str | tuple)
            seen.state = self._state_named(text_of(state)) if is_name else whole("state", state)
        elif self._sensors and not isinstance(state, str):
            values = state if values is None else values
        else:
            self._label = ffi.new("char[]", encode(_label(state)))
        if values is not None:
            self._values = doubles(floats(values, self._sensors).copy())
        seen.label = ffi.NULL if self._label is None else self._label
        seen.values = ffi.NULL if self._values is None else self._values
        seen.value_count = 0 if self._values is None else self._sensors
