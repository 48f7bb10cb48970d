"""What a learner is tested on: a family of polynomials, or a table."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from anova_verify.algebra.arrays import Words, as_bits, pack, unpack, word_count
from anova_verify.algebra.integers import as_integers
from anova_verify.algebra.polynomial import Polynomial
from anova_verify.algebra.table import Table
from anova_verify.model.bits import to_strings
from anova_verify.model.errors import InputError, brief
from anova_verify.model.family import Family
from anova_verify.model.questions import MinQueries, TableQueries
from anova_verify.testing import targets

SMALL_FAMILY = 2**16

Transcript = tuple[tuple[str, Any], ...]


@dataclass(frozen=True)
class Polynomials:
    """Targets are polynomials, and queries are recorded as packed points."""

    family: Family
    noun = "polynomial"

    @property
    def first(self) -> Polynomial:
        return Polynomial(self.family.d)

    @property
    def width(self) -> int:
        return word_count(self.family.d)

    def question(self, adaptive: bool) -> MinQueries:
        return MinQueries(self.family, adaptive)

    def is_small(self, samples: int | None) -> bool:
        return targets.has_at_most(self.family, SMALL_FAMILY if samples is None else samples)

    def others(self) -> Iterator[Polynomial]:
        """Every member but the first."""
        return (Polynomial(self.family.d, terms) for terms in self.family.members() if terms)

    def some(self, count: int, generator: np.random.Generator) -> Iterator[Polynomial]:
        yield from targets.hard_cases(self.family, generator)
        yield from targets.sample(self.family, count, generator)

    def shrink(self, target: Polynomial, fails: Callable[[Polynomial], bool]) -> None:
        targets.shrink(self.family, target, fails)

    def read_target(self, given: Any) -> Polynomial:
        target = Polynomial.parse(given, self.family.d) if isinstance(given, str) else given
        if not (isinstance(target, Polynomial) and target.belongs_to(self.family)):
            raise InputError(f"the target must be one of the {self.family}, not {brief(target)}")
        return target

    def answer(self, target: Polynomial, asked: Any) -> tuple[Words, Any]:
        bits = as_bits(asked, self.family.d, "the learner's queries")
        return pack(bits), as_integers(target(bits))

    def read_result(self, result: Any) -> Polynomial:
        d = self.family.d
        if isinstance(result, Polynomial) and result.d == d:
            return Polynomial.from_masks(d, result.masks)
        try:
            return Polynomial(d, result.monomials if isinstance(result, Polynomial) else result)
        except InputError as error:
            raise InputError(
                f"a learner must return a Polynomial or its monomials, not {brief(result)}: {error}"
            ) from None

    def shown(self, target: Polynomial) -> Polynomial:
        return target

    def name(self, target: Polynomial) -> str:
        return str(target)

    def transcript(self, target: Polynomial, queries: Words) -> Transcript:
        points = unpack(queries, self.family.d)
        return tuple(zip(to_strings(points), target(points).tolist(), strict=True))

    def __str__(self) -> str:
        return repr(self.family)


@dataclass(frozen=True)
class Rows:
    """Targets and queries are recorded by their places. The oracle takes one query a call."""

    family: Table
    noun, first, width = "member", 0, 1

    def question(self, adaptive: bool) -> TableQueries:
        return TableQueries(self.family, adaptive)

    def is_small(self, samples: int | None) -> bool:
        return samples is None or self.family.size <= samples

    def others(self) -> Iterator[int]:
        return iter(range(1, self.family.size))

    def some(self, count: int, generator: np.random.Generator) -> Iterator[int]:
        yield from (1 + generator.choice(self.family.size - 1, count, replace=False)).tolist()

    def shrink(self, target: int, fails: Callable[[int], bool]) -> None:
        """No row is simpler than another."""

    def read_target(self, given: Any) -> int:
        return self.family.place("member", given)

    def answer(self, target: int, asked: Any) -> tuple[Words, Any]:
        table = self.family
        place = table.place("query", asked)
        return np.array([[place]], np.uint64), table.symbols[table.numbers[target, place]]

    def read_result(self, result: Any) -> int:
        if (place := self.family.find("member", result)) is None:
            raise InputError(f"a learner must return a member of the table, not {brief(result)}")
        return place

    def shown(self, target: int) -> Any:
        return self.family.members[target]

    def name(self, target: int) -> str:
        return self.family.member_names[target]

    def transcript(self, target: int, queries: Words) -> Transcript:
        table, places = self.family, queries[:, 0].tolist()
        return tuple(
            (table.query_names[q], table.symbols[table.numbers[target, q]]) for q in places
        )

    def __str__(self) -> str:
        return "table"


Subject = Polynomials | Rows
