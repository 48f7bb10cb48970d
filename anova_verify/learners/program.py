"""An oracle outside Python: a program that reads points and prints answers."""

import math
import os
import shlex
import subprocess
import sys
from collections.abc import Sequence

from anova_verify.learners.journal import Array, point_texts
from anova_verify.model.errors import InputError, OutOfTime, brief, many
from anova_verify.runtime.run import current


class Program:
    """Runs a command, with no shell, once for each batch of points.

    Its standard input has a line for each point, with commas between the coordinates. It prints a
    number on a line for each, and exits with 0. A string is split into words as a shell would.
    """

    def __init__(self, command: str | os.PathLike[str] | Sequence[str | os.PathLike[str]]) -> None:
        words = [command] if isinstance(command, os.PathLike) else command
        try:
            words = _split(words) if isinstance(words, str) else words
            self.words = [os.fspath(word) for word in words]
        except (ValueError, TypeError) as error:
            raise InputError(f"cannot read the command {brief(command)}: {error}") from None
        if not self.words:
            raise InputError("the command is empty")

    def __str__(self) -> str:
        return shlex.join(self.words)

    def __call__(self, points: Array) -> list[float | str]:
        """The numbers that it printed. A line that is no number stays text, for its refusal."""
        return [*map(_number, self.exchange(point_texts(points)))]

    def exchange(self, points: Sequence[bytes]) -> list[str]:
        """The line that it prints for each of these."""
        output = self._run(b"".join(line + b"\n" for line in points))
        lines = [line.strip() for line in output.splitlines() if line.strip()]
        if len(lines) != len(points):
            texts = [line for line in lines if isinstance(_number(line), str)]
            raise InputError(
                f"`{self}` must print one answer for each point, and printed "
                f"{many(len(lines), 'line')} for {many(len(points), 'point')}"
                + (f", among them {brief(texts[0])}" if texts else "")
            )
        return lines

    def _run(self, text: bytes) -> str:
        seconds = current().remaining
        try:
            ended = subprocess.run(
                self.words,
                input=text,
                stdout=subprocess.PIPE,
                timeout=None if math.isinf(seconds) else seconds,
                check=False,
            )
        except subprocess.TimeoutExpired:
            raise OutOfTime(f"the time limit was reached while `{self}` ran") from None
        except OSError as error:
            raise InputError(f"cannot run `{self}`: {error.strerror}") from None
        if code := ended.returncode:
            how = f"exited with {code}" if code > 0 else f"was ended by signal {-code}"
            raise InputError(f"`{self}` {how}")
        return ended.stdout.decode("utf-8-sig", "replace")


def _split(command: str) -> list[str]:
    """On Windows a backslash is part of a path, and escapes nothing."""
    words = shlex.shlex(command, posix=True)
    words.whitespace_split, words.commenters = True, ""
    words.escape = "" if sys.platform == "win32" else "\\"
    return list(words)


def _number(line: str) -> float | str:
    try:
        return float(line)
    except ValueError:
        return {"true": 1.0, "false": 0.0}.get(line.lower(), line)
