#!/usr/bin/env python3
"""Make a body of a Gymnasium environment.

ppl-pig --body 'exec:python3 examples/gymnasium_bridge.py MountainCar-v0' --steps 1000
"""

import argparse
import contextlib
import itertools
import math
import re
import sys
from collections.abc import Iterator, Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium.spaces import Box, Dict, Discrete, MultiBinary, MultiDiscrete, Space, Tuple

MOST_SENSORS = 64
MOST_ACTIONS = 1024
UNBOUNDED = 1e30  # environments write the largest float for a bound that they do not have


def sensors_of(space: Space[Any], name: str) -> Iterator[tuple[str, str]]:
    """Yield the name and kind of each number in a space, in the order of values_of."""
    match space:
        case Dict():
            for key, part in space.items():
                yield from sensors_of(part, f"{name}.{key}".removeprefix("obs."))
            return
        case Tuple():
            for index, part in enumerate(space):
                yield from sensors_of(part, f"{name}{'.' * name[-1].isdigit()}{index}")
            return
        case Discrete():
            kinds = [str(space.n)]
        case MultiDiscrete():
            kinds = [str(levels) for levels in space.nvec.flat]
        case MultiBinary():
            kinds = ["2"] * math.prod(space.shape)
        case Box():
            kinds = [
                f"{low:.7g}..{high:.7g}" if -UNBOUNDED < low < high < UNBOUNDED else "real"
                for low, high in zip(space.low.flat, space.high.flat, strict=True)
            ]
        case _:
            sys.exit(f"cannot make sensors of {space}")
    for index, kind in enumerate(kinds):
        yield name if len(kinds) == 1 else f"{name}{'.' * name[-1].isdigit()}{index}", kind


def values_of(space: Space[Any], seen: Any) -> list[float]:
    """Flatten an observation, with discrete values counted from 0."""
    match space:
        case Dict():
            return [value for key, part in space.items() for value in values_of(part, seen[key])]
        case Tuple():
            return [value for pair in zip(space, seen, strict=True) for value in values_of(*pair)]
    return [float(value) for value in np.ravel(np.asarray(seen) - getattr(space, "start", 0))]


def actions_of(space: Space[Any], levels: int) -> list[Any]:
    """List the actions of a space: every combination of the choices for each of its numbers."""
    choices: Sequence[Any]
    match space:
        case Discrete():
            return [int(space.start) + action for action in range(int(space.n))]
        case MultiDiscrete():
            choices = [
                range(int(start), int(start) + int(count))
                for start, count in zip(space.start.flat, space.nvec.flat, strict=True)
            ]
        case MultiBinary():
            choices = [(0, 1)] * math.prod(space.shape)
        case Box() if space.is_bounded():
            choices = list(np.linspace(space.low.ravel(), space.high.ravel(), levels).T)
        case _:
            sys.exit(f"cannot list the actions of {space}")
    count = math.prod(map(len, choices))
    if count > MOST_ACTIONS:
        sys.exit(f"{space} gives {count} actions, and a body has at most {MOST_ACTIONS}")
    return [
        np.reshape(np.array(one, space.dtype), space.shape) for one in itertools.product(*choices)
    ]


def decoded(env: gymnasium.Env[Any, Any]) -> gymnasium.Env[Any, Any]:
    """Observe the parts of a Discrete state, as the environment's own decode gives them."""
    decode = getattr(env.unwrapped, "decode", None)
    if not decode or not isinstance(env.observation_space, Discrete):
        sys.exit("--decode needs an environment with Discrete states and a method decode")
    parts = np.array([list(decode(state)) for state in range(int(env.observation_space.n))])
    return gymnasium.wrappers.TransformObservation(
        env, lambda state: parts[state], MultiDiscrete(parts.max(axis=0) + 1)
    )


def escaped(word: str) -> str:
    return re.sub(r"[\x00- %]", lambda found: f"%{ord(found[0]):02X}", word)


class Bridge:
    """Answers the requests of the line protocol from one environment."""

    def __init__(self, env: gymnasium.Env[Any, Any], levels: int, names: list[str] | None) -> None:
        self.env, self.space = env, env.observation_space
        self.actions = actions_of(env.action_space, levels)
        self.description = f"actions={len(self.actions)} traits=reward,episodes,simulated"
        if not isinstance(env.action_space, Discrete):
            self.description += " action-names=1"
        if isinstance(self.space, Discrete):
            self.description += f" states={self.space.n}"
            return

        sensors = list(sensors_of(self.space, "obs"))
        if len(sensors) > MOST_SENSORS:
            sys.exit(f"there are {len(sensors)} sensors, and a body has at most {MOST_SENSORS}")
        if names and len(names) != len(sensors):
            sys.exit(f"there are {len(sensors)} sensors, and {len(names)} names")
        for index, (name, kind) in enumerate(sensors):
            self.description += f" sensor={escaped(names[index] if names else name)}:{kind}"

    def report(self, seen: Any) -> str:
        if isinstance(self.space, Discrete):
            return f"state={seen - self.space.start}"
        return "values=" + ",".join(map(repr, values_of(self.space, seen)))

    def answer(self, request: list[str]) -> str:
        match request:
            case ["hello"]:
                return f"ok ppl-body 1 {self.description}"
            case ["reset"]:
                return f"ok {self.report(self.env.reset()[0])}"
            case ["act", number] if number.isdecimal() and int(number) < len(self.actions):
                seen, reward, won_or_lost, out_of_time, _ = self.env.step(self.actions[int(number)])
                end = int(won_or_lost or out_of_time)
                return f"ok {self.report(seen)} reward={float(reward)} end={end}"
            case ["action-names", number] if number.isdecimal() and int(number) < len(self.actions):
                parts = np.ravel(self.actions[int(number)])
                return "ok name=" + "/".join(f"{part:g}" for part in parts)
            case ["stop"]:
                return "ok"
        return "error no such request"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("environment", help="such as FrozenLake-v1")
    parser.add_argument("--seed", type=int, help="make the environment's chances repeatable")
    parser.add_argument("--names", type=lambda text: text.split(","), help="the sensors': x,speed")
    parser.add_argument("--levels", type=int, default=3, help="of each number in a Box action (3)")
    parser.add_argument("--decode", action="store_true", help="sense a state's parts, as in Taxi")
    options = parser.parse_args()
    if options.levels < 2:
        parser.error("--levels must be 2 or more")

    # Whatever the environment prints must not be taken for a reply.
    replies = sys.stdout
    with contextlib.redirect_stdout(sys.stderr), gymnasium.make(options.environment) as env:
        bridge = Bridge(decoded(env) if options.decode else env, options.levels, options.names)
        env.reset(seed=options.seed)
        for number, *request in filter(None, map(str.split, sys.stdin)):
            print(number, bridge.answer(request), file=replies, flush=True)


if __name__ == "__main__":
    main()
