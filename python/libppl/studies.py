"""Comparing agents over many runs."""

from collections.abc import Mapping, Sequence
from typing import Any

from ._calls import C, Record, encode
from ._host import Host
from ._native import ffi, lib
from ._running import Progress, conduct, record_of
from ._settings import refuse_unknown, settings_of, take
from .explorer import Explorer
from .learner import agent_type, checkpoint_of
from .loading import learner_in
from .seeker import Seeker


class Results(list[Record]):
    """A record for each variant, with the keys of the programs' JSON.

    A measure is its mean over the runs, and NAME_ci95 is half the width of its 95% interval.

    Attributes:
        learners: For each variant, the learner of each run, if they were kept.
        embodiment_index: What having a body costs, if vi-oracle and unembodied were compared.
    """

    def __init__(self, whole: Record) -> None:
        super().__init__(whole.get("comparison", [whole]))
        self.learners: list[list[Explorer | Seeker]] = []
        self.embodiment_index: float | None = whole.get("embodiment_index")


def _variants(given: Sequence[Mapping[str, Any]], settings: Record) -> list[tuple[str | None, C]]:
    """Give each variant its agent's name and settings. Shared ones leave settings."""
    shared: Record = {}
    variants = []
    names = [one.get("agent") for one in given]
    default = "context" if "trials" in settings else "explorer"
    tables = [agent_type(name or default).settings for name in names]
    for table in tables:
        shared |= take(settings, table)
    for name, table, one in zip(names, tables, given, strict=True):
        own = {key: one[key] for key in one if key != "agent"}
        refuse_unknown(own, table)
        variants.append((name, settings_of(take(dict(shared), table) | own)))
    return variants


def study(
    body: object = None,
    *,
    agent: str | Sequence[str] | None = None,
    variants: Sequence[Mapping[str, Any]] = ({},),
    keep: bool = False,
    progress: Progress = False,
    **settings: Any,
) -> Results:
    """Run each variant on the same worlds, as ppl-pig and ppl-learn do, and return the results.

    Args:
        body: A spec, whose runs use all cores. On an environment or object they take turns.
        agent: "explorer", or one or both of the seekers "context" and "dirichlet-q".
        variants: The agent's settings in each, as in [{}, {"adapt": True}]. A list for
            strategy, prior, memory or model makes variants too.
        keep: Return the learners as well.
        progress: True shows a bar. A function is told the share done, ten times a second.
        settings: The programs' options, with _ for -: runs, steps or trials, seed, log, save,
            resume, report, replay, and those of the agents and the body.
    """
    agents = [agent] if agent is None or isinstance(agent, str) else agent
    each = [{"agent": name, **one} for name in agents for one in variants]
    in_trials = "trials" in settings or any(one["agent"] not in (None, "explorer") for one in each)
    named = _variants(each, settings)
    names = [ffi.new("char[]", encode(name)) if name else ffi.NULL for name, _ in named]
    listed = ffi.new(
        "ppl_variant[]", [(name, one[1]) for name, one in zip(names, named, strict=True)]
    )

    table = lib.ppl_study_settings(in_trials)
    own = take(settings, table)
    host = Host(("corridors" if in_trials else "maze") if body is None else body, settings)
    if "resume" not in own:  # which may bring another kind of body
        of_steps = lib.ppl_replay_settings() if "replay" in own else host.settings
        refuse_unknown(
            settings, of_steps, table, *(agent_type(one[0] or "explorer").settings for one in named)
        )
    of_study = settings_of(own | {"body": None if body is None else host.spec}, table)
    of_body = settings_of(settings, host.settings)
    plan = ffi.new("ppl_study *", {"settings": of_study, "body_settings": of_body})
    plan.variants, plan.variant_count, plan.in_trials = listed, len(listed), in_trials
    plan.on_end = lib.py_keep if keep else ffi.NULL

    results = Results(record_of(conduct(host.call, host, plan, progress)))
    results.learners = [[] for _ in results] if keep else []
    for variant, run in sorted(host.kept):
        results.learners[variant].append(learner_in(checkpoint_of(host.kept.pop((variant, run)))))
    return results
