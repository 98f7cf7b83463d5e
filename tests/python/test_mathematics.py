import pickle

import libppl
import numpy as np
import pytest
from pytest import approx


def test_information_matches_its_formulas():
    assert libppl.pig_bits([1, 1]) == approx(2 / 3 * np.log2(4 / 3) + 1 / 3 * np.log2(2 / 3))
    assert libppl.gain_bits([1, 1], 0) == approx(libppl.pig_bits([1, 1]))
    assert libppl.gain_bits([1, 1], 0, reverse=True) == approx(libppl.kl_bits([1, 1], [2, 1]))
    assert libppl.entropy_bits(np.ones(8, int)) == approx(3)
    assert libppl.kl_bits([1, 0], [0.25, 0.75]) == approx(2)
    assert libppl.kl_bits([1, 1], [1, 0]) == np.inf
    assert libppl.softmax([0, np.log(3)], 1) == approx([0.25, 0.75])
    assert libppl.softmax([9, 1, 1], 1e-300, valid=[False, True, True]) == approx([0, 0.5, 0.5])


def test_a_batch_goes_along_the_last_axis_whatever_its_layout():
    table = np.random.default_rng(1).random((5, 3, 4)).T[::2]
    each = table.reshape(-1, 5)
    assert libppl.pig_bits(table).ravel() == approx([libppl.pig_bits(row) for row in each])
    assert libppl.kl_bits(table, each[0]).ravel() == approx(
        [libppl.kl_bits(r, each[0]) for r in each]
    )
    assert libppl.softmax(table, 2)[1, 2] == approx(libppl.softmax(table[1, 2], 2))


@pytest.mark.parametrize(
    "bad",
    [
        lambda: libppl.pig_bits([]),
        lambda: libppl.pig_bits([1, -1]),
        lambda: libppl.pig_bits([[1, 1], [1, np.nan]]),
        lambda: libppl.kl_bits([1, 2], [1]),
        lambda: libppl.gain_bits([1, 1], -1),
        lambda: libppl.softmax([1, 2], 0),
        lambda: libppl.softmax([1, 2], valid=[0, 1]),
        lambda: libppl.Dirichlet(0),
        lambda: libppl.Dirichlet(3).observe(3),
        lambda: libppl.Dirichlet(3).density([0.5, 0.5]),
        lambda: libppl.QTable(2, 2)[2],
        lambda: libppl.QTable(2, 2).learn(0, 0, np.inf, 1),
        lambda: libppl.Random(-1),
    ],
)
def test_bad_numbers_are_refused(bad):
    with pytest.raises(ValueError):
        bad()


def test_a_dirichlet_counts_softens_and_pickles():
    belief = libppl.Dirichlet(3)
    for category in 2, 2, 2, 0:
        belief.observe(category)
    alpha = belief.alpha
    assert belief.mean() == approx([2 / 7, 1 / 7, 4 / 7]) and belief.prediction() == 2
    assert belief.variance() == approx(belief.mean() * (1 - belief.mean()) / 8)
    assert belief.scaled_variance(10) == approx(1 + 10 * belief.variance().sum())
    assert belief.surprise_bits(1) == approx(np.log2(7))
    assert belief.weighted_probability() == approx((2 + 2 + 12) / 7 / 9)
    assert belief.density([0.25, 0.25, 0.5]) == approx(120 * 0.25 * 0.5**3)
    assert belief.log_density([0.25, 0.25, 0.5]) == approx(np.log(3.75))
    random = libppl.Random(2)
    draws = [belief.sample(random) for _ in range(2000)]
    assert np.mean(draws, axis=0) == approx(belief.mean(), abs=0.02)
    assert belief.draw_by_variance(random, [0, 9, 99], valid=[True, True, False]) == 1
    belief.soften(2)
    belief.redistribute(1, 1)
    assert list(pickle.loads(pickle.dumps(belief)).alpha) == [1, 2, 1]
    assert list(alpha) == [2, 1, 4]


def test_a_q_table_learns_grows_and_pickles():
    table = libppl.QTable(2, 3, initial=0.5)
    table[1, 2] = 2
    table.learn(0, 1, 1.0, 1, rate=0.5, discount=0.5)
    assert table[0, 1] == 1.25
    parts = table.update(0, 0, 1, utility=1, gain_nats=1, weights=(0.25, 0.5, 2))
    assert parts == {"utility": 0.25, "future": 1, "epistemic": 2}
    copy = pickle.loads(pickle.dumps(table))
    copy.grow(3)
    assert copy.values().tolist() == [[3.25, 1.25, 0.5], [0.5, 0.5, 2], [0.5] * 3]
    assert table.draw(libppl.Random(), 0, 0.01, valid=[False, True, True]) == 1


def test_a_stream_goes_on_alike_from_a_pickle():
    random = libppl.Random(7)
    random.uniform()
    copy = pickle.loads(pickle.dumps(random))
    assert [copy.below(1000) for _ in range(5)] == [random.below(1000) for _ in range(5)]
    assert np.mean([random.softmax([0, np.log(3)]) for _ in range(4000)]) == approx(0.75, abs=0.03)
