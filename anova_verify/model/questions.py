"""The questions that a certificate can answer.

A question's fields are its JSON form, and its constructor validates them, for users and for the
checker alike. `str(question)` words it: a quantity for an `Optimum`, a sentence for a `Decision`.
"""

import hashlib
import json
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any, ClassVar

from anova_verify.model.bits import (
    MAX_D,
    Monomial,
    bit_strings,
    distinct_monomials,
    flag,
    sequence,
)
from anova_verify.model.errors import InputError, brief, integer, many
from anova_verify.model.family import Family
from anova_verify.model.table import WrittenTable

MAX_LENGTH = 2**21
MAX_FUNCTION_D = 16
Interval = tuple[int, int]


@dataclass(frozen=True)
class Question:
    kind: ClassVar[str]

    @property
    def otherwise(self) -> str:
        """Why an `Optimum` has no value, where it has none."""
        return "nothing qualifies"

    @property
    def lists_data(self) -> bool:
        """Whether its wording leaves data out, so that a statement needs the digest to name it."""
        return True

    @cached_property
    def text(self) -> str:
        """The one way to write this question in JSON. Fields that are None are left out."""
        record = {"kind": self.kind} | _record(self)
        return json.dumps(record, separators=(",", ":"), default=_record)

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.text.encode()).hexdigest()

    def _keep(self, **values: object) -> None:
        vars(self).update(values)


class Optimum(Question):
    """Asks for a number. It is infinite where nothing qualifies."""


class Decision(Question):
    """Asks whether a sentence is true."""


@dataclass(frozen=True)
class BallWeight(Optimum):
    kind = "ball-weight"
    otherwise = "only the zero polynomial vanishes there"
    lists_data = False
    d: int
    ball: int

    def __post_init__(self) -> None:
        self._keep(d=integer("d", self.d, 1, MAX_D), ball=integer("ball", self.ball, 0, MAX_D))

    def __str__(self) -> str:
        return (
            "the least number of terms of a nonzero polynomial over GF(2) in "
            f"{many(self.d, 'variable')} that vanishes on every point with at most "
            f"{many(self.ball, 'zero')}"
        )


@dataclass(frozen=True)
class Identifies(Decision):
    """A point that is listed twice is asked twice, which counts where answers can be wrong."""

    kind = "identifies"
    family: Family
    points: tuple[str, ...]
    errors: int = 0

    def __post_init__(self) -> None:
        points = bit_strings("the points", self.points, _family(self.family).d)
        self._keep(points=points, errors=_errors(self.errors))

    def __str__(self) -> str:
        listed = f"the answers at the {many(len(self.points), 'listed point')}"
        return f"{listed} identify the {self.family}{_despite(self.errors)}"


@dataclass(frozen=True)
class MinQueries(Optimum):
    """A plan asks no point twice, unless `repeats` is set. See `_repeats`."""

    kind = "min-queries"
    otherwise = "no such queries identify them"
    family: Family
    adaptive: bool = False
    allowed: tuple[str, ...] | None = None
    errors: int = 0
    repeats: bool | None = None

    def __post_init__(self) -> None:
        d = _family(self.family).d
        self._keep(adaptive=flag("adaptive", self.adaptive), errors=_errors(self.errors))
        if self.allowed is not None:
            self._keep(allowed=tuple(sorted(set(bit_strings("allowed points", self.allowed, d)))))
        self._keep(repeats=_repeats(self))

    @property
    def lists_data(self) -> bool:
        return self.allowed is not None or self.family.monomials is not None

    def __str__(self) -> str:
        listed = many(len(self.allowed or ()), "listed point")
        among = "" if self.allowed is None else f" among the {listed}"
        return _least_queries(self, f"{among} that identify the {self.family}")


@dataclass(frozen=True)
class TableIdentifies(Decision):
    """`queries` are places among the table's columns. One that is listed twice is asked twice."""

    kind = "table-identifies"
    table: WrittenTable
    queries: tuple[int, ...]
    errors: int = 0

    def __post_init__(self) -> None:
        last = len(_table(self.table).query_names) - 1
        places = tuple(integer("a query", q, 0, last) for q in sequence("queries", self.queries))
        self._keep(queries=places, errors=_errors(self.errors))

    def __str__(self) -> str:
        listed = f"{len(self.queries)} listed {'query' if len(self.queries) == 1 else 'queries'}"
        return f"the answers to the {listed} identify the {self.table}{_despite(self.errors)}"


@dataclass(frozen=True)
class TableQueries(Optimum):
    """`MinQueries` for a table."""

    kind = "table-queries"
    otherwise = "no such queries identify them"
    table: WrittenTable
    adaptive: bool = False
    errors: int = 0
    repeats: bool | None = None

    def __post_init__(self) -> None:
        _table(self.table)
        self._keep(adaptive=flag("adaptive", self.adaptive), errors=_errors(self.errors))
        self._keep(repeats=_repeats(self))

    def __str__(self) -> str:
        return _least_queries(self, f" that identify the {self.table}")


# The fewest queries, for either kind of problem.
Queries = MinQueries | TableQueries


@dataclass(frozen=True)
class OddCover(Optimum):
    kind = "odd-cover"
    otherwise = "no subset does"
    d: int
    sets: tuple[Monomial, ...]

    def __post_init__(self) -> None:
        d = integer("d", self.d, 1, MAX_D)
        self._keep(d=d, sets=distinct_monomials(self.sets, d))

    def __str__(self) -> str:
        return (
            f"the largest size of a subset of {many(self.d, 'element')} that covers an odd number "
            f"of the {many(len(self.sets), 'listed set')}"
        )


@dataclass(frozen=True)
class WorstOddCover(Optimum):
    kind = "worst-odd-cover"
    lists_data = False
    d: int
    sets: int

    def __post_init__(self) -> None:
        self._keep(d=integer("d", self.d, 1, MAX_D), sets=integer("sets", self.sets, 1))

    def __str__(self) -> str:
        return (
            f"the worst case, over all collections of 1 to {self.sets} distinct subsets of "
            f"{many(self.d, 'element')}, of the largest size of a set that covers an odd number "
            "of them"
        )


@dataclass(frozen=True)
class Parity:
    """The values at `points` and the coefficients of `monomials` add up to `total`, mod 2."""

    total: int
    points: tuple[str, ...] = ()
    monomials: tuple[Monomial, ...] = ()


@dataclass(frozen=True)
class NoFunction(Decision):
    """No Boolean function meets all these constraints.

    An interval is (least, most). The weight counts the points with value 1, and the zero function
    has degree 0. Each parity of `all_of` must hold, and one of `any_of` unless that is empty.
    """

    kind = "no-function"
    d: int
    degree: Interval | None = None
    sparsity: Interval | None = None
    weight: Interval | None = None
    zeros: tuple[str, ...] = ()
    ones: tuple[str, ...] = ()
    all_of: tuple[Parity, ...] = ()
    any_of: tuple[Parity, ...] = ()

    def __post_init__(self) -> None:
        d = integer("d", self.d, 1, MAX_FUNCTION_D)
        self._keep(
            d=d,
            degree=_interval("degree", self.degree),
            sparsity=_interval("sparsity", self.sparsity),
            weight=_interval("weight", self.weight),
            zeros=bit_strings("the points with value 0", self.zeros, d),
            ones=bit_strings("the points with value 1", self.ones, d),
            all_of=tuple(_parity(p, d) for p in sequence("all_of", self.all_of)),
            any_of=tuple(_parity(p, d) for p in sequence("any_of", self.any_of)),
        )

    @property
    def lists_data(self) -> bool:
        return bool(self.zeros or self.ones or self.all_of or self.any_of)

    def __str__(self) -> str:
        intervals = {"degree": self.degree, "sparsity": self.sparsity, "weight": self.weight}
        lists = {
            "value 0 at each of the listed points ({})": self.zeros,
            "value 1 at each of the listed points ({})": self.ones,
            "all of the listed parities ({})": self.all_of,
            "at least one of the listed parities ({})": self.any_of,
        }
        parts = [f"{name} from {ends[0]} to {ends[1]}" for name, ends in intervals.items() if ends]
        parts += [text.format(len(items)) for text, items in lists.items() if items]
        having = " has " + " and ".join(parts) if parts else " exists"
        return f"no Boolean function of {many(self.d, 'variable')}{having}"


def _record(data: Any) -> dict[str, Any]:
    values = {item.name: getattr(data, item.name) for item in fields(data)}
    return {name: value for name, value in values.items() if value is not None}


def _family(value: object) -> Family:
    if not isinstance(value, Family):
        raise InputError(f"family must be a Family, not {brief(value)}")
    return value


def _table(value: object) -> WrittenTable:
    if not isinstance(value, WrittenTable):
        raise InputError(f"table must be a Table, not {brief(value)}")
    return value


def _repeats(question: Queries) -> bool | None:
    """True if asking again is allowed and can help, and else None.

    It helps only against wrong answers. An adaptive learner may always ask again, so a rule that
    knows nothing of repeats refuses adaptive questions with wrong answers too.
    """
    allowed = question.repeats is not None and flag("repeats", question.repeats)
    return True if question.errors and (allowed or question.adaptive) else None


def _least_queries(question: Queries, task: str) -> str:
    one_shot = "number of one-shot" if question.repeats else "number of distinct one-shot"
    mode = "worst-case number of adaptive" if question.adaptive else one_shot
    again = ", repeats allowed," if question.repeats else ""
    return f"the least {mode} queries{again}{task}{_despite(question.errors)}"


def _errors(value: object) -> int:
    return integer("errors", value, 0, MAX_LENGTH)


def _despite(errors: int) -> str:
    return f" (with up to {many(errors, 'wrong answer')})" if errors else ""


def _interval(name: str, value: object) -> Interval | None:
    if value is None:
        return None
    ends = sequence(name, value)
    if len(ends) != 2:
        raise InputError(f"{name} must be a pair (least, most), not {brief(value)}")
    least = integer(f"the least {name}", ends[0])
    return least, integer(f"the most {name}", ends[1], least)


def _parity(value: object, d: int) -> Parity:
    if not isinstance(value, Parity):
        raise InputError(f"expected a Parity, not {brief(value)}")
    points = bit_strings("a parity's points", value.points, d)
    total = integer("a parity's total", value.total, 0, 1)
    return Parity(total, points, distinct_monomials(value.monomials, d))
