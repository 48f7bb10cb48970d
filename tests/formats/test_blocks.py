"""A gap between rows: two matrices are refused, and one reads as the clean file does."""

import numpy as np
import pytest

from anova_verify.formats.matrices import read_matrix
from anova_verify.formats.truth_tables import read_tables
from anova_verify.model.errors import InputError

HAMMING = ["1010101", "0110011", "0001111"]
CODEWORDS = ["1110000", "1001100", "0101010", "1101001"]
SHOR_X = ["111111000", "000111111"]
SHOR_Z = ["110000000", "011000000", "000110000", "000011000", "000000110", "000000011"]
GAPS = "\n\n", "\n \n\n", "\n,,,\n", "\n-----\n", "\n# see the notes\n"


def bits(rows):
    return [list(map(int, row)) for row in rows]


@pytest.mark.parametrize(
    ("upper", "lower", "cause"),
    [
        (SHOR_X, SHOR_Z, "orthogonal"),
        (CODEWORDS, HAMMING, "orthogonal"),
        (HAMMING, HAMMING, "the same rows"),
        (["10110", "01011"], ["10111", "01101"], "systematic"),
        (["11010", "01101"], ["11110", "10101"], "systematic"),
    ],
)
def test_two_matrices_are_refused_at_their_gap(write, upper, lower, cause):
    for gap in GAPS:
        for form in "{}", "[{}]":
            text = gap.join("\n".join(map(form.format, rows)) for rows in (upper, lower))
            with pytest.raises(InputError, match=f"line {len(upper) + 1}: .*{cause}.*remove"):
                read_matrix(write(text))
    with pytest.raises(InputError, match=cause):
        read_matrix(write("\n\n".join(upper) + "\n\n\n\n" + "\n\n".join(lower)))
    assert read_matrix(write("\n".join(upper + lower))).tolist() == bits(upper + lower)


@pytest.mark.parametrize(
    "rows",
    [
        HAMMING,
        CODEWORDS,
        SHOR_Z,
        ["11111111", "01010101", "00110011", "00001111"],
        ["11111", "11000", "01100", "00110"],
        ["101010", "010101", "100101", "011010"],
        *(map("".join, np.random.default_rng(s).choice(["0", "1"], (8, 16))) for s in range(4)),
    ],
)
def test_a_gap_anywhere_in_one_matrix_changes_nothing(write, capsys, rows):
    rows = list(rows)
    for place in range(1, len(rows)):
        for gap in GAPS:
            text = "\n".join(rows[:place]) + gap + "\n".join(rows[place:])
            assert read_matrix(write(text)).tolist() == bits(rows)
            assert f"across the gap at line {place + 1}" in capsys.readouterr().err
    assert read_matrix(write("\n\n".join(rows))).tolist() == bits(rows)


def test_unknown_words_over_each_block_are_headings(write):
    upper, lower = "1100\n0110\n", "0111\n1001\n"
    with pytest.raises(InputError, match=r"line 1 and '# phase flips' on line 4"):
        read_matrix(write(f"# bit flips\n{upper}# phase flips\n{lower}"))
    for note in "# the next two are new", "# 0101", "# ----", "# rows 3 and 4":
        assert len(read_matrix(write(f"# bit flips\n{upper}{note}\n{lower}"))) == 4
    assert len(read_matrix(write("a,b,c\n1,1,0\n0,1,1\n# by Al\n1,0,0\n1,1,1"))) == 4
    assert len(read_matrix(write(f"# bit flips\n1111\n# checked twice\n{lower}"))) == 3


def test_two_boxes_with_a_gap_are_not_one(write):
    first = "3 7 0 5\n1 6 2 4\n"
    with pytest.raises(InputError, match=r"line 3: .* two S-boxes"):
        read_tables(write(first + "\n6 0 4 2\n7 1 5 3\n"))
    assert read_tables(write(first + "\n8 9 10 11\n12 13 14 15\n")).d == 4
