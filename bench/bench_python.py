"""The Python package against the same work in C, which is the bare C calls in this process."""

import pickle
import random
import timeit
from collections.abc import Callable

import libppl
import numpy as np
from libppl._calls import call, make
from libppl._native import ffi, lib

PYMDP_NS = 64_000  # one compiled one-step decision among 36 states; see docs/performance.md


def best_ns(*works: Callable[[], object]) -> list[float]:
    """Time each piece of work in turn, and give the best of five batches of at least 20 ms."""
    counts = [1 + int(0.02 / timeit.timeit(work, number=1)) for work in works]
    rounds = [
        [timeit.timeit(work, number=n) / n for work, n in zip(works, counts, strict=True)]
        for _ in range(5)
    ]
    return list(1e9 * np.min(rounds, axis=0))


def heading(title: str, baseline: str) -> None:
    print(f"\n{title}\n  (ratio: how many times faster than {baseline})")


def row(what: str, ns: float, baseline_ns: float = 0, remark: str = "") -> None:
    power = sum(ns >= 2 * 1000**power for power in (1, 2, 3))
    taken = f"{ns / 1000**power:8.1f} {('ns', 'us', 'ms', 's ')[power]}"
    ratio = f"{baseline_ns / ns:9.2f}x" if baseline_ns else ""
    print(f"  {what:48} {taken} {ratio:10}  {remark}".rstrip(), flush=True)


def run_in_c(spec: str, steps: int) -> None:
    body = make("ppl_body", lib.ppl_body_open, spec.encode(), ffi.NULL, (1, 0), ffi.NULL)
    about = lib.ppl_explorer_type(), lib.ppl_body_describe(body)
    agent = make("ppl_agent", lib.ppl_agent_new, *about, ffi.NULL, (1, 0))
    options = ffi.new("ppl_run_options *", [ffi.sizeof("ppl_run_options"), steps])
    call(lib.ppl_run, agent, body, options)


def study_in_c(spec: str, steps: int) -> None:
    texts = [ffi.new("char[]", text.encode()) for text in ("body", spec, "steps", str(steps))]
    settings = ffi.new("ppl_setting[]", [texts[:2], texts[2:], [ffi.NULL]])
    study = ffi.new("ppl_study *", [ffi.sizeof("ppl_study"), settings])
    make("ppl_results", lib.ppl_study_run, study)


def whole_run(spec: str, steps: int) -> None:
    ours, study, bare = best_ns(
        lambda: libppl.explore(spec, steps),
        lambda: study_in_c(spec, steps),
        lambda: run_in_c(spec, steps),
    )
    row(f"explore {spec}, {steps} steps", ours, study, f"{bare / ours:.2f}x ppl_run, unscored")


class Shuffle:
    """Each action leads to one state, drawn at the start."""

    def __init__(self, states: int, actions: int) -> None:
        self.states, self.actions = states, actions
        draw = random.Random(1).randrange
        self.moves = [[draw(states) for _ in range(actions)] for _ in range(states)]

    def reset(self) -> int:
        self.state = 0
        return self.state

    def act(self, action: int) -> int:
        self.state = self.moves[self.state][action]
        return self.state


def own_steps(states: int, steps: int = 20_000) -> None:
    world = Shuffle(states, 4)

    def loop() -> None:
        explorer, state = libppl.Explorer(states=states, actions=4), 0
        explorer.begin(state)
        for _ in range(steps):
            action = explorer.choose() or 0
            state = world.moves[state][action]
            explorer.observe(action, state)

    looped, called = best_ns(loop, lambda: libppl.explore(world, steps))
    row(f"choose and observe, {states} states", looped / steps, PYMDP_NS if states == 36 else 0)
    row(f"a step of a Python body, {states} states", called / steps)


def taxi() -> tuple[str, libppl.Explorer]:
    try:
        import gymnasium
    except ImportError:
        return "a world of Taxi's size", libppl.explore(Shuffle(500, 6), 20_000)
    name = max(key for key in gymnasium.registry if key.startswith("Taxi-v"))
    return name, libppl.explore(gymnasium.make(name), 20_000)


def taxis_transitions() -> None:
    name, explorer = taxi()
    ours, least = best_ns(explorer.transitions, lambda: np.full((6, 500, 500), 0.5))
    row(f"transitions of {name}", ours, least, "which only fills such an array")


def large_model(side: int) -> None:
    explorer = libppl.explore(f"maze:{side}x{side}", 20 * side * side)
    sparse, pickled = best_ns(lambda: explorer.transitions(True), lambda: pickle.dumps(explorer))
    policy = 1e9 * timeit.timeit(lambda: explorer.policy(0), number=1)
    for what, ns in ("sparse transitions", sparse), ("pickling", pickled), ("a policy", policy):
        row(f"{what}, {side * side} states, a state", ns / side**2)


def replay(rows: int) -> None:
    steps = libppl.explore("maze:20x20", rows, record=True).history
    columns = {name: steps[name] for name in ("state", "action")}
    row(
        f"replay of {rows} rows in arrays, a row", best_ns(lambda: libppl.replay(columns))[0] / rows
    )


def kernel(shape: tuple[int, ...]) -> None:
    p, q = np.random.default_rng(1).dirichlet(np.ones(shape[-1]), (2, *shape[:-1]))
    ours, plain = best_ns(lambda: libppl.kl_bits(p, q), lambda: (p * np.log2(p / q)).sum(axis=-1))
    row(f"kl_bits of shape {shape}", ours, plain, "which checks nothing")


heading("Python: whole runs", "ppl_study_run in C, which also scores the run")
for run in ("maze", 3200), ("maze:50x50", 50_000), ("maze:50x50", 500_000), ("room", 1000):
    whole_run(*run)
heading("Python: single steps", f"{PYMDP_NS // 1000} us, pymdp's one-step decision")
for size in 36, 10_000:
    own_steps(size)
heading("Python: arrays in and out", "NumPy")
taxis_transitions()
for size in 100, 316:
    large_model(size)
for size in 20_000, 200_000:
    replay(size)
for sizes in (4,), (100_000,), (10_000, 36):
    kernel(sizes)
