"""The table of proof rules, and the state of one check: rules used and work spent."""

from collections.abc import Callable, Iterable
from typing import Any, Literal, TypeVar

from anova_verify.checker.core.fields import Field
from anova_verify.model.errors import brief, within
from anova_verify.model.questions import Question

Side = Literal["lower", "upper", "proved", "refuted"]
Bound = int | float  # the only float is math.inf
Monitor = Callable[[str], None]
Mapper = Callable[[Callable[[Any], Any], Iterable[Any], bool], list[Any]]
Rule = Callable[["Session", Any, Field], Any]
R = TypeVar("R", bound=Rule)
Item = TypeVar("Item")
Result = TypeVar("Result")

MAX_WORK = 10**13

RULES: dict[tuple[type[Question], Side, str], Rule] = {}


def rule(question: type[Question], side: Side, name: str) -> Callable[[R], R]:
    """Register a rule. It returns the bound that it proves (None for a decision), or raises."""

    def register(function: R) -> R:
        if RULES.setdefault((question, side, name), function) is not function:
            raise RuntimeError(f"two rules are named {name}")
        return function

    return register


def silent(note: str) -> None:
    """The monitor that shows nothing and never stops a check."""


def in_turn(function: Callable[[Any], Any], items: Iterable[Any], threads: bool) -> list[Any]:
    """The mapper that uses one core."""
    return [function(item) for item in items]


class Session:
    """`monitor` is told of progress and may raise to stop; `mapper` may use more cores."""

    def __init__(self, monitor: Monitor = silent, mapper: Mapper = in_turn) -> None:
        self.rules: set[str] = set()
        self.tick = monitor
        # Told of each formula and its accepted refutation, so that they can be exported.
        self.refutation_seen: Callable[[Any, Field], None] = lambda formula, refutation: None
        self._mapper = mapper
        self.work = 0

    def apply(self, question: Question, side: Side, proof: Field) -> Any:
        name = proof["rule"].text()
        if (type(question), side, name) not in RULES:
            proof.reject(f"there is no rule {brief(name)} for `{side}` of {question.kind}")
        self.rules.add(name)
        return RULES[type(question), side, name](self, question, proof)

    def lower(self, question: Question, proof: Field) -> Bound:
        bound: Bound = self.apply(question, "lower", proof)
        return bound

    def upper(self, question: Question, proof: Field) -> Bound:
        bound: Bound = self.apply(question, "upper", proof)
        return bound

    def proved(self, question: Question, proof: Field) -> None:
        self.apply(question, "proved", proof)

    def refuted(self, question: Question, proof: Field) -> None:
        self.apply(question, "refuted", proof)

    def spend(self, work: int) -> None:
        """Announce work before doing it, in units of about a nanosecond."""
        self.work += work
        within("units of checking work", self.work, MAX_WORK)

    def map(
        self, function: Callable[[Item], Result], items: Iterable[Item], *, threads: bool = False
    ) -> list[Result]:
        """Check independent pieces. `threads` suits numpy; otherwise they must pickle."""
        pieces = list(items)
        results = self._mapper(function, pieces, threads)
        if len(results) != len(pieces):
            raise RuntimeError("a piece of the check was lost")
        return results
