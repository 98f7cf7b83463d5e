"""A belief about the probabilities of some categories."""

import threading
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ._calls import C, Floats, call, copy_of, doubles, floats, make, result, whole
from ._native import ffi, lib
from .randomness import Random


class Dirichlet:
    """A Dirichlet hyperprior: from its parameters, or flat over a number of categories."""

    def __init__(self, alpha: int | ArrayLike) -> None:
        if isinstance(alpha, int | np.integer):
            self._size, start = whole("categories", alpha), ffi.NULL
        else:
            self._size = np.size(alpha)
            start = doubles(floats(alpha, self._size))
        self._handle = make("ppl_dirichlet", lib.ppl_dirichlet_new, self._size, start)
        self._lock = threading.Lock()

    def __len__(self) -> int:
        return self._size

    def __repr__(self) -> str:
        return f"Dirichlet({np.array2string(self.alpha, separator=', ')})"

    def __reduce__(self) -> tuple[Any, ...]:
        return Dirichlet, (self.alpha,)

    def _fill(self, function: C, *arguments: object) -> Floats:
        array = np.empty(self._size)
        function(self._handle, *arguments, doubles(array))
        return array

    def _number(self, function: C, argument: object) -> float:
        return float(result("double", function, self._handle, argument))

    def _change(self, function: C, *arguments: object) -> None:
        with self._lock:
            call(function, self._handle, *arguments)

    @property
    def alpha(self) -> Floats:
        """A copy of the parameters."""
        return copy_of(lib.ppl_dirichlet_alpha(self._handle), self._size)

    def observe(self, category: int) -> None:
        """Count one observation."""
        self._change(lib.ppl_dirichlet_observe, whole("category", category))

    def soften(self, divisor: float = 2.0) -> None:
        """Divide each parameter and round it up, so that the belief is open to change again."""
        self._change(lib.ppl_dirichlet_soften, divisor)

    def redistribute(self, category: int, share: float) -> None:
        """Move a share of what the other parameters hold above 1 to that of a category."""
        self._change(lib.ppl_dirichlet_redistribute, whole("category", category), share)

    def mean(self) -> Floats:
        """Return each category's probability of coming next."""
        return self._fill(lib.ppl_dirichlet_mean)

    def variance(self) -> Floats:
        """Return the variance of each category's probability."""
        return self._fill(lib.ppl_dirichlet_variance)

    def prediction(self) -> int:
        """Return the likeliest category."""
        return int(lib.ppl_dirichlet_prediction(self._handle))

    def weighted_probability(self) -> float:
        """Return the mean of ordered categories' probabilities, each weighted by its rank."""
        return float(lib.ppl_dirichlet_weighted_probability(self._handle))

    def scaled_variance(self, scale: float = 100.0) -> float:
        """Return 1 + scale x the sum of the variances, which falls towards 1 with experience."""
        return self._number(lib.ppl_dirichlet_scaled_variance, scale)

    def surprise_bits(self, category: int) -> float:
        """Return -log2 of a category's probability."""
        return self._number(lib.ppl_dirichlet_surprise_bits, whole("category", category))

    def density(self, p: ArrayLike) -> float:
        """Return the density at the probabilities p."""
        return self._number(lib.ppl_dirichlet_density, doubles(floats(p, self._size)))

    def log_density(self, p: ArrayLike) -> float:
        """Return the density's natural logarithm, which does not overflow."""
        return self._number(lib.ppl_dirichlet_log_density, doubles(floats(p, self._size)))

    def sample(self, random: Random) -> Floats:
        """Draw probabilities."""
        with random._lock:
            return self._fill(lib.ppl_dirichlet_sample, random._handle)

    def draw_by_variance(
        self,
        random: Random,
        values: ArrayLike,
        gain: float = 100.0,
        scale: float = 100.0,
        valid: ArrayLike | None = None,
    ) -> int:
        """Draw an item by the softmax of values, the more greedily the surer this belief is."""
        draw = lib.ppl_softmax_draw_by_variance
        return random._draw(draw, values, valid, self._handle, scale, gain)
