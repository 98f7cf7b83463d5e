import gc
import os
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path
from types import SimpleNamespace

import libppl
import numpy as np
import pytest
from pytest import approx


class Ladder:
    """Climbing off the top pays, and ends the episode."""

    states, actions = 4, ["down", "up"]

    def __init__(self, on_act=lambda: None):
        self.on_act, self.is_moving, self.acts = on_act, False, 0

    def reset(self):
        self.rung = 0
        return self.rung

    def act(self, action):
        self.is_moving = True
        self.acts += 1
        self.on_act()
        self.rung = max(0, self.rung + (1 if action else -1))
        return self.rung, float(self.rung == 3), self.rung == 3

    def stop(self):
        self.is_moving = False


class Cart:
    actions = 3
    sensors = {"x": (-1, 1), "noise": None, "bumped": 2}

    def reset(self):
        self.x, self.random = 0.0, np.random.default_rng(1)
        return self.x, None, False

    def act(self, action):
        self.x = np.clip(self.x + 0.05 * (action - 1), -1, 1)
        return self.x, self.random.normal(), abs(self.x) == 1


def test_a_class_is_a_body_on_the_callers_thread():
    threads = set()
    ladder = Ladder(lambda: threads.add(threading.current_thread()))
    explorer = libppl.explore(ladder, 100)
    assert explorer.policy()["action"].tolist() == [1, 1, 1, -1]
    assert explorer.transitions()[:, 3, 3].tolist() == [1, 1]
    assert explorer.action_names == ["down", "up"] and not ladder.is_moving
    assert threads == {threading.current_thread()}
    assert libppl.study(ladder, steps=50, runs=3)[0]["states_seen"] == 4 and ladder.acts == 250

    # It is now in its owner's hands.
    ladder.is_moving = True
    del explorer
    assert ladder.is_moving


def test_an_action_that_may_end_the_episode_is_valued_so():
    random = np.random.default_rng(1)
    pushing, giving_up = lambda: (0, -1.0, random.random() < 0.5), lambda: (0, -5.0, True)
    door = SimpleNamespace(states=1, actions=2, reset=lambda: 0)
    door.act = lambda action: (pushing, giving_up)[action]()
    explorer = libppl.explore(door, 3000, then="reward")
    assert explorer.ends()[:, 0] == approx([0.5, 1], abs=0.05)
    assert explorer.policy()["value"] == approx([-1.98], abs=0.15)
    assert explorer.results["return_per_episode"] == approx(-2, abs=0.2)


def test_a_time_limit_is_no_doing_of_an_action():
    explorer = libppl.Explorer(states=2, actions=1)
    for _ in range(20):
        explorer.begin(0)
        for step in range(1, 5):
            explorer.observe(0, step % 2, -1, end=step == 4)
    assert not explorer.ends().any()


def test_finishing_is_a_gain_where_every_step_costs_the_same():
    class Costly(Ladder):
        hidden = True

        def act(self, action):
            rung, _, end = super().act(action)
            return rung, -1.0, end

    assert libppl.explore(Costly(), 12000, then="reward").results["return_per_episode"] > -3.2


def test_real_sensors_are_predicted_and_steered():
    explorer = libppl.explore(Cart(), 500, record=True)
    assert explorer.predict([0.2, 0, None], [2, 2])["mean"][0] == approx(0.3, abs=0.01)
    route = explorer.route([0, 0, 0], [0.5, None, np.nan])
    assert (route["actions"] - 1).sum() == 10
    assert explorer.dependence().shape == (3, 3)
    assert np.diff(explorer.history["value:x"]).max() == approx(0.05)
    assert explorer.results["sensor_error"]["noise"] == approx(1, abs=0.3)
    for refused in explorer.transitions, explorer.policy:
        with pytest.raises(ValueError, match="real-valued"):
            refused()


def test_discrete_sensors_have_routes_and_policies():
    explorer = libppl.Explorer(sensors={"x": 3, "y": 3}, actions=2)
    at = [0, 0]
    explorer.begin(at)
    for _ in range(300):
        action = explorer.choose()
        at[action] = (at[action] + 1) % 3
        explorer.observe(action, at)
    assert explorer.predict((0, 0), [0, 1, 1])["name"][0] == "1,2"
    assert explorer.route((0, 0), (None, 2))["actions"].tolist() == [1, 1]
    policy = explorer.policy((2, 0))
    assert policy["value"][policy["name"].index("0,1")] == approx(-4, abs=0.1)
    assert explorer.transitions().shape == (2, 9, 9)


@pytest.mark.parametrize(
    ("reply", "words"), [(7, "7"), (None, "whole"), ((1, 0.0), "state, reward, end"), ("x", "'x'")]
)
def test_a_senseless_reply_stops_the_body(reply, words):
    class Faulty(Ladder):
        def act(self, action):
            super().act(action)
            return reply

    faulty = Faulty()
    with pytest.raises(ValueError, match=words):
        libppl.explore(faulty, 10)
    assert faulty.acts == 1 and not faulty.is_moving


@pytest.mark.parametrize("reply", [(1, 0), (1, 0, 0), ("hall", 1.0)])
def test_a_reward_does_not_pass_for_part_of_a_label(reply):
    body = SimpleNamespace(actions=2, reset=lambda: 0, act=lambda action: reply)
    with pytest.raises(ValueError, match="True or False"):
        libppl.explore(body, 5)


ROBOT = """
import libppl, os, pathlib, signal, threading, time
class Robot:
    states = actions = 2
    def reset(self): return 0
    def act(self, action):
        pathlib.Path("motor").write_text("on")
        moving.set()
        time.sleep(0.01)
        return 0
    def stop(self): pathlib.Path("motor").write_text("off")
moving = threading.Event()
def run(): libppl.explore(Robot(), 10**9)
def terminate(): moving.wait(); os.kill(os.getpid(), signal.SIGTERM)
"""


@pytest.mark.parametrize(
    ("ending", "status"),
    [
        ("threading.Thread(target=terminate).start(); run()", 143),
        ("threading.Thread(target=run, daemon=True).start(); moving.wait()", 0),
    ],
    ids=["terminated", "daemon"],
)
def test_the_end_of_the_process_stops_the_body(ending, status):
    assert subprocess.run([sys.executable, "-c", ROBOT + ending]).returncode == status
    assert Path("motor").read_text() == "off"


def test_an_exception_stops_the_body_and_comes_out_as_itself():
    stall = OSError("the motor has stalled")

    def stall_at_last():
        if ladder.acts == 30:
            raise stall

    ladder = Ladder(stall_at_last)
    with pytest.raises(OSError) as caught:
        libppl.explore(ladder, 100, save="kept.ppl", record=True)
    assert caught.value is stall and caught.traceback[-1].name == "stall_at_last"
    assert ladder.acts == 30 and not ladder.is_moving
    assert libppl.load("kept.ppl").steps == len(stall.learner.history["step"]) == 29
    assert stall.learner.run(steps=10)["steps"] == 39


def test_a_stop_that_is_cut_short_is_made_again():
    class Interrupted(Ladder):
        def stop(self):
            self.stop = super().stop
            raise KeyboardInterrupt

    ladder = Interrupted()
    with pytest.raises(KeyboardInterrupt):
        libppl.explore(ladder, 5)
    assert not ladder.is_moving


@pytest.fixture
def press_ctrl_c():
    """Sends the signal after some seconds, from a thread that needs the GIL to do so."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield lambda after: threading.Timer(after, os.kill, (os.getpid(), signal.SIGINT)).start()
    signal.signal(signal.SIGINT, before)


SILENT_AT_LAST = (
    "exec:read n _; echo $n ok ppl-body 1 states=2 actions=2 traits=simulated; "
    "read n _; echo $n ok state=0; read n _; while read n _; do echo $n ok; done"
)


@pytest.mark.parametrize(
    "run",
    [
        lambda: libppl.explore("maze", 10**12),
        lambda: libppl.study("maze", steps=10**12, runs=4),
        lambda: libppl.explore(Ladder(lambda: time.sleep(1000)), 5),
        lambda: libppl.explore(SILENT_AT_LAST, 5, timeout=1000),
    ],
)
def test_ctrl_c_ends_any_run(run, press_ctrl_c):
    with pytest.raises(KeyboardInterrupt):
        press_ctrl_c(0.2)
        run()


def test_ctrl_c_at_any_moment_leaves_the_body_stopped(request):
    before = signal.signal(signal.SIGALRM, signal.default_int_handler)
    request.addfinalizer(lambda: signal.signal(signal.SIGALRM, before))
    gc.collect()  # others' finalizers would swallow it
    for delay in np.random.default_rng(1).uniform(1e-5, 2e-3, 300):
        ladder = Ladder()
        explorer = libppl.Explorer(ladder)
        with pytest.raises(KeyboardInterrupt):
            signal.setitimer(signal.ITIMER_REAL, delay)
            explorer.run(steps=10**7)
        assert not ladder.is_moving and ladder.acts - explorer.steps in (0, 1)


def test_progress_may_look_at_the_learner_and_stop_it():
    explorer = libppl.Explorer("maze")
    seen = []

    def watch(share):
        seen.append((share, explorer.counts().sum()))
        if len(seen) == 2:
            explorer.choose()

    with pytest.raises(RuntimeError, match="middle of a run"):
        explorer.run(steps=10**12, progress=watch)
    assert 0 < seen[0][1] < seen[1][1] <= explorer.steps
    explorer.run(steps=5, progress=lambda share: seen.append(share))
    assert seen[-1] == 1


def test_a_program_is_let_go_after_its_run_and_its_names_are_kept():
    explorer = libppl.explore("exec:echo $$ >pid; exec ppl-body serve maze", 500)
    with pytest.raises(ProcessLookupError):
        os.kill(int(Path("pid").read_text()), 0)
    assert explorer.state_names[7] == "1,1"
    with pytest.raises(ValueError, match="no body"):
        explorer.run(steps=1)
    assert explorer.run("exec:ppl-body serve maze", steps=1)["steps"] == 501
    with pytest.raises(ConnectionError):
        libppl.explore("exec:true")


@pytest.mark.parametrize("agent", ["context", "dirichlet-q"])
def test_a_seeker_is_the_programs_in_a_run_or_a_loop(agent, program):
    steps = program("ppl-learn", "--agent", agent, "--noise", 0.1, "--seed", 3)["steps_per_trial"]
    seeker = libppl.seek(agent=agent, noise=0.1, seed=3)
    assert seeker.results["steps_per_trial"].tolist() == steps

    body, seeker = libppl.Body("corridors", 3, noise=0.1), libppl.Seeker(agent=agent, seed=3)
    for trial in range(10):
        seen = body.reset()
        seeker.begin(seen._replace(state=None))
        while not seen.end:
            action = seeker.choose()
            seen = body.act(action)
            seeker.observe(action, seen._replace(state=None))
        assert seeker.steps == sum(steps[: trial + 1])


def test_a_seeker_finds_lamps_on_a_map(root):
    seeker = libppl.seek(root / "examples/worlds/rooms.txt", start=(1, 1), lamp=[(3, 3), (9, 1)])
    assert sorted(seeker.lamps().values()) == [(2, 2), (8, 0)]


def test_an_emulated_ev3_is_driven_and_its_run_kept(caplog):
    command = ["ppl-body", "emulate", "ev3"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as brick:
        try:
            spec = brick.stdout.readline().split()[-1]
            seeker = libppl.seek(spec, 2, unattended=True)
        finally:
            brick.terminate()
    [kept] = Path().glob("*/run.ppl")
    assert libppl.load(kept).steps == seeker.steps > 0 and str(kept) in caplog.text
