"""Files that say more than their bits: several matrices, another field, decimal commas."""

import pytest

from anova_verify.formats.lists import read_graph, read_points, read_sets
from anova_verify.formats.matrices import read_matrix
from anova_verify.formats.plans import read_sheet
from anova_verify.formats.truth_tables import read_tables
from anova_verify.model.errors import InputError

MATRIX = [[1, 1, 0], [0, 1, 1], [1, 0, 1]]
ROWS = "110\n011\n101\n"


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("hx=[1,1,0]\nhz=[0,1,1]", "line 1 and 'hz' on line 2"),
        ("hx = np.array([1,1,0])\n\nhz = np.array([0,1,1])", "line 1 and 'hz' on line 3"),
        ("a := [1,1,0];\nb := [0,1,1];", "line 1 and 'b' on line 2"),
        ("int a[1][3] = {{1,1,0}};\nint b[1][3] = {{0,1,1}};", "line 1 and 'b' on line 2"),
        ("hx=[[1,1,0]]\nhz=[[0,1,1]]", "lines 1, 2"),
        ("hx=[1 1 0; 0 1 1]\nhz=[1 1 1]", "lines 1, 2"),
        ("[[1 1 0]\n [0 1 1]]\n[[1 1 1]]", "lines 1, 3"),
        ("[[1,1,0],[0,1,1]]\n[1,1,1]", "lines 1, 2"),
        ("[[[1,1,0]],\n[[0,1,1]]]", "lines 1, 2"),
        ("hx=[1 1 0]; hz=[0 1 1]", "line 1"),
        ("# HX\n110\n011\n# HZ\n111", "line 1 and '# HZ' on line 4"),
        ("# HX and HZ\n% H_X (1 x 3)\n110\n% H_Z (1 x 3)\n111", "line 2 and .* line 4"),
        ("# rows of hx\n110\n# rows of hz\n111", "line 1 and .* line 3"),
        ("# X checks\n[1 1 0]\n# Z checks\n[1 1 1]", "line 1 and .* line 3"),
        ("# H1\n110\n# H2\n111", "line 1 and .* line 3"),
        ("# A\n110\n# B\n111", "line 1 and .* line 3"),
        ("# steane\n110\n\n# --- shor ---\n111", "line 1 and .* line 4"),
        ("# Matrix 1\n110\n# Matrix 2\n111", "line 1 and .* line 3"),
        ("110\n# second code\n111", "line 1 and .* line 2"),
        ("HX\n110\nHZ\n111", "line 1 and .* line 3"),
        ("HX,,\n1,1,0\n,,\nHZ,,\n1,1,1", "line 1 and .* line 4"),
        ("110 # HX\n111 # HZ", "line 1 and .* line 2"),
        ("hx: 110\nhz: 111", "line 1 and .* line 2"),
        ("type,a,b,c\nX,1,1,0\nX,0,1,1\nZ,1,1,1", "line 2 and .* line 4"),
        (",a,b\n0,1,1\n1,0,1\n,a,b\n0,1,0", "line 2 and .* line 5"),
    ],
)
def test_several_matrices_are_refused(write, text, lines):
    with pytest.raises(InputError, match=f"{lines}.*ave each in a file of its own"):
        read_matrix(write(text))


@pytest.mark.parametrize(
    "text",
    [
        "110\n\n011\n\n\n101",
        "# H\n110\n# the next two are redundant\n011\n101",
        "# H\n110\n# rows 2 and 3 of H\n011\n101",
        "110\n# the rest of the matrix\n011\n101\n# end of H",
        "# row1\n110\n# row2\n011\n# row3\n101",
        "# HX\n110\n011\n# redundant\n101",
        "# HX\n110 # first\n011 # second\n101 # third",
        "H = [\n# HX\n[1,1,0],\n[0,1,1],\n# HZ\n[1,0,1]]",
        "H[0] = [1,1,0]\nH[1] = [0,1,1]\nH[2] = [1,0,1]",
        "array([1,1,0])\narray([0,1,1])\narray([1,0,1])",
        "H = np.array([[[1,1,0],[0,1,1],[1,0,1]]]) % 2",
        "x1,1,1,0\nx2,0,1,1\nx3,1,0,1",
        "# over GF(2), F_2, mod 2, q = 2\n" + ROWS,
        "# binary BCH code over GF(2^4)\n" + ROWS,
        "# Field 3: a subspace of F_2^7, GF(2)^n or 𝔽₂^3, from f_3\n" + ROWS,
        "# with roots in GF(16)\n" + ROWS,
        "# shifts mod 31, p = 0.01\n" + ROWS,
        "# over Z_12 x Z_6\n" + ROWS,
        "F_1,F_2,F_3\n1,1,0\n0,1,1\n1,0,1",
        "p,q,r\n1,1,0\n0,1,1\n1,0,1",
        '{"q": 2, "n": 3, "H": [[1,1,0],[0,1,1],[1,0,1]]}',
        "1,0;1,0;0,0\n0,0;1,0;1,0\n1,0;0,0;1,0",
        "a\tb\tc\n1,00\t1\t0,00\n0\t1\t1\n1,0E+00\t0\t1",
        '"1,0","1,0","0,0"\n"0,0","1,0","1,0"\n"1,0","0,0","1,0"',
        "1,1,0;\n0,1,1;\n1,0,1;",
    ],
)
def test_one_binary_matrix_is_read(write, text):
    assert read_matrix(write(text)).tolist() == MATRIX


@pytest.mark.parametrize(
    "remark",
    [
        *("GF(3)", "gf 4", "GF(2^2)", "GF(2**3)", "GF(2, 2)", "F_4", "F_{16}", "over F3", "𝔽₃"),
        *(r"\mathbb{F}_5", "mod 3", "(modulo 5)", "q = 3", "q=4", "over Z_4", "over Z/3Z"),
        *("F₁₆", "field size: 9", "ternary", "3-ary", "non-binary", "binary entries over GF(3)"),
    ],
)
def test_another_field_is_refused(write, remark):
    for text in (
        f"# Checks {remark}\n{ROWS}",
        f"My own checks {remark}\n{ROWS}",
        f"110 # {remark}\n011\n",
        f"{ROWS}% {remark}\n",
    ):
        with pytest.raises(InputError, match=r"line \d.* only GF\(2\)"):
            read_matrix(write(text))


@pytest.mark.parametrize(
    "text",
    [
        '{"q": 3, "H": [[1, 1, 0]]}',
        '{"H": [[1, 1, 0]], "modulus": "5"}',
        '{"H": [[1, 1, 0]], "meta": {"field_size": 4}}',
        '{"ring": "Z_4", "H": [[1, 1, 0]]}',
        '{"base_field": 3, "H": [[1, 1, 0]]}',
        '{"field": {"order": 3}, "H": [[1, 1, 0]]}',
        '{"name": "ternary Golay", "H": [[1, 1, 0]]}',
        "q = 3\nH = [[1, 1, 0]]",
        "H = np.array([[1, 1, 0]]) % 3",
    ],
)
def test_another_field_in_data_is_refused(write, text):
    with pytest.raises(InputError, match=r"only GF\(2\)"):
        read_matrix(write(text))


def test_points_over_another_field_are_refused(write):
    for read in read_points, read_sheet:
        for text in "# over GF(3)\n" + ROWS, '{"q": 3, "points": [[0, 1]]}':
            with pytest.raises(InputError, match=r"GF\(3\)"):
                read(write(text), 2)
    assert read_sheet(write("# is the weight 0 mod 3?\n" + ROWS), 2).answers.tolist() == [0, 1, 1]


def test_named_sets_and_boxes_stay_several(write):
    assert read_sets(write("A = {0, 1}\nB = {2}"), 3) == [(0, 1), (2,)]
    assert len(read_tables(write("S1 = [3, 0, 1, 2]\nS2 = [1, 0, 3, 2]")).boxes) == 2


def test_decimal_commas(write):
    sheet = "x0;answer\n0,0;1,0\n1,0;0,0\n"
    found = read_sheet(write(sheet), 1)
    assert (found.points.tolist(), found.answers.tolist()) == ([[0], [1]], [1, 0])
    assert read_tables(write(sheet)).boxes[0].tolist() == [[1, 0]]
    for text, words in [
        ("1,0;0,5\n0,0;1,0", "line 1: column 2 must be 0 or 1, not '0.5'"),
        ("1,0;0,0", "decimal commas"),
        ("1,0 0,0\n0,0 1,0", "decimal commas"),
    ]:
        with pytest.raises(InputError, match=words):
            read_matrix(write(text))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("id,hx,hz\n1,110,011\n2,101,111", "hx and hz are different"),
        ("HX,,,HZ,,\n1,1,0,0,1,1", "line 1: .* announces two"),
        ("# HX and HZ\n110\n\n111", "line 1: .* announces two"),
        ("a,b,syndrome\n1,1,0\n0,1,1", "syndrome is no part"),
        ('{"rows": 2, "cols": 3, "data": [1, 1, 0, 0, 1, 1]}', "the list is 1 x 6"),
        ("H(:,1) = [1 1 0];\nH(:,2) = [0 1 1];", "line 1: this sets a column"),
        ("H[:, 0] = [1, 1, 0]", "line 1: this sets a column"),
        ("GF([[1, 1, 0]], order=2^2)", "only GF"),
        ("# basis of the code\n110\n011", "--generator"),
    ],
)
def test_what_is_no_matrix_of_checks_is_refused(write, text, words):
    with pytest.raises(InputError, match=words):
        read_matrix(write(text))


def test_a_column_of_ids_is_no_column_of_the_matrix(write):
    assert read_matrix(write("id,a,b,c\n0,1,1,0\n1,0,1,1")).tolist() == MATRIX[:2]


def test_an_answer_before_a_run_of_bits(write):
    with pytest.raises(InputError, match="--answer"):
        read_sheet(write("0,01\n1,10"), 2)
    assert read_sheet(write("0,01\n1,10", answer="1"), 2).answers.tolist() == [0, 1]
    with pytest.raises(InputError):
        read_sheet(write("f(0,1) = 1\nf(1,1) = 0"), 2)


@pytest.mark.parametrize(
    "text", ["y=[1,1,0]\nx0=[0,1,1]\nx1=[0,0,1]", "y,1,1,0\nx0,0,1,1\nx1,0,0,1"]
)
def test_a_row_for_each_variable(write, text):
    with pytest.raises(InputError, match="--transpose"):
        read_sheet(write(text), 2)
    found = read_sheet(write(text, transpose=True), 2)
    assert (found.points.tolist(), found.answers.tolist()) == ([[0, 0], [1, 0], [1, 1]], [1, 1, 0])


@pytest.mark.parametrize("text", ["x1x0,y\n01,1", "x[1],x[0],y\n0,1,1"])
def test_variables_out_of_order(write, text):
    with pytest.raises(InputError, match="out of order"):
        read_sheet(write(text), 2)


def test_numbers_that_are_no_variables(write):
    assert read_sets(write("id,a,b\n0,1,2\n1,3,4"), 5) == [(1, 2), (3, 4)]
    assert read_sets(write("row,col\n0,1"), 5) == [(0, 1)]
    for text, words in ("a,b,weight\n0,1,3", "weight"), ("1. 0 2\n2. 3 4", "numbers of the lines"):
        with pytest.raises(InputError, match=words):
            read_sets(write(text), 5)
    counted = "3 1\n1 2\n"
    with pytest.raises(InputError, match="--header"):
        read_graph(write(counted, first_variable=1), 3)
    assert list(read_graph(write(counted, first_variable=1, header=True), 3).edges) == [(0, 1)]


def test_two_boxes_under_headings_are_not_one(write):
    with pytest.raises(InputError, match="line 1 and '# S2' on line 3"):
        read_tables(write("# S1\n9 4 1 2\n# S2\n1 2 7 0"))


def test_one_query(cli):
    assert "wrote 1 query to" in cli("plan", "-d", 2, "--degree", 0, "--out", "plan.csv").out
