"""Whether a file's rows form one table, or several that stand one under another.

An empty row or a comment alone ends no table. Two tables show by their headings or their labels,
or else by what their rows are.
"""

import re
from itertools import pairwise

import numpy as np

from anova_verify.algebra.arrays import Indices, pack
from anova_verify.formats.brackets import ONE_A_FILE
from anova_verify.formats.cells import BLANK
from anova_verify.formats.grid import Grid
from anova_verify.formats.source import Line, Source, named
from anova_verify.formats.text import Text, words_of
from anova_verify.model.bits import Bits
from anova_verify.model.errors import InputError, brief

# As in HX, h_z, "X checks" and "Z-type". The group is the type.
_PAULI = re.compile(r"\b(?:[hgls]_?\{?(?=[xz]\d*\b)|(?=[xz][-_ ](?:type|check|stab)))([xz])", re.I)
_MATRIX_NAME = re.compile(r"\b[GH](?:_?\d+|_\w+)?\b")
_WHOLE = re.compile(r"\b(matrix|code|generators?|logicals?|syndrome|s?box)\b", re.IGNORECASE)
_PART = re.compile(r"\b(rows?|rest|half|part|continued|end|of the)\b", re.IGNORECASE)
# Words, unless they start by speaking of some rows.
_HEADING = re.compile(
    r"""\W*+(?!(?:r|row|c|check|eq\w*|block|layer)[_ ]?\d|top|bottom|upper|lower|first|second|middle
    |redundant|extra|identity|parity|overall|column|(?:the\ )?(?:next|last)\ (?!one))
    [^\W\d]\w*+[\W\dx]*+(?P<more>.*)""",
    re.IGNORECASE | re.VERBOSE,
)
_COLUMN_NAMES = re.compile(r"[^#%/]*\w\"?[,;\t]\"?\w")
_RIGHT_SIDE = re.compile(r"syndromes?|rhs", re.IGNORECASE)
# The rows of a block that are tested against all rows of another.
_TESTED = 256


def require_one_heading(text: Text) -> None:
    """Refuse named arrays, and blocks of rows under headings that name different tables."""
    names = text.brackets.names
    if len(names) > 1:
        raise _several(text.source, names[0], names[1], "put all rows in one array")
    # Brackets around all the rows make them one matrix, whatever the comments inside say.
    if text.brackets.arrays == 1 or not text.numbers:
        return
    first, last = text.numbers[0], text.numbers[-1]
    above: list[Line] = []
    worded = (Line(*row) for row in zip(text.numbers, text.lines, strict=True) if row[1] >= "A")
    headings = [line for line in worded if not any(map(text.is_data, words_of(line.text)))]
    endings = [line for line in text.endings if _PAULI.search(line.text)]
    for remark in sorted([*text.titles, *text.comments, *names, *headings, *endings]):
        inside = len(text.numbers) > 3 and text.numbers[1] < remark.number < text.numbers[-2]
        if first < remark.number <= last and (earlier := _other_heading(remark, above, inside)):
            start = earlier if earlier != remark else Line(first, text.lines[0])
            raise _several(text.source, start, remark, f"remove the words on line {remark.number}")
        if remark.number <= first or _names(remark.text):
            above.append(remark)
    if above and _announces_both(above[-1].text):
        cause = f"{brief(above[-1].text)} announces two matrices. {ONE_A_FILE}"
        raise text.source.error(cause, above[-1].number)


def _announces_both(remark: str) -> bool:
    """As `HX and HZ` does, and `HX,,,HZ,,` over two matrices side by side."""
    return set(re.findall(r"\w+|=", _plain(remark))) - {"and"} == {"hx", "hz"}


def _plain(name: str) -> str:
    return name.lower().replace("_", "")


def _names(remark: str) -> set[str]:
    return {kind.upper() for kind in _PAULI.findall(remark)} or set(_MATRIX_NAME.findall(remark))


def _other_heading(remark: Line, above: list[Line], inside: bool) -> Line | None:
    """If the remark starts a table, the heading of the one before, or else the remark itself.

    `inside` says that two rows or more stand on each side of it.
    """
    names = _names(remark.text)
    if names and (earlier := next((h for h in reversed(above) if _names(h.text)), None)):
        return earlier if _names(earlier.text) != names else None
    if _PART.search(remark.text) and not _PAULI.search(remark.text):
        return None
    if names or _WHOLE.search(remark.text):
        return above[-1] if above else remark
    # Unknown words are a heading if the first rows have one too. Beside a lone row they are a note.
    if not above or above[-1].text == remark.text or _COLUMN_NAMES.match(above[-1].text):
        return None
    words, earlier_words = _HEADING.match(remark.text), _HEADING.match(above[-1].text)
    if not (words and earlier_words):
        return None
    return above[-1] if inside or not (words["more"] or earlier_words["more"]) else None


def require_one_group(grid: Grid) -> None:
    """Refuse columns or rows whose names speak of two matrices, and labels that start again."""
    sides = [name for name in grid.names if _plain(name) in ("hx", "hz")]
    if len(set(sides)) > 1:
        raise grid.error(f"{' and '.join(sides[:2])} are different matrices. {ONE_A_FILE}")
    for name in filter(_RIGHT_SIDE.fullmatch, grid.names if grid.width > 1 else ()):
        raise grid.error(f"column {name} is no part of the matrix. {ONE_A_FILE}")
    labels = grid.row_names()
    kinds = [_PAULI.match(f"h{label}") or _PAULI.match(label) for label in labels]
    repeated = len(set(labels)) < len(labels)
    for i in range(1, len(labels)):
        one, other = kinds[0], kinds[i]
        typed = one and other and one[1].lower() != other[1].lower()
        grouped = repeated and labels[i] != labels[0] and _MATRIX_NAME.fullmatch(labels[i])
        restarted = i > 1 and labels[i] == labels[0] != labels[1] and labels[0] in ("0", "1")
        if typed or grouped or restarted:
            first, second = (Line(int(grid.lines[k]), labels[k]) for k in (0, i))
            raise _several(grid.source, first, second, "remove the labels")


def require_one_block(source: Source, bits: Bits, lines: Indices) -> None:
    """Refuse rows that a gap parts into two matrices. The report names any other gap."""
    starts = _after_gaps(lines)
    blocks = pairwise(np.split(bits, starts))
    for start, (upper, lower) in zip(starts, blocks, strict=True):
        if min(len(upper), len(lower)) > 1 and (sign := _sign_of_two(upper, lower)):
            raise _parted(source, lines[start - 1] + 1, f"two matrices, since {sign}")
    if starts:
        gaps = named("line", [lines[start - 1] + 1 for start in starts])
        source.notes.append(f"one matrix, across the gap at {gaps}")


def require_one_box(grid: Grid, values: np.ndarray) -> None:
    """Refuse a list that is a whole permutation up to a gap, and then uses its values again."""
    filled = grid.codes != BLANK
    for start in _after_gaps(grid.lines)[:1]:
        upper, lower = values[:start][filled[:start]], values[start:][filled[start:]]
        whole = len(upper) > 2 and np.array_equal(np.sort(upper), np.arange(len(upper)))
        if whole and lower.max() < len(upper):
            cause = "two S-boxes, since the values above it are a permutation"
            raise _parted(grid.source, grid.lines[start - 1] + 1, cause)


def _after_gaps(lines: Indices) -> list[int]:
    """The rows that stand further from the row before than the closest rows do."""
    steps = np.diff(lines)
    usual = max(steps.min(), 1) if len(steps) else 1
    starts: list[int] = (np.flatnonzero(steps > usual) + 1).tolist()
    return starts


def _sign_of_two(upper: Bits, lower: Bits) -> str | None:
    """What holds of the matrices that people save together, and seldom of the halves of one."""
    if set(map(bytes, upper)) == set(map(bytes, lower)):
        return "the same rows stand above and below it"
    for side in (np.s_[:, :], np.s_[::-1, ::-1]):
        if all(_starts_with_identity(block[side]) for block in (upper, lower)):
            return "the rows above and below it are each in systematic form"
    # Sparse rows are often orthogonal by chance, but then they seldom use much the same columns.
    above, below = upper.any(axis=0), lower.any(axis=0)
    if 4 * (above & below).sum() < 3 * (above | below).sum() or not _orthogonal(upper, lower):
        return None
    # In a self-orthogonal matrix, any two blocks are.
    if _orthogonal(upper, upper) and _orthogonal(lower, lower):
        return None
    return "the rows above it are orthogonal to those below, as HX is to HZ and G to H"


def _starts_with_identity(block: Bits) -> bool:
    """Not so a layer of circulant permutations, which has a single 1 in each column."""
    corner = block[:_TESTED, : len(block)]
    identity = np.array_equal(corner, np.eye(*corner.shape, dtype=bool))
    return identity and len(block) < block.shape[1] and block.sum(axis=0).max() > 1


def _orthogonal(upper: Bits, lower: Bits) -> bool:
    words = pack(lower)
    overlaps = (np.bitwise_count(words & row).sum(axis=1) for row in pack(upper[:_TESTED]))
    return not any((overlap % 2).any() for overlap in overlaps)


def _parted(source: Source, line: int, into: str) -> InputError:
    return source.error(
        f"this line may part {into}. {ONE_A_FILE}. If it is one, remove the line", line
    )


def _several(source: Source, first: Line, second: Line, remedy: str) -> InputError:
    places = " and ".join(f"{brief(h.text.strip())} on line {h.number}" for h in (first, second))
    return source.error(f"{places} start different tables. {ONE_A_FILE}. If it is one, {remedy}")
