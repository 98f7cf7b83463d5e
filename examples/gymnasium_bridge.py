#!/usr/bin/env python3
"""Make a body of a Gymnasium environment.

ppl-pig --body 'exec:python3 examples/gymnasium_bridge.py MountainCar-v0' --steps 1000
"""

import argparse
import contextlib
import re
import sys

import gymnasium
from environment import Environment, Sensor  # the package's own file, which needs no installing


def escaped(word: str) -> str:
    return re.sub(r"[\x00- %]", lambda found: f"%{ord(found[0]):02X}", word)


def kind_of(sensor: Sensor) -> str:
    return f"{sensor[0]!r}..{sensor[1]!r}" if isinstance(sensor, tuple) else str(sensor or "real")


def description(body: Environment) -> str:
    words = [f"actions={len(body.commands)}", "traits=reward,episodes,simulated"]
    words += ["action-names=1"] if isinstance(body.actions, list) else []
    words += [f"states={body.states}"] if body.states else []
    words += [f"sensor={escaped(name)}:{kind_of(kind)}" for name, kind in body.sensors.items()]
    return " ".join(words)


def report(state: int | list[float]) -> str:
    return f"state={state}" if isinstance(state, int) else "values=" + ",".join(map(repr, state))


def answer(body: Environment, request: list[str]) -> str:
    match request:
        case ["hello"]:
            return f"ok ppl-body 1 {description(body)}"
        case ["reset"]:
            return f"ok {report(body.reset())}"
        case ["stop"]:
            return "ok"
        case [verb, number] if number.isdecimal() and int(number) < len(body.commands):
            if verb == "act":
                state, reward, end, truncated = body.act(int(number))
                ending = "end=1 truncated=1" if truncated and not end else f"end={int(end)}"
                return f"ok {report(state)} reward={reward} {ending}"
            if verb == "action-names" and isinstance(body.actions, list):
                return f"ok name={body.actions[int(number)]}"
    return "error no such request"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("environment", help="such as FrozenLake-v1")
    parser.add_argument("--seed", type=int, help="make the environment's chances repeatable")
    parser.add_argument("--names", type=lambda text: text.split(","), help="the sensors': x,speed")
    parser.add_argument("--levels", type=int, default=3, help="of each number in a Box action (3)")
    parser.add_argument("--decode", action="store_true", help="sense a state's parts, as in Taxi")
    options = vars(parser.parse_args())

    # Whatever the environment prints must not be taken for a reply.
    replies = sys.stdout
    with contextlib.redirect_stdout(sys.stderr), gymnasium.make(options.pop("environment")) as env:
        try:
            body = Environment(env, **options)
        except ValueError as refusal:
            sys.exit(str(refusal))
        for number, *request in filter(None, map(str.split, sys.stdin)):
            print(number, answer(body, request), file=replies, flush=True)


if __name__ == "__main__":
    main()
