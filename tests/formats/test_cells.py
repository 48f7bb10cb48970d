"""Bits that are taken in bulk read as they do cell by cell."""

import numpy as np
import pytest

from anova_verify.formats.answer_tables import read_table
from anova_verify.formats.cells import BLANK, split_plain_tail
from anova_verify.formats.plans import read_sheet
from anova_verify.formats.samples import read_samples
from anova_verify.model.errors import InputError

D = 99
ROWS = np.random.default_rng(0).integers(0, 2, (2500, D + 1))
NAMES = [*(f"x{i}" for i in range(D)), "answer"]
CELLS = ROWS.astype(str).tolist()


def lines(separator=","):
    return [separator.join(row) for row in [NAMES, *CELLS]]


@pytest.mark.parametrize(
    ("separator", "newline", "end"), [(",", "\n", ""), (";", "\r\n", "\r\n"), (" ", "\n", "\n\n")]
)
def test_a_long_plain_sheet(write, separator, newline, end):
    source = write(newline.join(lines(separator)) + end)
    assert len(split_plain_tail(source.text)[1]) > 1900
    sheet = read_sheet(source, D)
    assert np.array_equal(np.column_stack([sheet.points, sheet.answers]), ROWS)
    assert sheet.lines.tolist() == list(range(2, 2502))


@pytest.mark.parametrize("line", [3, 502, 1900, 2501])
def test_a_flaw_anywhere_is_seen(write, line):
    def with_line(change):
        text = lines()
        text[line - 1] = change(text[line - 1])
        return write("\n".join(text))

    for bad in "2", "①":
        with pytest.raises(InputError, match=f"line {line}: x0 must be 0 or 1"):
            read_sheet(with_line(lambda text, bad=bad: bad + text[1:]), D)
    blank = read_sheet(with_line(lambda text: text[:-1] + " "), D)
    assert blank.lines[blank.answers == BLANK].tolist() == [line]
    assert line not in read_sheet(with_line(lambda text: "# " + text[2:]), D).lines


@pytest.mark.parametrize("label", ["{}", '"{}"', "run {}", '"a,{}"'])
def test_labels_before_the_bits(write, label):
    header, *rows = lines()[:200]
    text = "\n".join([f",{header}", *(f"{label.format(i)},{row}" for i, row in enumerate(rows))])
    sheet = read_sheet(write(text), D)
    assert np.array_equal(np.column_stack([sheet.points, sheet.answers]), ROWS[:199])


def test_symbols_in_another_encoding_stay_distinct(tmp_path):
    (tmp_path / "table").write_text("name,q\na,é\nb,è\n", "latin-1")
    assert len(read_table(tmp_path / "table").symbols) == 2


def test_more_words_than_are_looked_up(write):
    random = np.random.default_rng(0)
    values = np.where(random.random((3000, 3)) < 0.5, random.random((3000, 3)), [0, 1, 2.5])
    values[::7, 1] = np.nan
    cells = [["" if v != v else f"{v:.17g}" for v in row] for row in values]
    kinds = [f"kind {k}" for k in np.arange(3000) // 600]
    text = "\n".join(",".join([*row, kind]) for row, kind in zip(cells, kinds, strict=True))
    found = read_samples(write("a,b,y,c\n" + text), "y")
    assert np.array_equal([*found.columns[:2], found.target], values.T, equal_nan=True)
    assert found.columns[2].tolist() == kinds


def test_what_counts_or_sums_up_the_samples_is_none(write):
    rows = [f"{'max' if i % 2 else 'min'},{i},{i},{i * i % 7}" for i in range(10)]
    text = "\n".join(["kind,run,step,y", *rows, "mean,4.5,4.5,2", "std,3,3,1"])
    found = read_samples(write(text), "y")
    assert (found.names, len(found.target)) == (("kind", "step"), 10)
