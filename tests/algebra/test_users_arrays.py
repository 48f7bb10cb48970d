import numpy as np
import pandas as pd
import pytest
import scipy.sparse

import anova_verify as av
from anova_verify.algebra.arrays import as_bits, as_matrix, cube


@pytest.mark.parametrize("names", [["x0", "x1", "x2"], ["X1", "X2", "X3"]])
def test_a_frames_column_names_count(names):
    f = av.Polynomial.parse("x0*x1 + x2")
    frame = pd.DataFrame(cube(3), columns=names).assign(answer=f(cube(3)), note="seen")
    assert av.fit(av.Family(3), frame.iloc[:, ::-1], frame["answer"]).polynomial == f


def test_other_names_count_from_the_left_and_a_missing_variable_is_refused():
    assert as_bits(pd.DataFrame({"b": [1], "a": [0]}), 2, "points").tolist() == [[1, 0]]
    with pytest.raises(av.InputError, match="each of x0 to x1"):
        as_bits(pd.DataFrame({"x0": [1], "x2": [0]}), 2, "points")


@pytest.mark.parametrize("kind", [list, iter, np.array, pd.Series, scipy.sparse.coo_array])
def test_one_dimension_is_one_row(kind):
    assert as_matrix(kind([1, 0, 1]), "H").tolist() == [[1, 0, 1]]
    assert as_matrix(np.array(["1", "0"]), "H").tolist() == [[1], [0]]


def test_an_array_over_another_field_is_refused():
    def over(order):
        field = type("Field", (np.ndarray,), {"characteristic": order, "order": order})
        return np.eye(2, dtype=np.uint8).view(field)

    assert as_matrix(over(2), "H").tolist() == [[1, 0], [0, 1]]
    for rows in over(3), over(3)[0], list(over(3)):
        with pytest.raises(av.InputError, match=r"not GF\(3\)"):
            as_matrix(rows, "H")


def test_a_matrix_keeps_every_column_of_a_frame():
    assert as_matrix(pd.DataFrame({"z0": [1], "x0": [0]}), "H").tolist() == [[1, 0]]
