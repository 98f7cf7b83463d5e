"""The light seekers."""

from typing import Any

from ._calls import Record, decode, encode
from ._host import Host
from ._native import ffi, lib
from ._running import Progress
from .body import Body
from .learner import Learner, for_run


class Seeker(Learner):
    """A learner that finds a lamp, trial after trial, while the lit one changes.

    Args:
        body: A grid robot, as for `Body`. Without one, give `categories`, the levels of light,
            and pass `begin` and `observe` an `Observation` with light, blocked, pose and end.
        agent: "context", or the paper's "dirichlet-q".
        settings: The agent's and the body's options in ppl-learn, with _ for -.
    """

    _IN_TRIALS = True

    def __init__(
        self,
        body: object = None,
        *,
        agent: str = "context",
        seed: int = 1,
        run: int = 0,
        **settings: Any,
    ) -> None:
        if body is None:
            settings = {"actions": ["forward", "left", "right"], "categories": 3} | settings
        super().__init__(agent, body, seed, run, settings)

    def _opened(self, body: object, seed: int, run: int, settings: Record) -> Body:
        # A map has several robots to choose from.
        table = ffi.NULL if isinstance(body, Body) else Host(body, {}).settings
        robots = lib.ppl_settings_find(table, encode("robot")) if table else None
        if robots and "light" in decode(robots.placeholder):
            settings = {"robot": "light"} | settings
        return super()._opened(body, seed, run, settings)

    def lamps(self) -> dict[int, tuple[int, int]]:
        """Return the cell of each situation's lamp that context knows, counted from the start."""
        x, y = ffi.new("int32_t *"), ffi.new("int32_t *")
        with self._lock:
            return {
                situation: (x[0], y[0])
                for situation in range(lib.PPL_MAX_SITUATIONS)
                if lib.ppl_context_agent_lamp(self._agent, situation, x, y)
            }


def seek(
    body: object = "corridors",
    trials: int | None = None,
    seed: int = 1,
    *,
    progress: Progress = False,
    record: bool = False,
    **settings: Any,
) -> Seeker:
    """Make a `Seeker`, run it for some trials as ppl-learn would, and return it.

    It takes the settings of `Seeker` and of its `run`. An exception from the run holds the seeker
    as its attribute `learner`.
    """
    of_run = for_run(settings, True) | {"trials": trials}
    return Seeker(body, seed=seed, **settings)._first_run(body, progress, record, of_run)
