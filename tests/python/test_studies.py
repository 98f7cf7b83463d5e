import shutil
from pathlib import Path

import libppl
import numpy as np
import pandas as pd
import pytest


def without_time(record):
    return {key: np.asarray(x).tolist() for key, x in record.items() if key != "ns_per_step"}


def test_a_comparison_is_the_programs_and_pandas_takes_it(program):
    theirs = program("ppl-pig", "--strategy", "plan,random", "--runs", 5, "--body", "dense")
    ours = libppl.study("dense", strategy=["plan", "random"], runs=5, keep=True)
    assert list(map(without_time, ours)) == list(map(without_time, theirs["comparison"]))
    assert pd.DataFrame(ours)["variant"].tolist() == ["plan", "random"]
    last = libppl.explore("dense", strategy="random", run=4)
    assert (ours.learners[1][4].counts() == last.counts()).all()


def test_variants_and_seekers_take_their_own_settings():
    results = libppl.study(variants=[{}, {"adapt": True}], prior="crp", steps=50, move_door=20)
    assert [one["agent_settings"] for one in results] == [["prior=crp"], ["prior=crp", "adapt=yes"]]
    context, paper = libppl.study(agent=["context", "dirichlet-q"], gain=50, runs=3, flip=[5, 9])
    assert context["excess_steps"] < paper["excess_steps"]
    assert (paper["agent_settings"], paper["body_settings"]) == (["gain=50"], ["flip=5,9"])
    with pytest.raises(ValueError, match="gain"):
        libppl.study(agent="context", gain=50)


def test_columns_teach_what_their_file_does():
    explorer = libppl.explore("maze", 500, record=True, log="log.csv")
    steps = {name: explorer.history[name] for name in ("state", "action", "next")}
    table = pd.DataFrame(steps)
    assert (libppl.replay("log.csv", states=36).counts() == explorer.counts()).all()
    for source in explorer.history, table, table.to_records(index=False), table.to_dict("list"):
        assert (libppl.replay(source, states=36).counts() == explorer.counts()).all()
    assert libppl.replay({"state": [0, 1, 0], "action": [0, 1, 0]}).steps == 2


def test_columns_are_found_by_their_labels_and_usual_names():
    unnamed = pd.DataFrame([["t1", "a", 0, "x"], ["t2", "b", 0, "y"], ["t3", "a", 0, "x"]])
    explorer = libppl.replay(unnamed, state=[1, 2], action=3)
    assert explorer.predict(("a", 0), "x")["name"][0] == "b|0"
    assert (
        libppl.replay({"room": list("aba"), "action": list("xyx")}, state="room").counts().shape[0]
        == 2
    )

    steps = [("a", "go", "b", 1.5, True), ("c", "go", "a", 0, False)]
    table = pd.DataFrame(steps, columns=["state", "action", "next_state", "reward", "done"])
    explorer = libppl.replay(table)
    assert explorer.counts()[0].tolist() == [[0, 1, 0], [0, 0, 0], [1, 0, 0]]
    assert explorer.rewards()[0, 0] == 1.5 and explorer.ends()[0, 1]

    explorer.observe("go", "b")
    explorer.save("taught.ppl")
    assert libppl.replay(table, resume="taught.ppl").steps == 5


def test_any_text_is_a_label_and_a_gap_breaks_the_walk():
    labels = ['a,"b"', "=1+1", "x;y", "état"]
    walk = {"place": [*labels, None, *labels], "did": ["go"] * 9}
    for source in walk, pd.DataFrame(walk, dtype="string"):
        explorer = libppl.replay(source, state="place", action="did")
        assert explorer.state_names == labels and explorer.action_names == ["go"]
        assert explorer.counts()[0].tolist() == (2 * np.eye(4, k=1)).tolist()


@pytest.mark.parametrize(
    ("source", "words"),
    [
        (np.zeros((3, 2)), "named columns"),
        ([0, 1, 2], "named columns"),
        ({"state": [0, 1], "action": [0]}, "state 2, action 1"),
        ({"state": np.zeros((3, 2))}, "shape"),
        ({"place": [0, 1]}, "^table"),
        ("absent.csv", "absent.csv"),
    ],
)
def test_bad_columns_name_their_cause(source, words):
    with pytest.raises(ValueError, match=words):
        libppl.replay(source, state="state")


def test_choices_tell_a_curious_walker_from_a_random_one():
    def walkers(strategy):
        runs = [
            libppl.explore("dense", 400, seed, strategy=strategy, record=True) for seed in range(4)
        ]
        return pd.concat(pd.DataFrame(one.history).assign(who=i) for i, one in enumerate(runs))

    columns = {"state": "state", "action": "action", "subject": "who"}
    fit = libppl.fit_choices(walkers("greedy"), keep=True, **columns)
    assert fit["seeks"] and fit["choice_bits"] < fit["habit_bits"]
    assert pd.DataFrame(fit["terms"]).set_index("term")["added_bits"]["pig"] > 0
    assert set(pd.DataFrame(fit["by_subject"])["subject"]) == set("0123")
    assert [learner.steps for learner in fit["learners"]] == [399] * 4
    assert libppl.fit_choices(walkers("random"), **columns)["seeks"] == []
    with pytest.raises(ValueError, match="4 explorers"):
        libppl.replay(walkers("random"), **columns)


@pytest.mark.skipif(not shutil.which("gnuplot"), reason="gnuplot is not installed")
def test_a_report_draws_logs_and_learners():
    explorer = libppl.explore("maze", 300, log="log.csv")
    libppl.report(("mine", "log.csv"), ("mine", explorer), page="page.html", figures="figures")
    assert "<svg" in Path("figures/missing.svg").read_text()
    assert "mine" in Path("page.html").read_text()


def test_a_recording_that_counts_from_1_is_asked_by_name():
    taught = libppl.replay({"state": [1, 2, 3, 1, 2, 1], "action": [1, 1, 1, 1, 2, 1]})
    assert taught.route("1", "3")["names"] == ["1", "2", "3"]
    assert taught.predict("2", "2")["name"][0] == "1"
    with pytest.raises(ValueError, match="states are named from 1"):
        taught.route(1, 2)
    with pytest.raises(ValueError, match="actions are named from 1"):
        taught.predict("2", 1)
