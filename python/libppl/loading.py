"""Opening checkpoints."""

from typing import Any

from ._calls import C, FilePath, encode, make
from ._native import lib
from .explorer import Explorer
from .learner import agent_in
from .seeker import Seeker


def learner_in(checkpoint: C) -> Explorer | Seeker:
    agent = agent_in(checkpoint)
    explores = lib.ppl_agent_type_of(agent) == lib.ppl_explorer_type()
    learner = Explorer.__new__(Explorer) if explores else Seeker.__new__(Seeker)
    learner._restore(checkpoint, agent)
    return learner


def load(path: FilePath) -> Explorer | Any:
    """Open a checkpoint of Python's or of the programs'. It gives an Explorer or a Seeker.

    The learner goes on exactly as it would have. A simulation is opened again as it was; a robot
    or a program never is, so pass it to `run`.
    """
    return learner_in(make("ppl_checkpoint", lib.ppl_checkpoint_read, encode(path)))
