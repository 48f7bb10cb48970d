import numpy as np
import pytest
import scipy.io
import scipy.sparse

import anova_verify as av
from anova_verify.formats.matrices import read_matrix
from anova_verify.formats.source import Source
from anova_verify.model.errors import InputError

MATRIX = [[1, 1, 0, 0], [0, 1, 1, 0], [0, 1, 0, 1]]
ALIST = "4 3\n3 2\n1 3 1 1\n2 2 2\n1\n1 2 3\n2\n3\n1 2\n2 3\n2 4\n"
PADDED = "4 3\n3 2\n1 3 1 1 \n2 2 2\n1\t0\t0\n1\t2\t3\n2\t0\t0\n3\t0\t0\n1 2\n2 3\n2 4"
BANNER = "%%MatrixMarket matrix coordinate integer general\n"
ENTRIES = "3 4 6\n1 1 1\n1 2 1\n2 2 1\n2 3 1\n3 2 1\n3 4 1\n"


def dense(source):
    matrix = read_matrix(source)
    return matrix.toarray() if scipy.sparse.issparse(matrix) else matrix


@pytest.mark.parametrize(
    "text",
    [
        "1100\n0110\n0101",
        "\ufeff1100\r\n\r\n0110\r\n0101\r\n",
        "1100\r0110\r\f\r0101\r",
        "1 1 0 0\n0  1 1 0 \n 0 1 0 1\n",
        "Checks of 2024-01-01\nc1;c2;c3;c4\n1;1;0;0\n;;;\n0;1;1;0\n0;1;0;1\n",
        ",1,1,0,0,\n,0,1,1,0,\n,0,1,0,1,\n",
        '"1","1","0","0"\n"0","1","1","0"\n"0","1","0","1"\n',
        "# H\n1\t1\t0\t0 # first\n0\t1\t1\t0\n0\t1\t0\t1\n",
        "TRUE, True, false, FALSE\n0.0, 1.0, 1.000e+00, 0\n0, 1, 0, 1\n",
        "H = [[1, 1, 0, 0], [0, 1, 1, 0],\n     [0, 1, 0, 1]]\n",
        "H = [\n  [1, 1, 0, 0],\n  [0, 1, 1, 0],\n  [0, 1, 0, 1],\n]\n",
        "[1 1 0 0;\n0 1 1 0;\n0 1 0 1];\n",
        "[[1. 1. 0. 0.]\n [0. 1. 1. 0.]\n [0. 1. 0. 1.]]\n",
        "11 00\n01 10\n01 01\n",
        ALIST,
        PADDED,
        BANNER + ENTRIES,
        BANNER + "%\n% a [4, 3] code\n\n" + ENTRIES + "\n",
        "\ufeff" + (BANNER.upper() + ENTRIES).replace("\n", "\r\n"),
    ],
)
def test_every_spelling_gives_the_same_matrix(write, text):
    matrix = dense(write(text))
    assert matrix.dtype == np.uint8
    assert matrix.tolist() == MATRIX


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1 1 0\n0 2 1\n", "line 2: column 2 must be 0 or 1, not '2'"),
        ("110\n012\n", "line 2: digit 3 of '012' must be 0 or 1, not '2'"),
        ("-1,1,0\n0,1,1\n", "line 1: column 1 must be 0 or 1, not '-1'"),
        ("1 10 0\n", "column 2 must be 0 or 1, not '10'"),
        ("O110\n0110\n", "line 1"),
        ("I0I\n011\n", "line 1"),
        ("nan 1\n0 1\n", "line 1"),
        ("#N/A,1\n0,1\n", "line 1"),
        ("r1 = 0110\n0101\n", "line 1"),
        ("1,,1\n1,1,\n", "line 1: column 2 must be 0 or 1, not empty"),
        ("1,,\n,1,\n,,1\n", "line 2"),
        ("110\n\n01\n", "line 3: the row has 2 bits, but line 1 has 3"),
        ("", "no rows"),
        ('"110\n011\n', "never closed"),
        (ALIST[:-4], "no complete alist"),
        (ALIST.replace("2 4\n", "1 4\n"), "row 3 and of column 1 disagree"),
        (ALIST.replace("2 4\n", "2 5\n"), "line 11: position 5"),
        (BANNER + "2 2 1\n2 1 2\n", "row 2, column 1 .* not 2"),
        (BANNER + "2 2 1\n2 1 -1\n", "row 2, column 1 .* not -1"),
        (BANNER + "2 2 1\n2 1 1.5\n", "not 1.5"),
        (BANNER + "2 2 2\n2 1 1\n2 1 1\n", "not 2"),
        (BANNER + "2 2 2\n2 1 1\n", "2 entries are announced, and 1 follow"),
        (BANNER + "%\n2 2 1\n3 1 1\n", "Line 4"),
        (BANNER, "no valid Matrix Market"),
    ],
)
def test_a_bad_matrix_is_refused_with_its_place(write, text, message):
    with pytest.raises(InputError, match=message):
        read_matrix(write(text))


@pytest.mark.parametrize("shape", [(1, 1), (1, 70), (5, 2), (9, 9)])
def test_files_that_numpy_and_scipy_write(tmp_path, shape):
    matrix = np.random.default_rng(1).integers(0, 2, shape)
    if shape == (9, 9):
        matrix |= matrix.T
    np.save(tmp_path / "a.npy", matrix.astype(bool))
    np.save(tmp_path / "b.npy", np.asfortranarray(matrix, float))
    np.savetxt(tmp_path / "c.txt", matrix, header="saved")
    scipy.io.mmwrite(tmp_path / "d.mtx", matrix)
    scipy.io.mmwrite(tmp_path / "e.mtx", scipy.sparse.coo_array(matrix), field="pattern")
    for path in tmp_path.iterdir():
        assert dense(Source(path)).tolist() == matrix.tolist(), path.name


def test_files_that_are_no_matrices(tmp_path):
    np.save(tmp_path / "cube.npy", np.zeros((2, 2, 2)))
    np.save(tmp_path / "objects.npy", np.array([[{}]]))
    np.save(tmp_path / "two.npy", np.array([[0, 2]]))
    (tmp_path / "empty.npy").touch()
    (tmp_path / "picture.txt").write_bytes(b"GIF89a\x01\0\x01\0")
    for path in [*tmp_path.iterdir(), tmp_path, tmp_path / "absent", tmp_path / "absent.npy"]:
        with pytest.raises(InputError, match=path.name):
            read_matrix(Source(path))


def test_the_library_reads_a_path_as_the_command_does(tmp_path):
    path = tmp_path / "code.txt"
    path.write_text("Generator matrix\n1100\n0110\n0101\n")
    with pytest.raises(InputError, match="generator"):
        av.read_matrix(path)
    assert av.read_matrix(str(path), generator=True).tolist() == MATRIX
    path.write_text(ALIST)
    assert av.null_weight(av.read_matrix(path)).upper == 4
    assert av.read_matrix(path, transpose=True).shape == (4, 3)
