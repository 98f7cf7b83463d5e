import copy
import gc
import pickle
from concurrent.futures import ThreadPoolExecutor

import libppl
import numpy as np
import pandas as pd
import pytest
from pytest import approx


def walk_a_ring(explorer, steps, name=lambda state: state):
    """Action 1 goes round, action 0 back to the start, and a whole round pays."""
    state, actions = 0, []
    explorer.begin(name(state))
    for _ in range(steps):
        actions.append(explorer.choose())
        state = (state + 1) % 5 if actions[-1] else 0
        explorer.observe(actions[-1], name(state), reward=actions[-1] and state == 0)
    return actions


def test_a_loop_of_your_own_learns_transitions_and_rewards():
    explorer = libppl.Explorer(states=5, actions=2, seed=1)
    actions = walk_a_ring(explorer, 200, np.int64)
    transitions = explorer.transitions()
    assert transitions.sum(axis=2) == approx(np.ones((2, 5)))
    assert transitions.argmax(axis=2).tolist() == [[0] * 5, [1, 2, 3, 4, 0]]
    assert explorer.counts().sum(axis=(1, 2)).tolist() == np.bincount(actions).tolist()
    assert explorer.rewards().tolist() == [[0] * 5, [0, 0, 0, 0, 1]]
    assert pd.DataFrame(explorer.policy())["action"].tolist() == [1] * 5
    assert explorer.pig_bits().shape == (2, 5) and explorer.gains().shape == (2,)
    assert explorer.trace()["probability"] > 0.9 and explorer.measures()["states_seen"] == 5


def test_states_go_by_label_or_by_name():
    labelled = libppl.Explorer(actions=["back", "on"])
    walk_a_ring(labelled, 200, lambda state: ("é", state))
    assert labelled.route("é,1", ("é", 3))["names"] == ["é,1", "é,2", "é,3"]
    assert labelled.predict("é,4", "on")["name"][0] == "é,0"
    assert labelled.transitions().sum(axis=2) == approx(np.ones((2, 5)))

    # Each name is another state's number.
    named = libppl.Explorer(states=list("43210"), actions=2)
    walk_a_ring(named, 200, lambda state: "43210"[state])
    named = pickle.loads(pickle.dumps(named))
    assert named.state_names == list("43210")
    assert named.route(0, 1)["states"].tolist() == [0, 1]
    assert named.route("1", "0")["states"].tolist() == [3, 4]


@pytest.mark.parametrize(
    ("bad", "words"),
    [
        (lambda e: libppl.Explorer(states=-1, actions=2), "states must be from 0"),
        (lambda e: libppl.Explorer(states=3, actions=0), "one action"),
        (lambda e: libppl.Explorer(states=3), "describe"),
        (lambda e: libppl.Explorer(states=3, actions=2, strategy="best"), "greedy"),
        (lambda e: libppl.Explorer(states=3, actions=2, stratgy="vi"), "stratgy"),
        (lambda e: libppl.Explorer(states=3, actions=2).choose(), "no episode"),
        (lambda e: libppl.explore("maze", stratgy="vi"), "did you mean strategy"),
        (lambda e: libppl.study(variants=[{"slip": 0.1}, {"slip": 0.2}]), "no setting 'slip'"),
        (lambda e: libppl.Explorer(states=[1, 2, 3], actions=2), "numbered from 0"),
        (lambda e: libppl.explore("maze", steps=-1), "steps"),
        (lambda e: libppl.explore("maze", runs=2), "runs"),
        (lambda e: libppl.explore("maze\0x"), "null"),
        (lambda e: libppl.explore("absent.map"), "absent.map"),
        (lambda e: libppl.explore(3), "no body"),
        (lambda e: libppl.load("absent.ppl"), "absent.ppl"),
        (lambda e: e.observe(0, 5), "5"),
        (lambda e: e.observe(0, -1), "-1"),
        (lambda e: e.observe(0, 2**32), "4294967296"),
        (lambda e: e.observe(0, 1.5), "whole number"),
        (lambda e: e.observe(2, 0), "no action 2"),
        (lambda e: e.observe(2**32, 0), "action"),
        (lambda e: e.observe(0, 0, np.nan), "reward"),
        (lambda e: e.route(0, 4), "never met"),
        (lambda e: e.run(), "no body"),
        (lambda e: e.run("maze"), "36"),
        (lambda e: e.hidden_states(), "no hidden states"),
        (lambda e: e.dependence(), "no model of sensors"),
    ],
)
def test_bad_input_names_its_cause_and_changes_nothing(bad, words):
    explorer = libppl.Explorer(states=5, actions=2)
    explorer.begin(0)
    before = pickle.dumps(explorer)
    with pytest.raises(ValueError, match=words):
        bad(explorer)
    assert pickle.dumps(explorer) == before


def test_a_run_and_its_answers_are_the_programs(program):
    files = "--save", "theirs.ppl", "--export", "theirs.mdp", "--log", "theirs.csv"
    theirs = program(
        "ppl-pig", "--body", "maze:5x4", "--seed", 4, "--prior", "crp", "--curve", *files
    )
    explorer = libppl.explore("maze:5x4", seed=4, prior="crp", curve=True, record=True)
    assert explorer.results["curve_bits"].tolist() == theirs["curve_bits"]
    log = pd.read_csv("theirs.csv")
    for column in "step", "episode", "state", "action", "next", "actual_bits":
        assert explorer.history[column] == approx(log[column].to_numpy())
    explorer.export("ours.mdp")
    with open("ours.mdp") as ours, open("theirs.mdp") as exported:
        assert ours.read() == exported.read()

    explorer.save("ours.ppl")
    route = program("ppl-ask", "ours.ppl", "route", "--from", "0,0", "--to", "4,3")
    assert libppl.load("theirs.ppl").route((0, 0), (4, 3))["actions"].tolist() == route["actions"]
    outcomes = program("ppl-ask", "ours.ppl", "predict", "--from", "1,1", "--actions", "east,0")
    predicted = explorer.predict("1,1", ["east", 0])
    assert predicted["probability"] == approx([one["probability"] for one in outcomes["outcomes"]])
    transitions = explorer.transitions()
    assert (transitions[1, 6] @ transitions[0])[predicted["state"]] == approx(
        predicted["probability"]
    )


@pytest.mark.parametrize("settings", [{}, {"body": "room:3x3"}, {"strategy": "vi-oracle"}])
def test_a_pickle_goes_on_exactly(settings):
    unbroken = libppl.explore(steps=400, **settings)
    resumed = copy.deepcopy(libppl.explore(steps=150, **settings))
    gc.collect()
    assert resumed.results["steps"] == 150
    assert resumed.run(steps=250)["loss_bits"] == unbroken.results["loss_bits"]
    assert (resumed.transitions() == unbroken.transitions()).all()


def test_results_are_those_of_the_latest_run():
    assert libppl.Explorer("chain").results == {}
    explorer = libppl.explore("chain", 100)
    assert explorer.results is explorer.results
    assert explorer.run(steps=10)["steps"] == explorer.results["steps"] == 110
    with pytest.raises(ValueError, match="steps"):
        explorer.run(steps="many")
    assert explorer.results == {}


def test_a_body_that_was_moved_meanwhile_is_reset():
    body = libppl.Body("chain:30")
    explorer = libppl.explore(body, 100)
    explorer.run(steps=10)
    assert explorer.episodes == 1
    body.reset()
    explorer.save("astray.ppl")
    explorer.run(steps=10)
    assert explorer.episodes == 2
    with pytest.raises(ValueError, match="no body"):
        libppl.load("astray.ppl").run()


def test_a_loop_over_a_body_is_the_same_as_a_run():
    body = libppl.Body("room:4x3", seed=2)
    explorer = libppl.Explorer(body, seed=2)
    explorer.begin(body.reset())
    for _ in range(300):
        action = explorer.choose()
        explorer.observe(action, body.act(action))
    explorer = copy.deepcopy(explorer)
    explorer.run(steps=50)
    assert (explorer.counts() == libppl.explore("room:4x3", 350, seed=2).counts()).all()


def test_a_further_run_adds_to_its_log_and_to_no_other():
    explorer = libppl.explore("maze:4x4", 1e2, log="log.csv")
    explorer.run(steps=50, log="log.csv")
    with pytest.raises(ValueError, match="another study"):
        libppl.explore("maze:4x4", 5, seed=2).run(steps=5, log="log.csv")
    assert pd.read_csv("log.csv")["step"].tolist() == list(range(1, 151))


def test_checkpoints_of_every_release_open_and_save_unchanged(root):
    samples = [one for one in root.glob("tests/*/samples/*/*.ppl") if "plugin" not in one.name]
    assert len(samples) > 10
    for sample in samples:
        libppl.load(sample).save("again.ppl")
        with open("again.ppl", "rb") as again:
            assert again.read() == sample.read_bytes()


def test_a_large_model_is_sparse():
    small = libppl.explore("maze", 200)
    for listed, whole in zip(small.transitions(sparse=True), small.transitions(), strict=True):
        assert (listed.toarray() == np.where(listed.toarray() > 0, whole, 0)).all()
    assert (np.array([one.toarray() for one in small.counts(sparse=True)]) == small.counts()).all()

    large = libppl.explore("maze:150x150", 5000)
    with pytest.raises(ValueError, match="sparse=True"):
        large.transitions()
    assert sum(one.sum() for one in large.counts(sparse=True)) == 5000


def test_hidden_states_map_a_room_of_look_alikes():
    explorer = libppl.explore("room:4x3", 1000, seed=2)
    hidden = explorer.hidden_states()
    assert hidden["transitions"].shape == (4, 12, 12) and explorer.transitions().shape == (4, 4, 4)
    assert hidden["belief"].sum() == approx(1)
    assert hidden["emissions"].sum(axis=1) == approx(np.ones(12))
    # Three moves east and two south end in the same corner, from anywhere.
    ends = hidden["transitions"].argmax(axis=2)
    corners = np.arange(12)
    for name in ["east"] * 3 + ["south"] * 2:
        corners = ends[explorer.action_names.index(name), corners]
    assert len(set(corners)) == 1
    corner = hidden["names"][corners[0]]
    assert explorer.route(hidden["names"][0], corner)["names"][-1] == corner


class Fork:
    """A cue names the door that pays, which is out of its sight."""

    actions, hidden = ("on", "left", "right"), True

    def __init__(self):
        self.random = np.random.default_rng(1)

    def reset(self):
        self.door = int(self.random.integers(1, 3))
        self.place = f"cue {self.door}"
        return self.place

    def act(self, action):
        if action and self.place == "fork":
            return "done", 1.0 if action == self.door else -1.0, True
        self.place = self.place if action else "fork"
        return self.place, 0.0, False


def test_the_policy_is_the_one_that_it_plays_by():
    explorer = libppl.explore(Fork(), 8000, then="reward")
    policy = pd.DataFrame(explorer.policy())
    at_fork = policy[policy["name"].str.startswith("fork#") & (policy["value"] > 0.9)]
    assert set(at_fork["action"]) == {1, 2} and policy["value"].max() < 1.02


def test_it_goes_to_a_goal_by_name(root):
    explorer = libppl.explore(root / "examples/worlds/rooms.txt", goal=(3, 3))
    assert explorer.results["goal_reached"] == 1
    explorer.pursue("9,1")
    explorer.run(steps=500, record=True)
    assert explorer.state_names[explorer.history["next"][-1]] == "9,1"


def test_results_outlive_their_learner_and_a_control_keeps_its_body():
    policy = libppl.explore("maze", 500).policy(0)
    with libppl.Body("maze") as body:
        control = libppl.Explorer(body, strategy="vi-oracle")
    del body
    gc.collect()
    assert len(walk_a_ring(control, 20)) == 20
    assert policy["value"][0] == 0 and policy["name"][7] == "1,1"


def test_threads_take_turns_on_one_learner():
    explorer = libppl.explore("maze:20x20", 1)

    def use(number):
        return explorer.run(steps=2000) if number % 2 else explorer.counts(sparse=True)

    with ThreadPoolExecutor(4) as threads:
        list(threads.map(use, range(20)))
    assert (explorer.counts() == libppl.explore("maze:20x20", 20001).counts()).all()
