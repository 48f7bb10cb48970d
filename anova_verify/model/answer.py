"""What a search returns, once the checker has accepted it."""

import json
from dataclasses import dataclass, field
from numbers import Number
from pathlib import Path
from typing import Any, Literal, NoReturn, get_args

from anova_verify.model.errors import InputError
from anova_verify.model.questions import Question

Status = Literal["optimal", "impossible", "proved", "refuted", "unknown"]
Side = Literal["lower", "upper", "proved", "refuted"]
# What a rule rests on, strongest first: supplied evidence, a closed form, or our own enumeration.
Basis = Literal["proof", "theorem", "replay"]
BASES = get_args(Basis)


@dataclass(frozen=True)
class Certificate:
    """A certificate's JSON text, and its file if the search was given `out`."""

    text: str = field(repr=False)
    path: Path | None = None

    def __fspath__(self) -> str:
        if self.path is None:
            raise InputError("this certificate is in no file: pass out=, or save its .text")
        return str(self.path)


@dataclass(frozen=True)
class Statement:
    """What the evidence proves about a question, and the rules that it relies on.

    `lower` and `upper` are None for a decision, for `impossible`, and where no bound is known.
    `basis` gives, for each side that has evidence, the weakest basis among its rules. `count`
    is the number of optimal solutions, where the question asks for it and they were counted.
    """

    question: Question = field(repr=False)
    status: Status
    lower: int | None
    upper: int | None
    rules: tuple[str, ...]
    theorems: tuple[str, ...] = field(repr=False)
    basis: dict[Side, Basis] = field(hash=False)
    count: int | None = field(default=None, kw_only=True, repr=False)

    @property
    def digest(self) -> str:
        return self.question.digest

    def __bool__(self) -> NoReturn:
        raise TypeError("an answer is neither true nor false: compare its .status")

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Number | str):
            raise TypeError("an answer is no number or word: compare its .upper, .lower or .status")
        return type(other) is type(self) and vars(other) == vars(self)

    def __str__(self) -> str:
        digest = f" Digest: {self.digest}." if self.question.lists_data else ""
        return self._sentence() + digest

    def _sentence(self) -> str:
        if self.status in ("proved", "refuted"):
            return f"It is {str(self.status == 'proved').lower()} that {self.question}."
        if self.status == "impossible":
            value = f"does not exist: {self.question.otherwise}"
        elif self.lower is None:
            return f"It is left open whether {self.question}."
        elif self.upper is None:
            value = (
                f"is at least {self.lower}, if it exists" if self.lower else "is not bounded yet"
            )
        elif self.lower < self.upper:
            value = f"is from {self.lower} to {self.upper}"
        else:
            value = f"is {self.upper}"
        if self.count is not None:
            value += f", and the number that have this weight is {self.count}"
        return f"T{str(self.question)[1:]} {value}."


@dataclass(frozen=True, eq=False)
class Answer(Statement):
    """A statement with its witness and certificate. For `unknown`, `reason` names the limit."""

    witness: Any = field(repr=False)
    certificate: Certificate
    method: str = "auto"
    reason: str | None = None

    @property
    def side(self) -> str | None:
        """For a CSS code, whether the witness is a logical operator of type X or Z."""
        side: str | None = (
            json.loads(self.certificate.text)["evidence"].get("upper", {}).get("side")
        )
        return side
