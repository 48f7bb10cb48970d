"""From CaDiCaL's binary LRAT to the checker's steps: decoded, trimmed and renumbered.

Binary LRAT is a stream of base-128 numbers, in which 2x stands for x and 2x + 1 for -x. A step is
`a id literals 0 hints 0`, and a deletion is `d ids 0`.
"""

from collections.abc import Iterator

import numpy as np

from anova_verify.checker.core.fields import MAX_NUMBERS, Numbers
from anova_verify.checker.core.lrat import MAX_STEPS
from anova_verify.model.errors import GaveUp, WorkerLost
from anova_verify.runtime.run import tick

_ADD = ord("a")
_BATCH = 2**16


def _decode(proof: bytearray) -> Iterator[Numbers]:
    rest = bytearray()
    for start in range(0, len(proof), 16 * _BATCH):
        tick("reading the proof")
        whole, zero, rest = (rest + proof[start : start + 16 * _BATCH]).rpartition(b"\0")
        raw = np.frombuffer(whole + zero, np.uint8)
        ends = np.flatnonzero(raw < 128)
        numbers = raw[ends].astype(np.int32)
        lengths = np.diff(ends, prepend=-1)
        for back in range(1, int(lengths.max(initial=0))):
            longer = np.flatnonzero(lengths > back)
            numbers[longer] = numbers[longer] << 7 | raw[ends[longer] - back] & 127
        yield numbers


def trim(proof: bytearray, inputs: int) -> Numbers:
    """The steps that the first empty clause depends on, for a formula of `inputs` clauses."""
    numbers = np.concatenate([np.zeros(1, np.int32), *_decode(proof)])
    zeros = np.flatnonzero(numbers == 0)
    # No hint is negative, so only a step's first part can begin with the odd number `a`.
    opening = np.flatnonzero(numbers[zeros[:-2] + 1] == _ADD)
    first, middle, last = zeros[opening] + 3, zeros[opening + 1], zeros[opening + 2]
    codes = numbers[first - 1]
    empty = np.flatnonzero(first == middle)
    if not len(empty):
        raise WorkerLost("the solver's proof stops short of the empty clause")

    needed = np.zeros(int(numbers.max()) + 2, bool)
    needed[codes[empty[0]]] = True
    for stop in range(empty[0] + 1, 0, -_BATCH):
        tick("trimming the proof")
        batch = (array[max(stop - _BATCH, 0) : stop][::-1] for array in (codes, middle, last))
        for code, start, end in zip(*(array.data for array in batch), strict=True):
            if needed[code]:
                needed[numbers[start + 1 : end]] = True
    kept = np.flatnonzero(needed[codes])
    first, middle, last = first[kept], middle[kept], last[kept]
    if len(kept) > MAX_STEPS or (last + 1 - first).sum() > MAX_NUMBERS:
        raise GaveUp("the proof is larger than a certificate may hold")

    # A clause derived while the input is loading takes an id, so input i is the i-th id left over.
    is_input = np.ones(len(needed) // 2 + 1, bool)
    is_input[0] = is_input[codes >> 1] = False
    renumbered = np.cumsum(is_input, dtype=np.int32)
    renumbered[codes[kept] >> 1] = inputs + 1 + np.arange(len(kept))

    tick()
    lengths = np.column_stack([first - np.append(0, last[:-1] + 1), last + 1 - first]).ravel()
    steps = numbers[: last[-1] + 1][np.repeat(np.tile([False, True], len(kept)), lengths)]
    parts = np.column_stack([middle + 1 - first, last - middle]).ravel()
    is_hint = np.repeat(np.tile([False, True], len(kept)), parts)
    result: Numbers = (steps >> 1) * (1 - 2 * (steps & 1))
    result[is_hint] = renumbered[result[is_hint]]
    return result
