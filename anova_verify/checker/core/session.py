"""Apply a rule to a question, and keep track of the rules that the result rests on."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, TypeVar

from anova_verify.checker.core.cnf import Formula
from anova_verify.checker.core.fields import Field
from anova_verify.checker.core.registry import RULES, Rule, set_fields
from anova_verify.model.answer import Side
from anova_verify.model.errors import brief
from anova_verify.model.questions import Question

Bound = int | float  # the only float is math.inf
Monitor = Callable[[str], None]
Mapper = Callable[[Callable[[Any], Any], Iterable[Any], bool], list[Any]]
Item = TypeVar("Item")
Result = TypeVar("Result")


class Counted(int):
    """A lower bound, with the `count` of the solutions that have exactly that value."""

    count: int

    def __new__(cls, bound: int, count: int = 0) -> "Counted":
        counted = super().__new__(cls, bound)
        counted.count = count
        return counted


@dataclass(frozen=True)
class Shown:
    """What an accepted proof shows (None for a decision), and every rule in it."""

    bound: Bound | None
    rules: frozenset[Rule]


def silent(note: str) -> None:
    """The monitor that shows nothing and never stops a check."""


def in_turn(function: Callable[[Any], Any], items: Iterable[Any], threads: bool) -> list[Any]:
    """The mapper that uses one core."""
    return [function(item) for item in items]


class Session:
    """`monitor` is told of progress and may raise to stop; `mapper` may use more cores."""

    def __init__(self, monitor: Monitor = silent, mapper: Mapper = in_turn) -> None:
        self.tick = monitor
        self._mapper = mapper
        self._used: set[Rule] = set()

    def apply(self, question: Question, side: Side, proof: Field) -> Shown:
        """Check a proof by its rule. The rule must handle each field that the question sets."""
        name = proof["rule"].text()
        if (question.kind, side, name) not in RULES:
            proof.reject(f"there is no rule {brief(name)} for `{side}` of {question.kind}")
        rule = RULES[question.kind, side, name]
        for field in set_fields(question):
            proof.require(field in rule.handles, f"the rule {name} does not handle `{field}`")
        outer, self._used = self._used, {rule}
        try:
            return Shown(rule.check(self, question, proof), frozenset(self._used))
        finally:
            self._used = outer

    def _rely(self, question: Question, side: Side, proof: Field) -> Any:
        """Apply the proof of a sub-question, whose rules the rule in hand now rests on too."""
        shown = self.apply(question, side, proof)
        self._used |= shown.rules
        return shown.bound

    def lower(self, question: Question, proof: Field) -> Bound:
        bound: Bound = self._rely(question, "lower", proof)
        return bound

    def upper(self, question: Question, proof: Field) -> Bound:
        bound: Bound = self._rely(question, "upper", proof)
        return bound

    def proved(self, question: Question, proof: Field) -> None:
        self._rely(question, "proved", proof)

    def refuted(self, question: Question, proof: Field) -> None:
        self._rely(question, "refuted", proof)

    def resume(self, enumeration: Item) -> Item:
        """This new enumeration. A subclass may give one with equal `inputs` that is further on."""
        return enumeration

    def refutation_seen(self, formula: Formula, refutation: Field) -> None:
        """Told of each formula and its accepted refutation, so that a subclass can export them."""

    def map(
        self, function: Callable[[Item], Result], items: Iterable[Item], *, threads: bool = False
    ) -> list[Result]:
        """Check independent pieces. `threads` suits compiled loops; otherwise they must pickle."""
        pieces = list(items)
        results = self._mapper(function, pieces, threads)
        if len(results) != len(pieces):
            raise RuntimeError("a piece of the check was lost")
        return results
