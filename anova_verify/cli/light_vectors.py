"""What `null-weight` and `css-distance` share: their options, and the verdict on --at-least."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from anova_verify.cli import printing
from anova_verify.cli.options import Files
from anova_verify.cli.parameters import option
from anova_verify.model.errors import InputError

if TYPE_CHECKING:
    from anova_verify.model.answer import Answer

VERDICTS = {
    True: "it is true that the weight is at least {}",
    False: "it is FALSE that the weight is at least {}: the witness is lighter",
    None: "it is unknown whether the weight is at least {}",
}

AtLeast = Annotated[
    int | None,
    option("Stop at the proof of this bound, or at a lighter vector.", metavar="W"),
]
Witness = Annotated[
    Path | None,
    option("Start from this vector: its bits, or its columns from 0.", metavar="FILE"),
]


def read_witness(path: Path | None, length: int, files: Files) -> list[int] | None:
    from anova_verify.formats.source import Source
    from anova_verify.formats.vectors import read_support

    if path is None:
        return None
    return read_support(Source(path, first_variable=files.first_variable), length)


def require_same_width(path: Path, matrix: Any, other_path: Path, other: Any) -> None:
    if (width := matrix.shape[1]) != other.shape[1]:
        raise InputError(
            f"the sizes differ: {path} has {width:,} columns, and {other_path} has "
            f"{other.shape[1]:,}"
        )


def show(answer: "Answer", at_least: int | None, as_json: bool, **extra: Any) -> None:
    if at_least is not None:
        holds = verdict(answer, at_least)
        extra["at_least"] = holds if as_json else VERDICTS[holds].format(at_least)
    printing.show(answer, as_json, **extra)


def verdict(answer: "Answer", at_least: int | None) -> printing.Verdict:
    """That on --at-least, if it is given, whatever is left open about the weight."""
    if at_least is None:
        return printing.verdict_of(answer)
    if answer.status == "impossible" or (answer.lower or 0) >= at_least:
        return True
    return False if answer.upper is not None and answer.upper < at_least else None
