#!/usr/bin/env python3
"""Make a body of any Gymnasium environment whose observations and actions are Discrete.

ppl-pig --body 'exec:python3 examples/gymnasium_bridge.py FrozenLake-v1' --steps 5000
"""

import argparse
import contextlib
import sys
from typing import Any

import gymnasium
from gymnasium.spaces import Discrete


class Bridge:
    """Answers the requests of the line protocol from one environment."""

    def __init__(self, env: gymnasium.Env[Any, Any], seed: int | None) -> None:
        states, actions = env.observation_space, env.action_space
        if not isinstance(states, Discrete) or not isinstance(actions, Discrete):
            sys.exit(f"observations and actions must be Discrete, not {states} and {actions}")
        self.env, self.states, self.actions = env, states, actions
        env.reset(seed=seed)

    def answer(self, request: list[str]) -> str:
        match request:
            case ["hello"]:
                sizes = f"states={self.states.n} actions={self.actions.n}"
                return f"ok ppl-body 1 {sizes} traits=reward,episodes,simulated"
            case ["reset"]:
                return f"ok state={self.env.reset()[0] - self.states.start}"
            case ["act", action] if action.isdecimal() and int(action) < int(self.actions.n):
                state, reward, won_or_lost, out_of_time, _ = self.env.step(
                    int(action) + int(self.actions.start)
                )
                end = int(won_or_lost or out_of_time)
                return f"ok state={state - self.states.start} reward={float(reward)} end={end}"
            case ["stop"]:
                return "ok"
        return "error no such request"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("environment", help="such as FrozenLake-v1")
    parser.add_argument("--seed", type=int, help="make the environment's chances repeatable")
    options = parser.parse_args()

    # Whatever the environment prints must not be taken for a reply.
    replies = sys.stdout
    with contextlib.redirect_stdout(sys.stderr), gymnasium.make(options.environment) as env:
        bridge = Bridge(env, options.seed)
        for number, *request in filter(None, map(str.split, sys.stdin)):
            print(number, bridge.answer(request), file=replies, flush=True)


if __name__ == "__main__":
    main()
