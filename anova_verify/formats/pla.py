"""Espresso's PLA format: each output is the union of the cubes that are marked 1 for it."""

import re

import numpy as np

from anova_verify.formats.source import Source
from anova_verify.formats.text import HEAD, looks_like_value, read_text, words_of
from anova_verify.model.bits import MAX_CELLS, Bits
from anova_verify.model.errors import brief, within
from anova_verify.runtime.run import tick

_KEYWORDS = (".i", ".o", ".p", ".ilb", ".ob", ".type", ".e", ".end")
_PLACES: dict[str, int | slice] = {"0": 0, "1": 1, "-": slice(None)}


def is_pla(source: Source) -> bool:
    return bool(re.search(r'(?im)^[ \t"]*\.i\b', source.text[:HEAD]))


def read_pla(source: Source) -> Bits:
    """A truth table for each output. The first input is x0, and no value may be left open."""
    text = read_text(source, lambda word: looks_like_value(word) or word.startswith((".", "-")))
    text.note_titles()
    settings, cubes = {}, []
    for number, line in zip(text.numbers, text.lines, strict=True):
        first, *rest = words_of(line.lower())
        if not first.startswith("."):
            cubes.append((number, "".join([first, *rest])))
        elif first in _KEYWORDS and first not in settings:
            settings[first] = " ".join(rest)
        else:
            raise source.error(f"the keyword {brief(first)} is repeated or not supported", number)
    kind, sizes = settings.get(".type", "fd"), [settings.get(key, "") for key in (".i", ".o")]
    if not all(re.fullmatch("[1-9][0-9]{0,3}", size) for size in sizes):
        raise source.error("a PLA gives its numbers of inputs and outputs after .i and .o")
    if kind not in ("f", "fd", "fr", "esop"):
        raise source.error(f"the type must be f, fd, fr or esop, not {brief(kind)}")
    if settings.get(".p", str(len(cubes))) != str(len(cubes)):
        raise source.error(f"{settings['.p']} cubes are announced, and {len(cubes)} follow")
    d, outputs = map(int, sizes)
    within("bits in the tables", outputs << d, MAX_CELLS)
    on, off = np.zeros((2, outputs, *[2] * d), np.uint8)
    for number, cube in cubes:
        tick("reading")
        # In type fd an output - leaves the value open. In the others it says nothing.
        if not re.fullmatch(f"[01-]{{{d}}}[01~{'-' * (kind != 'fd')}]{{{outputs}}}", cube):
            cause = f"a cube is {d} inputs (0, 1 or -) and {outputs} outputs (0 or 1)"
            raise source.error(cause, number)
        points = [_PLACES[mark] for mark in reversed(cube[:d])]
        for j, mark in enumerate(cube[d:]):
            if mark == "1":
                on[j, *points] = on[j, *points] ^ 1 if kind == "esop" else 1
            elif mark == "0" and kind == "fr":
                off[j, *points] = 1
    if kind == "fr" and (on == off).any():
        raise source.error(
            "in a PLA of type fr, each point needs exactly one value for each output"
        )
    return np.reshape(on, (outputs, -1))
