"""Each kind of file that could be misread, through the commands and their flags."""

import io
from pathlib import Path

import numpy as np
import openpyxl
import pytest
import scipy.io
import scipy.sparse

from anova_verify.formats.matrices import read_matrix
from anova_verify.formats.source import Source

MATRIX = "null-weight --jobs 1"
LEARN = "learn -d 2 --degree 1"
TERMS = "min-queries --jobs 1 -d 4 --monomials"
EDGES = "min-queries --jobs 1 -d 4 --graph"
POINTS = "identifies --jobs 1 -d 2 --degree 1"
ROWS_FIRST = "2 3\n2 2\n2 2\n1 2 1\n1 2\n2 3\n1\n1 2\n2\n"
BANNER = "%%MatrixMarket matrix array integer "
BY_ROWS = '{"0": {"0": 1, "1": 1, "2": 0}, "1": {"0": 0, "1": 1, "2": 1}}'
INDEXED = "0 1 2 3\n0 1 1 2\n"

# The command, the file, and what it says on either stream. The answers of `learn` are x0.
READ = [
    (MATRIX, "H = [110; 011]", "2 x 3"),
    (MATRIX, "H = [1 1 ...\n 0;\n0 1 1];", "2 x 3"),
    (MATRIX, "Matrix(GF(2), [[1,1,0],[0,1,1]])", "2 x 3"),
    (MATRIX, "[ [ Z(2)^0, Z(2)^0, 0*Z(2) ],\n  [ 0*Z(2), Z(2)^0, Z(2)^0 ] ]", "GF(2) is 3"),
    (MATRIX, " 1 1 .\n . 1 1\n", "GF(2) is 3"),
    (MATRIX, "     [,1] [,2] [,3]\n[1,]    1    1    0\n[2,]    0    1    1\n", "2 x 3"),
    (MATRIX, '"V1" "V2" "V3"\n"1" 1 1 0\n"2" 0 1 1\n', "2 x 3"),
    (MATRIX, "My checks,,\n1,1,0\n0,1,1\n", "2 x 3 matrix; line 1 is a title"),
    (MATRIX, "row1: 110\nrow2: 011\n", "2 x 3"),
    (MATRIX, "| a | b | c |\n|---|---|---|\n| 1 | 1 | 0 |\n| 0 | 1 | 1 |\n", "2 x 3"),
    (MATRIX + " --transpose", "# H, transposed\n10\n11\n01", "GF(2) is 3"),
    (MATRIX, '{"transposed": false, "H": [[1, 1]]}', "1 x 2"),
    (MATRIX, "# HZ = [B^T | A^T]\n110\n011", "2 x 3"),
    (MATRIX, "a,b,c\n1,1,0\n0,1,1\na,b,c\n1,0,0\n1,1,1", "4 x 3"),
    (MATRIX, "index,0,1,2\n0,1,1,0\n1,0,1,1", "2 x 3"),
    (MATRIX, ",Unnamed: 0,0,1,2\n0,0,1,1,0\n1,1,0,1,1", "2 x 3"),
    (MATRIX, "no,0,1\nyes,1,0", "2 x 3"),
    (MATRIX, "2 1 3\n0 1\n", "3 x 6"),
    (MATRIX + " --transpose", "10\n11\n01\n", "GF(2) is 3"),
    (MATRIX + " --transpose", ROWS_FIRST, "GF(2) is 3"),
    (MATRIX + " --no-transpose", ROWS_FIRST, "3 x 2"),
    (MATRIX + " --generator", "[3, 2, 2] Linear Code over GF(2)\n[1 1 0]\n[0 1 1]", "GF(2) is 2"),
    (MATRIX + " --no-generator", "Generator matrix:\n110\n011", "GF(2) is 3"),
    (MATRIX + " --transpose", BY_ROWS, "GF(2) is 3"),
    (MATRIX + " --no-transpose", BY_ROWS, "3 x 2"),
    (MATRIX, '{"0": {"0": 1, "1": 1}, "1": {"0": 1, "1": 1}}', "2 x 2"),
    (MATRIX, '{"0": {"0": 1, "1": 1, "2": 0}}', "3 x 1"),
    (MATRIX, '[{"0": 1, "1": 1}]', "1 x 2"),
    (MATRIX, '{"columns": [0, 1], "index": [0], "data": [[1, 1]]}', "1 x 2"),
    (MATRIX, '{"n": 3, "field": "GF(2)", "H": [[1, 1, 0]]}', "ignored: keys 'n', 'field'"),
    (MATRIX, "generator_polynomial = [1, 1, 0, 1]", "1 x 4"),
    (MATRIX, "E,F,G\n1,1,0\n0,1,1\n", "2 x 3"),
    (EDGES, '[{"0": 2, "1": 3}]', "1 edge;"),
    (LEARN, '{"x0":0,"x1":0,"y":0}\n{"x1":0,"x0":1,"y":1}\n{"x0":0,"x1":1,"y":0}', "x0\n  the"),
    (LEARN, "Target;a;b\nno;0;0\nYES;1;0\nno;0;1\n", "x0\n  the only"),
    (LEARN, "# answer x1 x0\n0 0 0\n1 0 1\n0 1 0\n", "x0\n  the only"),
    (LEARN, "# my own data\n0 0 0\n1 0 1\n0 1 0\n", "x0\n  the only"),
    (LEARN, "No,X1,X2,y\n1,0,0,0\n#2,1,0,1\n3,0,1,0\n", "x0\n  the only"),
    (LEARN, "id,x0,x1,y,\n1,0,0,0,\n#2,1,0,1,\n3,0,1,0,\n", "x0\n  the only"),
    (LEARN + " --answer 1", "0,0,0\n1,1,0\n0,0,1\n", "x0\n  the only"),
    (LEARN + " --answer LIT", "lit,a,b\n0,0,0\n1,1,0\n0,0,1\n", "x0\n  the only"),
    (LEARN + " --transpose", "answer,0,1,0\nx1,0,0,1\nx0,0,1,0\n", "x0\n  the only"),
    (POINTS + " --transpose", ",P 1,P 2,P 3\nS 1,0,1,0\nS 2,0,0,1\n", "proved"),
    (TERMS, "[x0*x1, x2]", "2 listed monomials"),
    (TERMS, "  My sets\n0 1 2\n1 2 3\n", "line 1 is a title"),
    (TERMS.replace("-d", "--first-variable 1 -d"), "1 4\n2\n", "2 listed monomials"),
    (EDGES, "0,1\n1,2\n", "2 edges; line 1 is data"),
    (EDGES.replace("-d", "--header -d"), "0,1\n1,2\n", "1 edge; line 1 is the header"),
    ("anf", '"","x"\n"1",0\n"2",1\n"3",1\n"4",2\n', "x0*x1\n"),
    ("anf --header", INDEXED, "2 outputs, of 2 variables"),
    ("anf --no-header --layout values", INDEXED, "of 3 variables"),
    ("anf", "[3, 0, 1, 2]\n[1, 0, 3, 2]\n", "box 1, output 1: degree 1"),
    ("anf --layout boxes", "3 0 1 2\n1 0 3 2\n", "in 2 boxes, of 2 variables"),
    ("anf", "C 5 6 B 9 0 A D\n3 E F 8 4 7 1 2\n", "x1*x2 + x0 + x2 + x3\n"),
    ("anf --hex", "eeee", "x0*x1 + x0 + x1\n"),
    ("anf", "a,b,sum,carry\n1,1,0,1\n0,0,0,0\n0,1,1,0\n1,0,1,0\n", "x0 + x1\noutput 1: degree 2"),
    ("anf", ".i 2\n.o 2\n1- 10\n11 11\n.e\n", "x0\noutput 1: degree 2"),
    ("anf", ".i 2\n.o 1\n.type esop\n1- 1\n-1 1\n", "  x0 + x1\n"),
]
REFUSED = [
    (MATRIX, ROWS_FIRST, "--no-transpose"),
    (MATRIX, "# H^T\n10\n11\n01", "--no-transpose"),
    (MATRIX, '{"transposed": true, "H": [[1], [1]]}', "--no-transpose"),
    (MATRIX, "Generator matrix:\n110\n011", "--no-generator"),
    (MATRIX, "G = [1 1 0; 0 1 1]", "--no-generator"),
    (MATRIX, "gen = [1 1 0; 0 1 1]", "--no-generator"),
    (MATRIX, "G1 = [1 1 0; 0 1 1]", "--no-generator"),
    (MATRIX, "generator = [1 1 0; 0 1 1]", "--no-generator"),
    (MATRIX, "G:\n110\n011", "--no-generator"),
    (MATRIX, "# G\n110\n011", "--no-generator"),
    (MATRIX, '{"G": [[1, 1, 0]]}', "--no-generator"),
    (MATRIX, '{"n": 3, "generator_matrix": [[1, 1, 0]]}', "--no-generator"),
    (MATRIX, '{"field": 3, "H": [[1, 1, 0]]}', "GF(3)"),
    (MATRIX, '{"field": "GF(4)", "H": [[1, 1, 0]]}', "GF(4)"),
    (MATRIX, BY_ROWS, "2 x 3 if the outer keys are its rows"),
    (MATRIX, "H = [1 1 0\n0 1 1]", "one row or several"),
    (MATRIX, "110, 011", "one row or several"),
    (MATRIX, "H = [1 1 0; 0 1 1]'", "outside the brackets"),
    (MATRIX, "H = transpose([[1, 1, 0], [0, 1, 1]])", "line 1"),
    (MATRIX, "H = [1 1; 0 1]\nK = [1 0; 0 1]", "several tables"),
    (MATRIX, "[[1, 0],\n[0, 1]", "line 1: a bracket is never closed"),
    (MATRIX, str(np.ones((40, 40), int)), "leaves entries out"),
    (MATRIX, "Matrix(GF(3), [[1, 1], [0, 1]])", "line 1"),
    (MATRIX, BANNER + "general\n% Field: GF(3)\n1 1\n1\n", "GF(3)"),
    (MATRIX, BANNER + "symmetric\n2 2\n1\n0\n", "3 entries are announced"),
    (MATRIX, BANNER + "general\n0 2\n", "no rows"),
    (MATRIX, "%%MatrixMarket matrix coordinate pattern general\n9 9999999 0\n", "limit"),
    (MATRIX, "XZZXI\nIXZZX", "as bits"),
    (LEARN, "point,answer\n0,0\n10,1\n", "leading zeros"),
    (LEARN, "lit,a,b\n0,0,0\n", "give --answer"),
    (LEARN, "# target a b\n0 0 0\n", "--no-header"),
    (LEARN + " --answer z", "lit,a,b\n0,0,0\n", "lit, a, b"),
    (LEARN + " --monomials terms", "x1,x2,y\n0,0,0\n", "--first-variable"),
    (POINTS, "010\n001\n", "give --transpose"),
    (TERMS, "x0*xl\nx1\n", "line 1"),
    (TERMS, "xO\nx1\n", "line 1"),
    (TERMS, "[x0, x1]", "one set or several"),
    (TERMS, "1 4\n", "give --first-variable 1"),
    ("anf", INDEXED, "--no-header"),
    ("anf", "3 0 1 2\n1 0 3 2\n", "boxes"),
    ("anf", "x,\n3,1\n0,2\n1,3\n2,4\n", "counts the rows"),
    ("anf --hex", "C56B90AD3EF84712", "digits of an S-box"),
    ("anf", "12 5 6 1b", "--hex"),
    ("anf", ".i 2\n.o 1\n01 -\n", "line 3"),
    ("anf", ".i 2\n.o 1\n.p 2\n01 1\n", "2 cubes are announced"),
]


@pytest.mark.parametrize(
    ("code", "command", "text", "words"), [(0, *c) for c in READ] + [(2, *c) for c in REFUSED]
)
def test_a_file_is_read_right_or_refused(cli, code, command, text, words):
    Path("terms").write_text("x1\n")
    for variant in text, "\ufeffData from my old notebook\r\n\r\n" + text.replace("\n", "\r\n"):
        Path("file").write_text(variant)
        outcome = cli(*command.split(), "file")
        assert outcome.code == code, outcome.err
        assert words in outcome.err + outcome.out or (variant != text and "line" in words)


def test_standard_input_is_read_once_for_a_whole_table(cli, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"x0*x1\nx2\n")))
    outcome = cli("min-queries", "-d", "3..4", "--monomials", "-", "--json", "--jobs", 1)
    assert [answer["upper"] for answer in outcome.json] == [2, 2]
    assert outcome.err.count("read standard input: 2 sets") == 1


def test_a_sparse_file_stays_sparse(tmp_path):
    matrix = scipy.sparse.coo_array(([1, 1], ([0, 99_999], [5, 7])), (10**5, 10**6))
    scipy.io.mmwrite(tmp_path / "a.mtx", matrix)
    scipy.sparse.save_npz(tmp_path / "b.npz", matrix)
    for path in tmp_path.iterdir():
        assert (read_matrix(Source(path)) != matrix).nnz == 0


def test_a_file_with_several_tables_is_refused(cli):
    np.savez("two.npz", H=np.eye(2), K=np.eye(2))
    book = openpyxl.Workbook()
    for sheet in book.active, book.create_sheet("other"):
        sheet.append([1, 0])
    book.save("two.xlsx")
    Path("cut.npz").write_bytes(Path("two.npz").read_bytes()[:99])
    for name, words in ("two.npz", "H, K"), ("two.xlsx", "other"), ("cut.npz", "no valid"):
        outcome = cli("null-weight", name)
        assert outcome.code == 2 and words in outcome.err


def test_an_index_does_not_make_a_header_hexadecimal(cli):
    Path("file").write_text(",A,B,out\n0,0,0,0\n1,1,0,1\n2,0,1,1\n3,1,1,0\n")
    assert "  x0 + x1\n" in cli("anf", "file").out


def test_a_file_of_another_kind_is_named(cli):
    Path("a.dem").write_text("error(0.1) D0 L0\n")
    assert "null-weight" in cli("css-distance", "a.dem", "a.dem").err
    assert "plan.csv" in cli("plan", "-d", 2, "--out", "plan.xlsx").err
