"""An oracle's answers, kept in memory or in a file. docs/oracles.md specifies the file.

The file only grows, by whole lines. A kill can cut its last line short, and that line is dropped.
Answers are found by their points, so they serve whatever the order and the batches of a later run.
"""

import hashlib
import json
import math
import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from anova_verify.model.errors import InputError, brief
from anova_verify.runtime.store import try_lock

Array = NDArray[Any]
# What a learner was asked to do, as JSON. It holds `d`, the number of coordinates in a point.
Question = Mapping[str, Any]
# The text of a point, and its answer.
Line = tuple[bytes, float]

MAGIC = b"# anova-verify journal "
FORMAT = b"1"
MAX_KEPT_BYTES = 2**29


class Answers:
    """What an oracle answered before a run stopped: `values[i]` is its answer at `points[i]`.

    Pass it as `journal=` to go on, or `save` it as a journal's file. It is `complete` unless the
    answers outgrew 512 MB.
    """

    def __init__(self, question: Question) -> None:
        self.question, self.complete = question, True
        self._batches: list[tuple[_Squeezed, Array]] = []
        self._bytes = 0

    def __len__(self) -> int:
        return sum(len(values) for _, values in self._batches)

    def __repr__(self) -> str:
        return f"<{len(self):,} answers>"

    @property
    def points(self) -> Array:
        batches = [points for points, _ in self.batches()]
        return np.concatenate(batches) if batches else np.empty((0, self.question["d"]))

    @property
    def values(self) -> Array:
        return np.concatenate([values for _, values in self._batches] or [np.empty(0)])

    def batches(self) -> Iterator[tuple[Array, Array]]:
        return ((points.restored(), values) for points, values in self._batches)

    def unused(self) -> "Unused":
        return Unused(line for batch in self.batches() for line in lines_of(*batch))

    def add(self, points: Array, values: Array) -> None:
        self.complete = self._bytes < MAX_KEPT_BYTES
        if self.complete:
            squeezed = _Squeezed(points)
            self._batches.append((squeezed, values))
            self._bytes += squeezed.bits.nbytes + squeezed.entries.nbytes + values.nbytes

    def save(self, path: str | os.PathLike[str]) -> None:
        """Add the answers that the journal at `path` lacks. The file is made if need be."""
        with Journal.opened(path, self.question) as journal:
            for points, values in self.batches():
                new = np.isnan(journal.unused.take(points))
                journal.add(points[new], values[new])


class _Squeezed:
    """Points in little memory: a bit for each coordinate, and the `entries` that need more.

    Real points mostly repeat the first one, so their bits only mark the changes.
    """

    def __init__(self, points: Array) -> None:
        self.first, self.shape = points[0].copy(), points.shape
        if points.dtype == np.uint8:
            self.bits, self.entries = np.packbits(points), np.empty(0)
        else:
            changed = points != self.first
            self.bits, self.entries = np.packbits(changed), points[changed]

    def restored(self) -> Array:
        bits = np.unpackbits(self.bits, count=math.prod(self.shape)).reshape(self.shape)
        if self.first.dtype == np.uint8:
            return bits
        points = np.tile(self.first, (self.shape[0], 1))
        points[bits.view(bool)] = self.entries
        return points


class Unused:
    """The answers of earlier runs. Each serves once, so a repeated point gets its own answer."""

    def __init__(self, lines: Iterable[Line] = ()) -> None:
        self._answers: defaultdict[bytes, list[float]] = defaultdict(list)
        for point, answer in lines:
            self._answers[_key(point)].append(answer)
        for answers in self._answers.values():
            answers.reverse()

    def __bool__(self) -> bool:
        return bool(self._answers)

    def take(self, points: Array) -> Array:
        """The oldest unused answer at each point, or NaN."""
        found = np.full(len(points), np.nan)
        for row, key in enumerate(map(_key, point_texts(points))):
            if waiting := self._answers.get(key):
                found[row] = waiting.pop()
                if not waiting:
                    del self._answers[key]
        return found


class Journal:
    """An open journal's file, which no other run may use meanwhile."""

    def __init__(self, path: Path, question: Question, stack: ExitStack) -> None:
        self.path, self.unused, self.count = path, Unused(), 0
        self._file = stack.enter_context(path.open("a+b"))
        if not try_lock(self._file):
            raise InputError(f"the journal {path} is in use by another run")
        self._file.seek(0)
        head = _head(question)
        found = self._file.read(len(head))
        if found != head and head.startswith(found):  # It is new, or a kill came as it was made.
            self._append(head[len(found) :])
        else:
            self._file.seek(0)
            self._read_head(question)
            self.unused = Unused(self._read_lines(question["d"]))

    @classmethod
    @contextmanager
    def opened(cls, path: object, question: Question) -> Iterator["Journal"]:
        if not isinstance(path, str | os.PathLike):
            raise InputError(f"journal must be the path of a file, not {brief(path)}")
        file = Path(path).expanduser()
        with ExitStack() as stack:
            try:
                journal = cls(file, question, stack)
            except OSError as error:
                raise InputError(f"cannot use {file} as a journal: {error.strerror}") from None
            yield journal

    def add(self, points: Array, values: Array) -> None:
        self._append(b"".join(b"%b,%r\n" % line for line in lines_of(points, values)))
        self.count += len(values)

    def _append(self, data: bytes) -> None:
        self._file.write(data)
        self._file.flush()
        os.fsync(self._file.fileno())

    def _read_head(self, question: Question) -> None:
        first = self._file.readline(100).removeprefix(b"\xef\xbb\xbf").strip()
        if not first.startswith(MAGIC):
            raise InputError(f"{self.path} is not a journal, and was left as it is")
        if (version := first.removeprefix(MAGIC)) != FORMAT:
            raise InputError(
                f"{self.path} is a journal of format {brief(version.decode('latin-1'))}, and this "
                "release reads format 1"
            )
        try:
            earlier = dict(json.loads(self._file.readline().removeprefix(b"#")))
        except (ValueError, TypeError):
            raise InputError(f"{self.path}, line 2: the journal's question is damaged") from None
        require_same(earlier, question, f"the journal {self.path}")
        if self._file.readline().replace(b"\r\n", b"\n") != _columns(question["d"]):
            raise InputError(f"{self.path}, line 3: the journal's header is damaged")

    def _read_lines(self, d: int) -> Iterator[Line]:
        for number, line in enumerate(self._file, 4):
            if not line.endswith(b"\n"):
                self._file.truncate(self._file.seek(-len(line), os.SEEK_END))
                break
            if line.isspace():
                continue
            point, _, text = line.rpartition(b",")
            try:
                answer = float(text)
            except ValueError:
                answer = math.nan
            numerals = not point.translate(None, b"0123456789+-.e,") and b",," not in b"," + line
            if line.count(b",") != d or not numerals or not math.isfinite(answer):
                raise InputError(
                    f"{self.path}, line {number}: this is not {d} coordinates and an answer. "
                    "Delete the line, and its point is asked again"
                )
            self.count += 1
            yield point, answer


def require_same(earlier: Question, question: Question, what: str) -> None:
    """Refuse the answers to another question. An absent field is the same as None."""
    for name in dict.fromkeys([*question, *earlier]):
        then, now = (json.loads(json.dumps(q.get(name))) for q in (earlier, question))
        if then != now:
            then, now = ("unset" if value is None else brief(value) for value in (then, now))
            raise InputError(f"{what} is from another question: {name} was {then}, and is {now}")


def _head(question: Question) -> bytes:
    stated = json.dumps({name: value for name, value in question.items() if value is not None})
    return b"%b%b\n# %b\n%b" % (MAGIC, FORMAT, stated.encode(), _columns(question["d"]))


def _columns(d: int) -> bytes:
    return b"".join(b"x%d," % i for i in range(d)) + b"answer\n"


def lines_of(points: Array, values: Array) -> Iterator[Line]:
    return zip(point_texts(points), values.tolist(), strict=True)


def point_texts(points: Array) -> list[bytes]:
    """Each point as a line shows it. Arrays of uint8 hold bits."""
    if points.dtype == np.uint8:
        width = 2 * points.shape[1] - 1
        cells = np.full((len(points), width), ord(","), np.uint8)
        cells[:, ::2] = points + ord("0")
        return list(cells.view(f"S{width}").ravel().tolist())
    levels = np.unique(points)
    # Adding zero turns -0.0 into 0.0.
    names = np.array([b"%r" % (level + 0) for level in levels.tolist()], object)
    return [b",".join(row) for row in names[levels.searchsorted(points)].tolist()]


def _key(point: bytes) -> bytes:
    return hashlib.blake2b(point, digest_size=16).digest()
