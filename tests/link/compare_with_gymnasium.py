"""Compare a model that ppl-pig exported with a Gymnasium environment's own table.

Usage: compare_with_gymnasium.py ENVIRONMENT MODEL.mdp
Prints the mean and the largest total variation distance over every row that an agent can reach.
"""

import json
import sys
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray


def read_model(path: Path, actions: int, states: int) -> NDArray[np.float64]:
    model = np.zeros((actions, states, states))
    for line in path.read_text().splitlines():
        if line.startswith("T:"):
            *places, chance = line[2:].replace(":", " ").split()
            model[tuple(slice(None) if at == "*" else int(at) for at in places)] = float(chance)
    return model


def states_acted_in(world: Any) -> list[int]:
    found = [int(state) for state in np.flatnonzero(world.initial_state_distrib)]
    for state in found:
        for outcomes in world.P[state].values():
            for _, after, _, ends in outcomes:
                if not ends and after not in found:
                    found.append(int(after))
    return found


def main() -> None:
    world: Any = gymnasium.make(sys.argv[1]).unwrapped
    model = read_model(Path(sys.argv[2]), world.action_space.n, world.observation_space.n)
    distances = []
    for state in states_acted_in(world):
        for action, outcomes in world.P[state].items():
            difference = model[action, state].copy()
            for chance, after, _, _ in outcomes:
                difference[after] -= chance
            distances.append(float(np.abs(difference).sum() / 2))
    mean = sum(distances) / len(distances)
    print(json.dumps({"rows": len(distances), "mean": mean, "worst": max(distances)}))


if __name__ == "__main__":
    main()
