import pytest

from anova_verify.formats.cells import BLANK
from anova_verify.formats.plans import read_sheet
from anova_verify.formats.truth_tables import read_tables
from anova_verify.model.errors import InputError

TABLE = [0, 1, 0, 0, 1, 1, 1, 0]
SBOX = [[1, 0, 0, 1], [1, 0, 1, 0], [0, 0, 0, 0], [0, 0, 1, 0]]


@pytest.mark.parametrize(
    "text",
    [
        "x0,x1,x2,answer\n0,0,1,1\n1,1,0,0\n0,1,1,\n",
        "\ufeffRun 3\r\n\r\nAnswer (0/1);X2;X1;X0\r\nTRUE;1;0;0\r\n;;;\r\nFALSE;0;1;1\r\n;1;1;0",
        'id,x0,x1,x2,answer,note\n1,0,0,1,1.0,"a, b"\n2,1,1,0, 0 ,\n3,0,1,1\n',
        "x0\tx1\tx2\tlit\n0\t0\t1\t1\n1\t1\t0\t0\n0\t1\t1\t\n",
        "result,a,b,c\n1,0,0,1\n0,1,1,0\n,0,1,1\n",
        "a,answer,b,c\n0,1,0,1\n1,0,1,0\n0,,1,1\n",
        "answer,point\n1,001\n0,110\n,011\n",
        "point,answer\n001,1\n110,0\n011,\n",
        "0011\n1100\n011\n",
        "0 0 1 1\n1 1 0 0\n0 1 1\n",
    ],
)
def test_sheets(write, text):
    sheet = read_sheet(write(text), 3)
    assert sheet.points.tolist() == [[0, 0, 1], [1, 1, 0], [0, 1, 1]]
    assert sheet.answers.tolist() == [1, 0, BLANK]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x0,x1,x2,answer\n0,0,1,-1\n", "line 2: the answer must be 0 or 1, not '-1'"),
        ("x0,x1,x2,answer\n0,0,1,#REF!\n", "line 2: the answer"),
        ("x0,x1,x2,answer,answer\n0,0,1,1,0\n", "exactly one column"),
        ("x0,x1,x2\n0,0,1\n", "exactly one column"),
        ("x0,x1,x2,x3,answer\n0,0,1,1,0\n", "x0 to x2"),
        ("x,y,z,g\n0,0,1,1\n", "give --answer"),
        ("point,answer\n1,1\n", "line 2: the row has 1 bits beside the answer, but d is 3"),
    ],
)
def test_a_bad_sheet_is_refused(write, text, message):
    with pytest.raises(InputError, match=message):
        read_sheet(write(text), 3)


@pytest.mark.parametrize(
    ("text", "name", "options", "outputs"),
    [
        ("01001110", "f", {}, [TABLE]),
        ("My function\r\n0\r\n1\r\n0\r\n0\r\n1\r\n1\r\n1\r\n0\r\n", "f", {}, [TABLE]),
        ("f = [0, 1, 0, 0, True, 1.0, 1, 0]", "f", {}, [TABLE]),
        ("0x72\n", "f", {}, [TABLE]),
        ("0x01", "f", {}, [[1, 0, 0, 0, 0, 0, 0, 0]]),
        ("0x72\n0X72\n0x72", "f", {}, [TABLE] * 3),
        ("01110010\n01110010\n", "f.TRUTH", {}, [TABLE] * 2),
        ("01110010", "f", {"layout": "truth"}, [TABLE]),
        ("01001110\n01001110\n", "f", {"layout": "rows"}, [TABLE] * 2),
        ("0 1 0 0\n1 1 1 0\n", "f", {"layout": "values"}, [TABLE]),
        ("-1 1 -1 -1 +1 1 1 -1", "f", {"minus_one": 0}, [TABLE]),
        ("+ - + + - - - +", "f", {"minus_one": 1}, [TABLE]),
        ("x1,x0,f\n1,1,0\n0,0,0\n0,1,1\n1,0,0\n", "f", {}, [TABLE[:4]]),
        ("value;note\n3;ok\n0;\n1.0E+01;\n1;ok\n", "f", {}, SBOX),
        ("3 0\n10 1\n", "f", {}, SBOX),
        ("static const uint8_t S[4] = {\n  0x3, 0x0,  // half\n  0xA, 0x1\n};\n", "f", {}, SBOX),
        ("0x3\n0x0\n0xA\n0x1\n", "f", {"layout": "values"}, SBOX),
    ],
)
def test_truth_tables(write, text, name, options, outputs):
    assert read_tables(write(text, name), **options).boxes[0].tolist() == outputs


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1 -1 -1 1", "--minus-one"),
        ("1\n-1\n-1\n1", "--minus-one"),
        ("+1 +1", "--minus-one"),
        ("0 1 1", "power of two, not 3"),
        ("011010", "power of two, not 6"),
        ("6996", "give --hex"),
        ("0x123", "power of two, not 12"),
        ("0 0 0 1\n0 1 1 0\n", "--layout"),
        ("TRUE FALSE\nTRUE TRUE\n", "--layout"),
        ("0110\n1001\n", "--layout"),
        ("00 01 10 11", "--layout"),
        ("0x3\n0x0\n0xA\n0x1\n", "--layout"),
        ("0,3\n1,0\n2,2\n3,1\n", "counts the rows"),
        ("c a\n3 0\n1 2\n", "--hex, not 'c'"),
        ("0,,1,1,0", "a cell is empty"),
        ("0.5 1", "not '0.5'"),
        ("x0,f\n0,1\n0,1\n", "no answer for the point 1"),
        ("x0,x1,f\n0,1,1\n", "4 rows, not 1"),
        ("\n", "no values"),
    ],
)
def test_a_table_is_never_silently_misread(write, text, message):
    with pytest.raises(InputError, match=message):
        read_tables(write(text))
