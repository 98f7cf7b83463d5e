"""A ppl_arrays' sparse rows as NumPy and SciPy hold them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._calls import C, copy_of

MOST_DENSE = 2**28  # 2 GiB


def _rows(arrays: C, field: str) -> tuple[NDArray[Any], NDArray[Any], NDArray[Any]]:
    first = copy_of(arrays.first, arrays.actions * arrays.states + 1).astype(np.int64)
    entries = int(first[-1])
    values = copy_of(getattr(arrays, field), entries)
    return values.astype(int if field == "counts" else float), copy_of(arrays.next, entries), first


def by_action(arrays: C, field: str) -> NDArray[Any]:
    return copy_of(getattr(arrays, field), arrays.actions, arrays.states)


def dense(arrays: C, field: str) -> NDArray[Any]:
    actions, states = arrays.actions, arrays.states
    if actions * states * states > MOST_DENSE:
        raise ValueError(f"{states} states are too many for one array: pass sparse=True")
    values, columns, first = _rows(arrays, field)
    table = np.zeros((actions, states, states), values.dtype)
    if field == "probabilities":
        table[...] = by_action(arrays, "other")[..., np.newaxis]
    rows = np.repeat(np.arange(actions * states), np.diff(first))
    table.reshape(-1)[rows * states + columns] = values
    return table


def sparse(arrays: C, field: str) -> list[Any]:
    # It takes longer to import than all the rest.
    from scipy.sparse import csr_array

    states = arrays.states
    whole = csr_array(_rows(arrays, field), shape=(arrays.actions * states, states))
    whole.eliminate_zeros()
    whole.sort_indices()
    return [whole[action * states : (action + 1) * states] for action in range(arrays.actions)]
