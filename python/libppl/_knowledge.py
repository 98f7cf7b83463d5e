"""Questions to an explorer's knowledge. All of it is borrowed, so the caller holds the lock."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._calls import C, Record, call, copy_of, decode, encode, make, printed, result, whole
from ._native import ffi, lib
from ._settings import text_of
from .observation import State

NO_ACTION = -1


def _records(kind: str, count: int, **fields: type) -> tuple[NDArray[Any], C]:
    """Make room for C structs, as a NumPy array of some of their fields and as a pointer."""
    layout = {
        "names": list(fields),
        "formats": list(fields.values()),
        "offsets": [ffi.offsetof(kind, name) for name in fields],
        "itemsize": ffi.sizeof(kind),
    }
    room = ffi.new(f"{kind}[]", count)
    return np.frombuffer(ffi.buffer(room), np.dtype(layout)), room  # type: ignore[call-overload]


class Knowledge:
    """What is known of a list of states, be they observed or hidden."""

    def __init__(self, agent: C, names: C) -> None:
        self.known = ffi.new(
            "ppl_knowledge *", {"size": ffi.sizeof("ppl_knowledge"), "names": names}
        )
        call(lib.ppl_agent_knowledge, agent, self.known)
        self._agent = agent

    def _turn_to_plans(self, for_reward: bool = False) -> None:
        """Point the knowledge at the part of the model that the agent itself would plan on."""
        asked = self._agent, for_reward, self.known
        self._ledger = make("ppl_ledger", lib.ppl_agent_plan_knowledge, *asked)

    def names(self, states: ArrayLike, are_observations: bool = False) -> list[str]:
        numbers = np.ascontiguousarray(states, np.uint32)
        each = numbers.size, ffi.from_buffer("uint32_t[]", numbers), are_observations
        return decode(printed(lib.py_name_all, self.known, *each)).split("\0")[:-1]

    def text(self, state: State) -> str:
        """A number is the state's own, even where another state has it for a name."""
        bound = lib.ppl_model_states(self.known.model)
        if isinstance(state, int | np.integer) and bound:
            return self.names([whole("state", state, bound)], True)[0]
        labels = lib.ppl_model_labels(self.known.model)
        if labels and isinstance(state, tuple):
            # A replay joins its columns so.
            joined = "|".join(map(text_of, state))
            if lib.ppl_labels_find(labels, encode(joined)) != lib.PPL_NONE:
                return joined
        return text_of(state)

    def find(self, state: State) -> C:
        return result("ppl_where", lib.ppl_knowledge_find, self.known, encode(self.text(state)))

    def predict(self, start: State, actions: Sequence[int]) -> Record:
        self._turn_to_plans()
        most = lib.ppl_knowledge_outcomes(self.known)
        outcomes, room = _records("ppl_model_outcome", most, state=np.uint32, probability=float)
        asked = self.known, self.find(start), len(actions), list(actions), room
        outcomes = outcomes[: result("uint32_t", lib.ppl_knowledge_predict, *asked)]
        return {
            "state": outcomes["state"].astype(int),
            "name": self.names(outcomes["state"], True),
            "probability": outcomes["probability"].copy(),
        }

    def _solve(self, goal: State | None) -> C:
        if goal is None:
            return make("ppl_policy", lib.ppl_policy_for_reward, self.known)
        return make("ppl_policy", lib.ppl_policy_for_goal, self.known, self.find(goal))

    def route(self, start: State, goal: State | None) -> Record:
        if goal is None:
            raise ValueError("a route needs a goal; for the most reward, ask for the policy")
        self._turn_to_plans()
        policy = self._solve(goal)
        way = result("ppl_route", lib.ppl_policy_route, policy, self.find(start))
        states = copy_of(way.states, way.length + 1).astype(int)
        return {
            "actions": copy_of(way.actions, way.length).astype(int),
            "states": states,
            "names": self.names(states),
            "expected_steps": way.expected_steps,
            "probability": way.probability,
        }

    def policy(self, goal: State | None) -> Record:
        self._turn_to_plans(for_reward=goal is None)
        model = self.known.model
        bound = 0 if lib.ppl_model_is_hidden(model) else lib.ppl_model_states(model)
        states = np.arange(bound or lib.ppl_model_states_seen(model))
        fields = {"action": np.uint32, "value": float, "probability": float}
        advice, room = _records("ppl_advice", states.size, **fields)
        lib.py_advise_all(self._solve(goal), states.size, room)
        actions = advice["action"].astype(int)
        return {
            "state": states,
            "name": self.names(states),
            "action": np.where(actions == lib.PPL_NONE, NO_ACTION, actions),
            "value": advice["value"].copy(),
            "probability": advice["probability"].copy(),
        }

    def arrays(self, part: C) -> C:
        return make("ppl_arrays", lib.ppl_arrays_new, self.known, part)

    def names_in(self, part: C, count: int) -> list[str]:
        self.known.model = part
        return self.names(np.arange(count))


def _by_name(answer: Record) -> Record:
    """Drop the numbers of states, which hold only in the table that was made for one question."""
    return {key: column for key, column in answer.items() if key not in ("state", "states")}


class SensorKnowledge(Knowledge):
    """What is known of sensors. Discrete ones are asked about through a table of their states."""

    LONGEST_ROUTE = 1024

    def __init__(self, agent: C, names: C) -> None:
        super().__init__(agent, names)
        self._info, self._model = lib.ppl_agent_body_info(agent), self.known.model
        sensors = [self._info.sensors[i] for i in range(self._info.sensor_count)]
        self.sensors = [decode(sensor.name) for sensor in sensors]
        self._is_real = not all(sensor.levels for sensor in sensors)

    def _turn_to_plans(self, for_reward: bool = False) -> None:
        """Leave the knowledge at the table that was made for the question."""

    def values(self, state: State | None) -> C:
        if state is None:
            return ffi.NULL
        values = ffi.new("double[]", len(self.sensors))
        parts = [state] if isinstance(state, str) or np.ndim(state) == 0 else list(state)  # type: ignore[arg-type]
        text = text_of([None if part != part else part for part in parts])
        call(lib.ppl_values_parse, self._info, encode(text), values)
        return values

    def _tabulate(self, start: State | None, goal: State | None, depth: int) -> tuple[str, Any]:
        """Point the knowledge at a table, and return the labels of the start and the goal."""
        begin, end = self.values(start), self.values(goal)
        depth = depth or int(ffi.cast("size_t", -1))
        asked = self._model, begin, end, depth, self.known
        self._table = make("ppl_sensor_table", lib.ppl_sensors_tabulate, *asked)
        room = ffi.new("char[]", len(self.sensors) * lib.PPL_VALUE_TEXT + 1)
        label = decode(lib.ppl_values_format(len(self.sensors), end, room)) if end else None
        return self.names([0])[0], label

    def predict(self, start: State, actions: Sequence[int]) -> Record:
        if not self._is_real:
            return _by_name(super().predict(self._tabulate(start, None, len(actions))[0], actions))
        fields = dict.fromkeys(("value", "sd", "probability"), float)
        after, room = _records("ppl_sensor_forecast", len(self.sensors), **fields)
        asked = self._model, self.values(start), len(actions), list(actions), room
        call(lib.ppl_sensors_forecast, *asked)
        value, sd, probability = (after[name].copy() for name in fields)
        return {"sensor": self.sensors, "mean": value, "sd": sd, "probability": probability}

    def route(self, start: State, goal: State | None) -> Record:
        if not self._is_real:
            return _by_name(super().route(*self._tabulate(start, goal, 0)))
        ends = self._model, self.values(start), self.values(goal)
        actions = ffi.new("uint32_t[]", self.LONGEST_ROUTE)
        length = result("size_t", lib.ppl_sensors_route, *ends, len(actions), actions)
        prospect = result("ppl_sensor_prospect", lib.ppl_sensors_follow, *ends, length, actions)
        return {"actions": copy_of(actions, length).astype(int)} | {
            name: getattr(prospect, name) for name in ("expected_steps", "probability", "reward")
        }

    def policy(self, goal: State | None) -> Record:
        if self._is_real:
            raise ValueError("real-valued sensors have no list of states: ask for a route")
        return _by_name(super().policy(self._tabulate(None, goal, 0)[1]))

    def dependence(self) -> NDArray[np.float64]:
        each = range(len(self.sensors))
        return np.array(
            [[lib.ppl_sensors_dependence(self._model, i, on) for on in each] for i in each]
        )
