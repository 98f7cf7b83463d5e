"""A learner with its body: running on it, and being saved with it."""

import os
from functools import cached_property
from types import SimpleNamespace
from typing import Any, ClassVar, TypeVar

from numpy.typing import NDArray

from ._calls import C, FilePath, Record, bytes_in, call, encode, make, result, seed_of
from ._host import Host
from ._native import ffi, lib
from ._running import Progress, Recorder, conduct, record_of
from ._settings import refuse_unknown, settings_from, settings_of, take
from .body import Body
from .stepping import Stepper

_Self = TypeVar("_Self", bound="Learner")
_DESCRIPTION = "states", "actions", "sensors", "categories", "hidden"


def agent_type(name: str) -> C:
    return result("const ppl_agent_type *", lib.ppl_registry_agent, ffi.NULL, encode(name))


class Learner(Stepper):
    """An `Explorer` or a `Seeker`. Threads may share one: its calls take turns.

    Attributes:
        history: A column for each number of a step, if that run was recorded.
    """

    _IN_TRIALS: ClassVar[bool]

    def __init__(self, agent: str, body: object, seed: int, run: int, settings: Record) -> None:
        kind = agent_type(agent)
        own = take(settings, kind.settings)
        is_described = body is None
        if is_described:
            if "actions" not in settings:
                raise ValueError("give a body, or describe one by its actions and states")
            given = {name: settings.pop(name) for name in _DESCRIPTION if name in settings}
            body = SimpleNamespace(**given)
        if settings and not isinstance(body, Body):
            host = Host(body, of_body := dict(settings))
            refuse_unknown(of_body, host.settings, kind.settings)
        opened = self._opened(body, seed, run, settings)
        with opened._lock:
            info = lib.ppl_body_describe(opened._handle)
            given_own = self._numbered(own, opened)
            made = make("ppl_agent", lib.ppl_agent_new, kind, info, given_own, seed_of(seed, run))
            self._adopt(made, opened)
            if not is_described:
                self._attach(opened)

    def _adopt(self, agent: C, names: Body) -> None:
        Stepper.__init__(self, agent, names)
        self._body: Body | None = None
        self._shown: list[Body] = []  # to an experimental control, which borrows them
        self._notes: C = ffi.NULL  # how the recordings that taught it were read
        self._token = object()
        self._measured: C = None  # by the latest run
        self.history: dict[str, NDArray[Any]] = {}

    @cached_property
    def results(self) -> Record:
        """What its latest run measured, by the keys of the programs' JSON."""
        return record_of(self._measured) if self._measured else {}

    def _opened(self, body: object, seed: int, run: int, settings: Record) -> Body:
        if not isinstance(body, Body):
            return Body(body, seed, run, **settings)
        if settings:
            raise ValueError(f"there is no setting {next(iter(settings))!r}, as the body is open")
        return body

    @staticmethod
    def _numbered(settings: Record, names: Body) -> C:
        """Make an agent's settings, in which a goal may be a name or, as a number, no name."""
        given = settings_of(settings)
        if not isinstance(settings.get("goal"), str | tuple):
            return given
        return settings_from(lib.ppl_explorer_number_goal, names._handle, given)

    def _attach(self, body: Body) -> None:
        if body is self._body:
            return
        call(lib.ppl_agent_fits, self._agent, lib.ppl_body_describe(body._handle))
        if self._is_control() and body not in self._shown:
            self._shown.append(body)
        call(lib.ppl_agent_reveal, self._agent, body._handle)
        # Any other body may be closed, and then could not be asked.
        self._name_by(body if body._is_simulation else self._copy_names(body))
        self._body = body

    def _is_control(self) -> bool:
        given = lib.ppl_settings_value(lib.ppl_agent_settings(self._agent), b"strategy")
        if not given:
            return False
        name, index = ffi.string(given), 0
        while (strategy := lib.ppl_strategy_at(index)) and ffi.string(strategy.name) != name:
            index += 1
        return bool(strategy and strategy.is_control)

    def _copy_names(self, body: Body) -> Body:
        taken = make("ppl_checkpoint", lib.ppl_checkpoint_new, self._agent, body._handle, ffi.NULL)
        return Body._made_by(lib.ppl_checkpoint_open_names, taken, self._agent)

    def _mark(self) -> object:
        """Return what stands for this learner as it is now."""
        progress = lib.ppl_agent_progress(self._agent)
        return self._token, progress.steps, progress.episodes

    def _follows(self, body: Body) -> bool:
        """Tell whether the body is where the learner last saw it, in a run or the caller's loop."""
        latest = lib.ppl_body_latest(body._handle) if body._is_simulation else None
        return body._follower == self._mark() or bool(latest and latest.state == self._seen.state)

    def run(
        self,
        body: object = None,
        *,
        progress: Progress = False,
        record: bool = False,
        **settings: Any,
    ) -> Record:
        """Act through a body, and return the results. However it ends, the body is stopped.

        Args:
            body: A `Body`, or what makes one. By default the one that it last had.
            progress: True shows a bar. A function is told the share done, ten times a second.
            record: Keep every step in `history`.
            settings: The options of ppl-pig or ppl-learn, such as steps or trials, log, save,
                report and curve; and those of a body that is opened now.
        """
        with self._lock:
            self._run(body, progress, record, settings)
            return self.results

    def _run(self, body: object, progress: Progress, record: bool, settings: Record) -> None:
        own = take(settings, lib.ppl_study_settings(self._IN_TRIALS))
        with self._lock:
            self._check_free()
            if body is None and (self._body is None or self._body._open is None):
                raise ValueError("the learner has no body to go on with: give one")
            seed = lib.ppl_agent_seed(self._agent)
            # An environment that is seeded alike would bring the same chances again.
            run = seed.run if isinstance(body, str | os.PathLike) else seed.run + self.steps
            opened = self._opened(self._body if body is None else body, seed.study, run, settings)
            try:
                with opened._lock:
                    self._attach(opened)
                    self._conduct(opened, own, progress, record)
            finally:
                if isinstance(body, str):
                    opened.close()

    def _conduct(self, body: Body, settings: Record, progress: Progress, record: bool) -> None:
        body._check_free()
        if not self._follows(body):
            lib.ppl_agent_abandon(self._agent)
        given = settings_of(settings)
        study = ffi.new("ppl_study *", {"settings": given, "in_trials": self._IN_TRIALS})
        study.agent, study.body = self._agent, body._handle
        recorder = Recorder(study, body._host.user) if record else None
        self._saved, self.results, self.history = None, {}, {}
        try:
            self._is_running = True
            self._measured = conduct(body._call, body._host, study, progress)
            del self.results  # read out on demand, since that takes as long as 200 steps
        finally:
            self._is_running = False
            self._seen.state = lib.PPL_NONE
            # Something written in Python may be moved by its owner before the next run.
            body._follower = None if body._host.body else self._mark()
            self.history = recorder.finish() if recorder else {}

    def _first_run(
        self: _Self, source: object, progress: Progress, record: bool, settings: Record
    ) -> _Self:
        try:
            self._run(None, progress, record, settings)
        except BaseException as failure:
            failure.learner = self  # type: ignore[attr-defined]
            raise
        finally:
            if isinstance(source, str) and self._body:
                self._body.close()
        return self

    def __getstate__(self) -> Record:
        with self._lock:
            return {"saved": self._checkpoint(), "results": self.results, "history": self.history}

    def __setstate__(self, state: Record) -> None:
        self._restore(checkpoint_of(state["saved"]))
        self.results, self.history = state["results"], state["history"]

    def _checkpoint(self) -> bytes:
        # What was loaded has its study's notes too, which hold until it changes.
        if self._saved and self._saved[0] == self._mark():
            return self._saved[1]
        body = self._body if self._body and self._body._open else self._names
        with body._lock:
            # In the middle of an episode it can go on only in a simulation that it has followed.
            is_paused = lib.ppl_agent_progress(self._agent).in_episode and not self._is_running
            if is_paused and body._is_simulation and not self._follows(body):
                body = self._copy_names(body)
            parts = self._agent, body._handle, self._notes
            taken = make("ppl_checkpoint", lib.ppl_checkpoint_new, *parts)
        return bytes_in(taken, lib.ppl_checkpoint_bytes)

    def _restore(self, checkpoint: C, agent: C = None) -> None:
        agent = agent or agent_in(checkpoint)
        try:
            body = Body._made_by(lib.ppl_checkpoint_open_body, checkpoint)
        except (ValueError, OSError):
            self._adopt(agent, Body._made_by(lib.ppl_checkpoint_open_names, checkpoint, agent))
        else:
            self._adopt(agent, body)
            self._attach(body)
            body._follower = self._mark()
        origin = ffi.new("ppl_setting **"), ffi.new("ppl_seed *")
        if not lib.ppl_checkpoint_origin(checkpoint, *origin):
            self._notes = settings_from(lib.ppl_settings_copy, lib.ppl_checkpoint_notes(checkpoint))
        self._saved = self._mark(), bytes_in(checkpoint, lib.ppl_checkpoint_bytes)

    def save(self, path: FilePath) -> None:
        """Write a checkpoint, which `load` and the programs open. It holds a simulation too."""
        with self._lock:
            saved = self._checkpoint()
        call(lib.ppl_file_replace, encode(path), len(saved), ffi.from_buffer(saved))


def checkpoint_of(saved: bytes) -> C:
    return make("ppl_checkpoint", lib.ppl_checkpoint_load, len(saved), ffi.from_buffer(saved))


def agent_in(checkpoint: C) -> C:
    return make("ppl_agent", lib.ppl_checkpoint_load_agent, checkpoint, ffi.NULL)


def for_run(settings: Record, in_trials: bool) -> Record:
    """Remove and return the settings that belong to a learner's run."""
    return take(settings, lib.ppl_study_settings(in_trials))
