"""A Gymnasium environment as a body.

The line-protocol bridge uses this file too, so it needs only NumPy. Spaces are known by their
attributes, so Gymnasium itself is never imported.
"""

import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

MOST_ACTIONS = 1024
UNBOUNDED = 1e30  # environments write the largest float for a bound that they do not have

Sensor = int | tuple[float, float] | None


def _is_discrete(space: Any) -> bool:
    return hasattr(space, "n") and not getattr(space, "shape", ())


def _parts(space: Any) -> list[tuple[Any, Any]]:
    """List the keys and spaces in a Dict or Tuple; OneOf looks alike, but shows only one."""
    parts = getattr(space, "spaces", ()) if type(space).__name__ != "OneOf" else ()
    return list(parts.items() if isinstance(parts, Mapping) else enumerate(parts))


def _choices(space: Any) -> list[range] | None:
    """Give the values that each number of a discrete space can take."""
    if hasattr(space, "nvec") or _is_discrete(space):
        counts = np.ravel(space.nvec if hasattr(space, "nvec") else space.n)
        starts = np.broadcast_to(np.ravel(getattr(space, "start", 0)), counts.shape)
        return [range(start, start + count) for start, count in zip(starts, counts, strict=True)]
    return [range(2)] * math.prod(space.shape) if hasattr(space, "n") else None


def _numbered(name: str, index: int) -> str:
    return f"{name}{'.' * name[-1].isdigit()}{index}"


def _usual_range(low: float, high: float) -> Sensor:
    is_bounded = -UNBOUNDED < low < high < UNBOUNDED
    return (float(f"{low:.7g}"), float(f"{high:.7g}")) if is_bounded else None


def _sensors(space: Any, name: str) -> Iterator[tuple[str, Sensor]]:
    """Yield the name and kind of each number in a space, in the order of _values."""
    kinds: list[Sensor] = []
    if parts := _parts(space):
        is_named = isinstance(space.spaces, Mapping)
        for key, part in parts:
            inner = f"{name}.{key}".removeprefix("obs.") if is_named else _numbered(name, key)
            yield from _sensors(part, inner)
    elif choices := _choices(space):
        kinds += map(len, choices)
    elif hasattr(space, "low"):
        kinds += map(_usual_range, np.ravel(space.low).tolist(), np.ravel(space.high).tolist())
    else:
        raise ValueError(f"cannot make sensors of {space}")
    for index, kind in enumerate(kinds):
        yield name if len(kinds) == 1 else _numbered(name, index), kind


def _values(space: Any, seen: Any) -> list[float]:
    """Flatten an observation, with discrete values counted from 0."""
    if hasattr(space, "spaces"):
        return [value for key, part in _parts(space) for value in _values(part, seen[key])]
    values: list[float] = (np.asarray(seen, float) - getattr(space, "start", 0)).ravel().tolist()
    return values


def _actions(space: Any, levels: int) -> list[Any]:
    """List the actions of a space: every combination of the choices for each of its numbers."""
    choices: Sequence[Any] | None = _choices(space)
    if not choices and hasattr(space, "low") and np.isfinite([space.low, space.high]).all():
        if not 2 <= levels <= MOST_ACTIONS:
            raise ValueError(f"levels must be from 2 to {MOST_ACTIONS}")
        choices = list(np.linspace(np.ravel(space.low), np.ravel(space.high), levels).T)
    if not choices:
        raise ValueError(f"cannot list the actions of {space}")
    count = math.prod(map(len, choices))
    if count > MOST_ACTIONS:
        raise ValueError(f"{space} gives {count} actions, and a body has at most {MOST_ACTIONS}")
    if _is_discrete(space):
        return list(choices[0])
    return [
        np.reshape(np.array(one, space.dtype), space.shape) for one in itertools.product(*choices)
    ]


class Environment:
    """A body made of an environment. Discrete observations are states, and any others sensors.

    Args:
        env: The environment, which is reset but never closed.
        seed: Makes its chances repeatable.
        levels: The choices for each number of a Box of actions.
        names: The sensors' names.
        decode: Sense the parts of a Discrete state, as the environment's decode gives them.
    """

    def __init__(
        self,
        env: Any,
        seed: int | None = None,
        *,
        levels: int = 3,
        names: Sequence[str] | None = None,
        decode: bool = False,
    ) -> None:
        if hasattr(env, "num_envs"):
            raise ValueError("a body is one environment, not a vector of them")
        self.env, self._space = env, env.observation_space
        self.commands = _actions(env.action_space, levels)
        """What the environment is given for each action."""
        self.actions: int | list[str] = len(self.commands)
        if not _is_discrete(env.action_space):
            self.actions = ["/".join(f"{x:g}" for x in np.ravel(one)) for one in self.commands]

        self.states: int | None = None
        self._first = int(getattr(self._space, "start", 0)) if _is_discrete(self._space) else 0
        self._decoded: list[list[float]] = self._decode() if decode else []
        sensors: list[tuple[str, Sensor]] = []
        if decode:
            columns = enumerate(zip(*self._decoded, strict=True))
            sensors = [(_numbered("obs", index), int(max(column)) + 1) for index, column in columns]
        elif _is_discrete(self._space):
            self.states = int(self._space.n)
        else:
            sensors = list(_sensors(self._space, "obs"))
        names = names or [name for name, _ in sensors]
        if len(set(names)) != len(sensors) or len(names) != len(sensors):
            raise ValueError(f"there are {len(sensors)} sensors, and {len(set(names))} names")
        self.sensors = {name: kind for name, (_, kind) in zip(names, sensors, strict=True)}
        if seed is not None:
            env.reset(seed=seed)

    def _decode(self) -> list[list[float]]:
        decode = getattr(getattr(self.env, "unwrapped", self.env), "decode", None)
        if not decode or not _is_discrete(self._space):
            raise ValueError("decode needs an environment with Discrete states and a method decode")
        states = range(self._first, self._first + int(self._space.n))
        return [list(map(float, decode(state))) for state in states]

    def state_of(self, seen: Any) -> int | list[float]:
        """Turn an observation of the environment into a state, or the sensors' values."""
        if self.states:
            return int(seen) - self._first
        return self._decoded[seen - self._first] if self._decoded else _values(self._space, seen)

    def reset(self) -> int | list[float]:
        """Begin an episode, and return the state."""
        return self.state_of(self.env.reset()[0])

    def act(self, action: int) -> tuple[int | list[float], float, bool, bool]:
        """Take an action, and return the state, the reward, terminated and truncated."""
        seen, reward, terminated, truncated, _ = self.env.step(self.commands[action])
        return self.state_of(seen), float(reward), bool(terminated), bool(truncated)
