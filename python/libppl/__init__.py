"""Agents that learn a world out of curiosity.

    explorer = libppl.explore(gymnasium.make("FrozenLake-v1"), steps=3200, seed=1)
    explorer.transitions()  # [action, state, next]
    explorer.policy()

All learning is done by the C library, and settings are the options of its programs, with _ for -.
Bad input raises ValueError with the library's message. What it wants you to know, such as where a
robot's files are kept, goes to the logger "libppl".
"""

from ._calls import decode as _decode
from ._native import lib as _lib
from .body import Body
from .dirichlet import Dirichlet
from .environment import Environment
from .explorer import Explorer, explore
from .information import entropy_bits, gain_bits, kl_bits, pig_bits, softmax
from .learner import Learner
from .loading import load
from .observation import Action, Observation, State
from .q_table import QTable
from .randomness import Random
from .recordings import fit_choices, replay
from .reports import report
from .seeker import Seeker, seek
from .studies import Results, study

__version__ = _decode(_lib.ppl_library_version())

__all__ = [
    "Action",
    "Body",
    "Dirichlet",
    "Environment",
    "Explorer",
    "Learner",
    "Observation",
    "QTable",
    "Random",
    "Results",
    "Seeker",
    "State",
    "entropy_bits",
    "explore",
    "fit_choices",
    "gain_bits",
    "kl_bits",
    "load",
    "pig_bits",
    "replay",
    "report",
    "seek",
    "softmax",
    "study",
]
