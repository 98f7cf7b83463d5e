"""Solve an exported MDP, and play its policy in the Gymnasium environment's own table.

Usage: play_in_gymnasium.py ENVIRONMENT MODEL.mdp POLICY.json
Prints the exact expected return, within the time limit, of the export's policy, of the one that
ppl-ask gave, and of the best possible.
"""

import json
import sys
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]


def solve(path: Path, actions: int, states: int) -> NDArray[np.intp]:
    tables = {key: np.zeros((actions, states, states)) for key in "TR"}
    discount = 1.0
    for line in path.read_text().splitlines():
        key, *words = line.replace(":", " ").split() or [""]
        if key == "discount":
            discount = float(words[0])
        elif key in tables:
            places = tuple(slice(None) if at == "*" else int(at) for at in words[:-1])
            tables[key][places] = float(words[-1])
    rewards = (tables["T"] * tables["R"]).sum(axis=2)
    worth = np.zeros((actions, states))
    for _ in range(2000):
        worth = rewards + discount * (tables["T"] @ worth.max(axis=0))
    return np.asarray(worth.argmax(axis=0))


def expected_return(env: Any, policy: NDArray[np.intp] | None) -> float:
    """With no policy, the best action is taken for the time that is left."""
    world = env.unwrapped
    states, actions = world.observation_space.n, world.action_space.n
    rewards, onward = np.zeros((actions, states)), np.zeros((actions, states, states))
    for state, rows in world.P.items():
        for action, outcomes in rows.items():
            for chance, after, reward, ends in outcomes:
                rewards[action, state] += chance * reward
                onward[action, state, after] += 0 if ends else chance
    values: Array = np.zeros(states)
    for _ in range(env.spec.max_episode_steps):
        worth = rewards + onward @ values
        values = worth.max(axis=0) if policy is None else worth[policy, np.arange(states)]
    return float(world.initial_state_distrib @ values)


def main() -> None:
    env: Any = gymnasium.make(sys.argv[1])
    exported = solve(Path(sys.argv[2]), env.action_space.n, env.observation_space.n)
    asked = np.zeros_like(exported)
    for advice in json.loads(Path(sys.argv[3]).read_text())["policy"]:
        asked[int(advice["state"])] = advice["action"]
    policies = {"exported": exported, "asked": asked, "best": None}
    print(json.dumps({name: expected_return(env, policy) for name, policy in policies.items()}))


if __name__ == "__main__":
    main()
