"""Lines as a table of codes, each the place of a word in a list. Bare bits are taken in bulk."""

import re
from array import array
from collections import defaultdict
from itertools import count, islice

import numpy as np
from numpy.typing import NDArray

from anova_verify.formats.text import HEAD, cells_of
from anova_verify.model.bits import MAX_CELLS, Bits
from anova_verify.model.errors import within
from anova_verify.runtime.run import tick

Codes = NDArray[np.unsignedinteger]

# The code of an empty cell. Those of 0 and 1 are 0 and 1.
BLANK = 2
# The characters that are handled at a time, so that they stay in the processor's cache.
_BLOCK = 2**18
# Only so many words are looked up. Measurements seldom repeat, and a large dictionary is slow.
_KNOWN = 2**12
_PLAIN_ROW = re.compile(r"[01]([,;\t ])(?:[01]\1)++[01]\n")


def encode(lines: list[str], separator: str) -> tuple[list[str], Codes]:
    """The words, and their codes: a label on each line, bare bits, and each distinct rest."""
    words = _Words()
    labels, lines = _split_labels(lines, separator)
    first = np.array(words.codes(labels)).reshape(len(lines), 1 if labels else 0)
    lead = _leading_bits(lines, separator)
    start = 2 * lead.shape[1]
    rests = defaultdict[str, int](count().__next__)
    rest_of_line = np.array([rests[line[start:]] for line in lines], np.intp)
    flat, lengths = array("I"), list[int]()
    for rest in rests:
        if lengths and not len(lengths) % 2**12:
            tick("reading")
        known = start or (separator != " " and separator in rest)
        row = words.codes(cells_of(rest, separator if known else None))
        flat.fromlist(row)
        lengths.append(len(row))
    width = max(lengths, default=0)
    _require_room(len(lines), lead.shape[1] + width)
    codes = np.full((len(rests), width), BLANK, np.min_scalar_type(len(words.listed)))
    codes[np.arange(width) < np.array(lengths)[:, None]] = flat
    return words.listed, np.hstack([first.astype(codes.dtype), lead, codes[rest_of_line]])


class _Words:
    """0, 1 and the empty word always get the same codes. Other words may be listed again."""

    def __init__(self) -> None:
        self.listed = ["0", "1", ""]
        self._known = {word: code for code, word in enumerate(self.listed)}

    def codes(self, cells: list[str]) -> list[int]:
        codes = list(map(self._known.get, cells, count(len(self.listed))))
        if max(codes, default=0) >= len(self.listed):
            self.listed += cells
            if len(self._known) < _KNOWN:
                self._known.update(islice(zip(cells, codes, strict=True), _KNOWN))
        return codes


def split_plain_tail(text: str) -> tuple[str, Bits | None]:
    """The top of a long text and the rows below it, if those are all bare bits, spaced alike.

    The top ends with two such rows, so it shows all there is to know about the others.
    """
    row = _PLAIN_ROW.match(text, text.find("\n", HEAD) + 1 or len(text))
    if row is None:
        return text, None
    zeros, last = row[0].replace("1", "0"), text[-HEAD:]
    end = len(text) - len(last) + len(last.rstrip("\n"))
    rows, odd = divmod(end + 1 - row.start(), len(zeros))
    if odd or rows < 3:
        return text, None
    _require_room(rows, len(zeros) // 2)
    bits, step = np.empty((rows, len(zeros) // 2), np.uint8), _BLOCK // len(zeros) + 1
    for i in range(0, rows, step):
        start = row.start() + i * len(zeros)
        size = min(step, rows - i) * len(zeros)
        pairs = _differences(text[start : start + size].ljust(size, "\n"), zeros)
        if pairs.max() > 1:
            return text, None
        bits[i : i + step] = pairs
    return text[: row.start() + 2 * len(zeros)], bits[2:]


def _require_room(rows: int, width: int) -> None:
    # One more column than the limit on bits: the answers.
    within("cells in the file", rows * (width - 1), MAX_CELLS)


def _split_labels(lines: list[str], separator: str) -> tuple[list[str], list[str]]:
    """The first cells and the rest, if a column such as pandas' index stands before bare bits."""
    mark = re.escape(separator)
    label = re.compile(rf'("[^"{mark}]*"|[^"{mark}]*){mark}(?=(?:[01]{mark}){{4}})').match
    if separator == " " or not lines or not (last := label(lines[-1])) or last[1] in ("0", "1"):
        return [], lines
    found = list(filter(None, map(label, lines)))
    if len(found) < len(lines):
        return [], lines
    labels = cells_of(separator.join(match[1] for match in found), separator)
    return labels, [match.string[match.end() :] for match in found]


def _leading_bits(lines: list[str], separator: str) -> Bits:
    """The columns at the left in which every line has a bare 0 or 1 and then the separator."""
    most = min(map(len, lines), default=0) // 2
    lead = np.empty((len(lines), most), np.uint8)
    step = _BLOCK // (most + 1) + 1
    for start in range(0, len(lines), step):
        if not most:
            break
        text = "".join([line[: 2 * most] for line in lines[start : start + step]])
        pairs = _differences(text, f"0{separator}" * most)
        most = int(np.append(pairs.max(axis=0) > 1, True).argmax())
        lead[start : start + step, :most] = pairs[:, :most]
    return lead[:, :most]


def _differences(text: str, zeros: str) -> NDArray[np.uint16]:
    """Rows of text against a row of `zeros`, two characters at a time.

    An entry is 0 or 1 exactly where the text has that bit, and then the same mark as `zeros`.
    """
    pairs, expected = (np.frombuffer(t.encode("ascii", "replace"), "<u2") for t in (text, zeros))
    differences: NDArray[np.uint16] = pairs.reshape(-1, len(expected)) ^ expected
    return differences
