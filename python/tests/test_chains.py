from fractions import Fraction
from pathlib import Path

import networkx
import numpy
import pytest
import scipy.sparse

import foregone

# The means to state 2 solve m0 = 3 + m1 and m1 = 5 + m0 / 2.
ROWS = [[2 / 3, 1 / 3, 0], [0.1, 0.8, 0.1], [0, 0, 1]]
MEAN = 16


@pytest.mark.parametrize(
    "form",
    [
        list,
        numpy.array,
        scipy.sparse.csr_array,
        scipy.sparse.coo_matrix,
        lambda rows: [[Fraction(it).limit_denominator(10) for it in row] for row in rows],
        lambda rows: {at: dict(enumerate(row)) for at, row in enumerate(rows)},
        lambda rows: networkx.from_numpy_array(numpy.array(rows), create_using=networkx.DiGraph),
    ],
)
def test_every_form_of_a_chain_gives_the_exact_mean(form):
    assert foregone.chain(form(ROWS), start=0, to=2).mean == MEAN


def test_narrow_floats_mean_their_decimals():
    rows = numpy.array([[0.9, 0.1], [0, 1]], dtype="float32")
    assert foregone.chain(rows, start=0, to=1).mean == 10


def test_rows_that_miss_1_can_be_normalized():
    assert foregone.chain([[0.333] * 3] * 3, start=0, to=1, normalize=True).mean == 3


def test_a_walk_on_a_graph_returns_in_twice_the_edges_over_the_degree():
    grid = networkx.grid_2d_graph(4, 4)
    assert foregone.chain(grid, start=(0, 1)).mean == 2 * 24 // 3


def test_a_file_and_named_states_agree():
    Path("chain.csv").write_text(",a,b\na,1/2,1/2\nb,1,0\n")
    for chain in [foregone.Chain("chain.csv"), foregone.Chain([[0.5, 0.5], [1, 0]], states="ab")]:
        shares = {it.state: it.share for it in chain.stationary().states}
        assert shares == {"a": Fraction(2, 3), "b": Fraction(1, 3)}


@pytest.mark.parametrize(
    "data",
    [
        [],
        7,
        [[0.5, 0.5]],
        [[0.5, 0.2], [0, 1]],
        [[2, -1], [0, 1]],
        [[0, 0], [0, 1]],
        [[float("nan"), 1], [0, 1]],
        [[None, 1], [0, 1]],
        numpy.ones((2, 3)),
        {"a": 1},
    ],
)
def test_what_is_not_a_chain_is_refused(data):
    with pytest.raises(foregone.InputError, match="help:"):
        foregone.chain(data, start=0)
