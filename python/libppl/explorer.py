"""The learner that explores by predicted information gain (PIG), and what it can be asked."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any, Literal, overload

import numpy as np
from numpy.typing import NDArray

from . import _matrices
from ._calls import C, FilePath, Floats, Record, call, copy_of, decode, doubles
from ._knowledge import Knowledge, SensorKnowledge
from ._native import ffi, lib
from ._running import Progress, conduct
from ._settings import settings_of
from .learner import Learner, for_run
from .observation import Action, State


def _refuse_shifted(what: str, first_name: C, given: Iterable[object]) -> None:
    """Where the names count from 1, as a recording's may, a number could mean either."""
    number = next((each for each in given if isinstance(each, int | np.integer)), None)
    if number is not None and first_name and decode(first_name) == "1":
        raise ValueError(
            f"the {what}s are named from 1 but indexed from 0, so {number} is ambiguous: "
            f"give a name from {what}_names, such as '1'"
        )


class Explorer(Learner):
    """A learner that finds out what each action does, by choosing those that teach it most.

    Give it a body, or describe one and take the steps with `begin`, `choose` and `observe`.

    Args:
        body: A `Body`, or what makes one.
        seed: With run, it draws every random choice.
        settings: The explorer's and the body's options in ppl-pig, with _ for -, such as
            strategy, prior, memory, adapt and goal. These describe a body:

            - actions: Their number, or their names.
            - states: Likewise. Left out, states go by label and have no bound.
            - sensors: For each name its number of levels, its usual (low, high), or None.
            - hidden: True if places may look alike.
    """

    _IN_TRIALS = False

    def __init__(
        self, body: object = None, *, seed: int = 1, run: int = 0, **settings: Any
    ) -> None:
        super().__init__("explorer", body, seed, run, settings)

    @contextmanager
    def _knowledge(self, *about: State | None) -> Iterator[Knowledge]:
        """Lend what is known about some states, which may be given as sensors' values."""
        with self._lock, self._names._lock:
            _refuse_shifted("state", lib.ppl_body_state_name(self._names._handle, 0), about)
            info = lib.ppl_agent_body_info(self._agent)
            has_sensors = lib.ppl_model_part(lib.ppl_agent_model(self._agent), b"sensors")
            by_values = any(isinstance(state, list | tuple | np.ndarray) for state in about)
            is_sensed = about and has_sensors and (by_values or not info.states)
            yield (SensorKnowledge if is_sensed else Knowledge)(self._agent, self._names._handle)

    def _arrays(self) -> C:
        with self._knowledge() as knowledge:
            return knowledge.arrays(lib.ppl_model_observed_part(knowledge.known.model))

    @property
    def action_names(self) -> list[str]:
        """Each action's name, or else its number."""
        with self._lock, self._names._lock:
            each = range(self._names.actions)
            names = (lib.ppl_body_action_name(self._names._handle, action) for action in each)
            return [decode(name) if name else str(action) for action, name in enumerate(names)]

    @property
    def state_names(self) -> list[str]:
        """The name or label of each state in the arrays, or else its number."""
        with self._knowledge() as knowledge:
            part = lib.ppl_model_observed_part(knowledge.known.model)
            count = lib.ppl_model_states(part) or lib.ppl_model_states_seen(part)
            return knowledge.names_in(part, count)

    @overload
    def transitions(self, sparse: Literal[False] = False) -> Floats: ...
    @overload
    def transitions(self, sparse: Literal[True]) -> list[Any]: ...
    def transitions(self, sparse: bool = False) -> Floats | list[Any]:
        """Return the predicted probabilities as [action, state, next], prior included.

        A state absorbs if every arrival there ended an episode. With sparse, there is a SciPy
        array for each action, and what a row lacks of 1 is spread evenly over its other states.
        """
        return (_matrices.sparse if sparse else _matrices.dense)(self._arrays(), "probabilities")

    @overload
    def counts(self, sparse: Literal[False] = False) -> NDArray[np.int64]: ...
    @overload
    def counts(self, sparse: Literal[True]) -> list[Any]: ...
    def counts(self, sparse: bool = False) -> NDArray[np.int64] | list[Any]:
        """Return how often each transition was seen, laid out as `transitions` is."""
        return (_matrices.sparse if sparse else _matrices.dense)(self._arrays(), "counts")

    def rewards(self) -> Floats:
        """Return the mean rewards as [action, state]: NaN if none was paid, and 0 at an end."""
        return _matrices.by_action(self._arrays(), "rewards")

    def ends(self) -> Floats:
        """Return the chance that an action ends the episode in place, as [action, state].

        It is 1 in a state that absorbs. To solve, weigh what follows by 1 - ends().
        """
        return _matrices.by_action(self._arrays(), "ends")

    def pig_bits(self) -> Floats:
        """Return what one more try is predicted to teach, as [action, state]."""
        return _matrices.by_action(self._arrays(), "pig_bits")

    def gains(self) -> Floats:
        """Return what each action is predicted to teach from here, in bits."""
        with self._lock:
            bits = np.empty(lib.ppl_agent_body_info(self._agent).actions)
            call(lib.ppl_explorer_pig_bits, self._agent, doubles(bits), ffi.new("double *"))
        return bits

    def hidden_states(self, sparse: bool = False) -> Record:
        """Return the model of hidden states, in which "2#5" names state 5, which looks like 2.

        Its keys are names, transitions [action, state, next], emissions [state, observation],
        rewards [action, state], and belief, the probability of being in each state now.
        """
        with self._knowledge() as knowledge:
            part = lib.ppl_model_hidden_part(knowledge.known.model)
            if not part:
                raise ValueError('this learner has no hidden states: learn with memory="auto"')
            arrays = knowledge.arrays(part)
            names = knowledge.names_in(part, arrays.states)
        return {
            "names": names,
            "transitions": (_matrices.sparse if sparse else _matrices.dense)(
                arrays, "probabilities"
            ),
            "emissions": copy_of(arrays.emissions, arrays.states, arrays.observations),
            "rewards": _matrices.by_action(arrays, "rewards"),
            "belief": copy_of(arrays.belief, arrays.states),
        }

    def dependence(self) -> Floats:
        """Return how much each sensor's change depends on each, from 0 to 1, as [sensor, on]."""
        with self._knowledge([]) as knowledge:
            if not isinstance(knowledge, SensorKnowledge):
                raise ValueError("this learner has no model of sensors")
            return knowledge.dependence()

    def predict(self, start: State, actions: Action | Iterable[Action]) -> Record:
        """Return where some actions lead: columns state, name and probability, likeliest first.

        With real-valued sensors the columns are sensor, mean, sd and, for a discrete one,
        probability.
        """
        each = list(
            actions if isinstance(actions, Iterable) and not isinstance(actions, str) else [actions]
        )
        with self._knowledge(start) as knowledge:
            _refuse_shifted("action", lib.ppl_body_action_name(self._names._handle, 0), each)
            return knowledge.predict(start, [self._names._action(action) for action in each])

    def route(self, start: State, goal: State | None) -> Record:
        """Return the surest way, and of those the shortest, by the transitions that were seen.

        Its keys are actions, states, names, expected_steps and the probability of arriving. In a
        goal of sensors' values, None is any reading. With real-valued sensors there are no states
        or names but a reward, and without a goal the route is the one that earns the most.
        """
        with self._knowledge(start, goal) as knowledge:
            return knowledge.route(start, goal)

    def policy(self, goal: State | None = None) -> Record:
        """Return what to do in each state, for the most reward or to reach a goal.

        Its columns are state, name, action, value and the probability of arriving. The action is -1
        where no way on is known. The value is the discounted reward, or minus the expected steps.

        With sensors or hidden states the rows are not the body's states, so go by name; or have
        the explorer itself play, by `pursue`.
        """
        with self._knowledge(goal) as knowledge:
            return knowledge.policy(goal)

    def pursue(self, goal: State | None = None, *, then: str | None = None) -> None:
        """From now on head for a goal, or by default for reward, while it goes on learning."""
        with self._lock, self._names._lock:
            self._check_free()
            _refuse_shifted("state", lib.ppl_body_state_name(self._names._handle, 0), [goal])
            errand = {"goal": goal, "then": then or ("reward" if goal is None else None)}
            call(lib.ppl_explorer_redirect, self._agent, self._numbered(errand, self._names))
            self._saved = None

    def export(self, path: FilePath) -> None:
        """Write the model in Cassandra's format: an MDP, or a POMDP if the path ends in .pomdp."""
        with self._lock, self._names._lock:
            self._check_free()
            given = settings_of({"steps": 0, "export": path})
            study = ffi.new("ppl_study *", {"settings": given, "agent": self._agent})
            study.body = self._names._handle
            conduct(self._names._host.call, self._names._host, study, False)


def explore(
    body: object = "maze",
    steps: int | None = None,
    seed: int = 1,
    *,
    progress: Progress = False,
    record: bool = False,
    **settings: Any,
) -> Explorer:
    """Make an `Explorer`, run it on a body as ppl-pig would, and return it.

    The body is a spec, a Gymnasium environment or an object, as for `Body`. It takes the settings
    of `Explorer` and of its `run`. An exception from the run, Ctrl-C included, holds the explorer
    as its attribute `learner`.
    """
    of_run = for_run(settings, False) | {"steps": steps}
    return Explorer(body, seed=seed, **settings)._first_run(body, progress, record, of_run)
