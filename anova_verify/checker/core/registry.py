"""The table of rules. A rule declares what it rests on, and which questions it understands."""

from collections.abc import Callable, Iterator
from dataclasses import MISSING, dataclass, fields, is_dataclass
from typing import Any, TypeVar

from anova_verify.model.answer import Basis, Side
from anova_verify.model.questions import Question

Check = TypeVar("Check", bound=Callable[..., Any])

# What many rules handle.
FAMILY = "degree sparsity monomials"
ONE_SHOT = f"{FAMILY} allowed errors repeats"
ANY_MODE = f"{ONE_SHOT} adaptive"
ANY_TABLE_MODE = "errors repeats adaptive"


@dataclass(frozen=True)
class Rule:
    """`check(session, question, proof)` returns the bound (None for a decision), or raises."""

    name: str
    basis: Basis
    handles: frozenset[str]
    theorem: str | None
    check: Callable[..., Any]


RULES: dict[tuple[str, Side, str], Rule] = {}


def rule(
    kind: type[Question],
    side: Side,
    name: str,
    *,
    basis: Basis,
    handles: str = "",
    theorem: str | None = None,
) -> Callable[[Check], Check]:
    """Enter a rule in the table.

    `handles` lists the optional fields of the question for which the rule's proof accounts.
    `theorem` names the audit's claim that the rule takes for granted, so that the claim's test can
    do without it.
    """

    def enter(check: Check) -> Check:
        if (kind.kind, side, name) in RULES:
            raise RuntimeError(f"two rules are named {name}")
        RULES[kind.kind, side, name] = Rule(name, basis, frozenset(handles.split()), theorem, check)
        return check

    return enter


def set_fields(data: Any) -> Iterator[str]:
    """The optional fields that are not at their default, in a question and the records in it."""
    for field in fields(data):
        value = getattr(data, field.name)
        required = field.default is MISSING and field.default_factory is MISSING
        if not required and value != field.default:
            yield field.name
        if is_dataclass(value):
            yield from set_fields(value)
        elif isinstance(value, tuple) and value and is_dataclass(value[0]):
            for record in value:
                yield from set_fields(record)
