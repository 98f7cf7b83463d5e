import re
import runpy
import sys

import libppl
import numpy as np
import pytest
from pytest import approx


def latest(gymnasium, name):
    return max(key for key in gymnasium.registry if key.startswith(f"{name}-v"))


def test_frozen_lake_is_learned_as_its_own_table_has_it(gymnasium):
    lake = gymnasium.make("FrozenLake-v1")
    truth = np.zeros((4, 16, 16))
    for state, rows in lake.unwrapped.P.items():
        for action, outcomes in rows.items():
            for chance, after, _, _ in outcomes:
                truth[action, state, after] += chance
    transitions = libppl.explore(lake, 20000).transitions()
    assert transitions == approx(truth, abs=0.2)
    assert (libppl.explore(lake, 20000).transitions() == transitions).all()


@pytest.mark.parametrize("seed", range(3))
def test_a_truncation_is_no_way_out(gymnasium, seed):
    class Impatient(gymnasium.Wrapper):
        def step(self, action):
            state, reward, terminated, _, info = self.env.step(action)
            return state, reward, terminated, self.np_random.random() < 0.05, info

    cliff = Impatient(gymnasium.make(latest(gymnasium, "CliffWalking")))
    explorer = libppl.explore(cliff, 5000, seed, record=True)
    columns = {name: explorer.history[name] for name in ("state", "action", "next", "reward")}
    flags = {name: explorer.history[name] for name in ("end", "truncated")}
    thirteen_steps = -(1 - 0.99**13) / 0.01
    for learner in explorer, libppl.replay(columns | flags):
        assert learner.policy()["value"][36] == approx(thirteen_steps, rel=0.01)


def test_blackjack_is_played_as_the_book_says(gymnasium):
    policy = libppl.explore(gymnasium.make("Blackjack-v1"), 5000).policy()
    hits = dict(zip(policy["name"], policy["action"], strict=True))
    assert [hits[f"{total},10,0"] for total in (8, 11, 19, 20)] == [1, 1, 0, 0]
    assert np.nanmax(policy["value"]) <= 1


@pytest.mark.parametrize(
    ("name", "options", "settings"),
    [
        ("Taxi", "", {}),
        ("Taxi", "--decode", {"decode": True}),
        ("Blackjack", "", {}),
        ("Pendulum", "--levels 2 --names a,b,c", {"levels": 2, "names": list("abc")}),
    ],
)
def test_the_bridge_learns_the_same(gymnasium, program, root, name, options, settings):
    name = latest(gymnasium, name)
    bridge = f"exec:'{sys.executable}' '{root}/examples/gymnasium_bridge.py' {name} --seed 5"
    theirs = program(
        "ppl-pig", "--body", f"{bridge} {options}", "--seed", 5, "--steps", 150, "--timeout", 120
    )
    ours = libppl.explore(gymnasium.make(name), 150, 5, **settings).results
    assert ours["loss_bits"] == theirs["loss_bits"]
    assert ours.get("sensor_error") == theirs.get("sensor_error")


def test_each_run_of_a_study_has_its_own_chances(gymnasium):
    lake = gymnasium.make("FrozenLake-v1")
    results = libppl.study(lake, steps=300, runs=3, strategy=["plan", "random"], first_run=0)
    assert len(set(results[0]["per_run"]["loss_bits"])) == 3
    assert results[0]["per_run"]["loss_bits"][0] == libppl.explore(lake, 300).results["loss_bits"]


def test_spaces_may_start_anywhere_and_some_are_refused(gymnasium):
    spaces = gymnasium.spaces

    class Echo(gymnasium.Env):
        observation_space = action_space = spaces.Discrete(3, start=-1)

        def reset(self, seed=None):
            return -1, {}

        def step(self, action):
            return action, 0, False, False, {}

    env = Echo()
    assert libppl.explore(env, 100).transitions()[:, 0].argmax(axis=1).tolist() == [0, 1, 2]
    for space in spaces.Text(3), spaces.OneOf([env.action_space]), spaces.Box(0, 1, (65,)):
        env.observation_space = space
        with pytest.raises(ValueError, match="sensors"):
            libppl.explore(env, 1)


def test_the_manuals_code_runs(gymnasium, root):
    pytest.importorskip("matplotlib", reason="matplotlib is absent")
    for page in root / "README.md", root / "docs/python.md":
        blocks = re.findall(r"^```python\n(.*?)^```", page.read_text(), re.M | re.S)
        assert blocks
        exec("".join(blocks), {})


def test_the_example_gets_what_the_program_gets(root, program, capsys):
    runpy.run_path(root / "examples/from_python.py")
    assert f"{program('ppl-pig')['missing_bits']:.6f} bits missing" in capsys.readouterr().out
