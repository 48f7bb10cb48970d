"""Plans and learners for a table. They are greedy: `min_queries` certifies the least.

Queries, members and symbols are their places in the table. A symbol that it lacks is -1.
"""

from collections.abc import Callable, Sequence

import numpy as np

from anova_verify.algebra.answers import close_pairs
from anova_verify.algebra.table import Table
from anova_verify.model.errors import InputError, NoFitError, integer, many
from anova_verify.model.family import Family
from anova_verify.runtime.run import tick

Ask = Callable[[list[int]], Sequence[int]]

SAMPLED_PAIRS = 2**10
MAX_ERRORS = 1000


def table_plan(table: Table, errors: int = 0, repeats: bool = False) -> list[int]:
    """Queries on which each two members differ more than twice `errors` times.

    >>> table_plan(Table([[0, 0, 1], [0, 0, 0], [0, 1, 2]]))
    [2]
    """
    codes, spare = table.codes, 2 * integer("errors", errors, 0, MAX_ERRORS)
    random, plan = np.random.default_rng(0), list[int]()
    while len(pairs := close_pairs(codes[:, plan], spare, SAMPLED_PAIRS, random, tick)):
        apart = codes[pairs[:, 0]] != codes[pairs[:, 1]]
        apart[:, [] if repeats else plan] = False
        if not apart.any(axis=1).all():
            raise _confused(table, pairs[apart.any(axis=1).argmin()].tolist(), spare)
        plan.append(int(apart.sum(axis=0).argmax()))
    return sorted(plan)


def table_decode(
    table: Table, queries: Sequence[int], symbols: Sequence[int], errors: int = 0
) -> int:
    """The member that gives these answers, but for at most `errors` of them."""
    wrong = (table.numbers[:, list(queries)] != np.asarray(symbols)).sum(axis=1)
    fitting = np.flatnonzero(wrong <= errors)
    if len(fitting) > 1:
        first, second = (table.member_names[i] for i in fitting[:2])
        raise InputError(f"these answers fit both {first!r} and {second!r}")
    if not len(fitting):
        raise no_member(table, errors)
    return int(fitting[0])


def learn_table(
    ask: Ask, table: Table, adaptive: bool = False, errors: int = 0, repeats: bool = False
) -> int:
    """The member behind `ask`, of whose answers up to `errors` may be wrong."""
    if not adaptive:
        plan = table_plan(table, errors, repeats)
        return table_decode(table, plan, ask(plan), errors)
    spare = np.full(table.size, integer("errors", errors, 0, MAX_ERRORS))
    members = np.arange(table.size)
    if len(pairs := close_pairs(table.codes, 0, 1, np.random.default_rng(0), tick)):
        raise _confused(table, pairs[0].tolist(), 0)
    while len(members) > 1:
        query = _most_even(table, members, spare)
        spare = spare - (table.numbers[members, query] != ask([query])[0])
        members, spare = members[spare >= 0], spare[spare >= 0]
    if not len(members):
        raise no_member(table, errors)
    return int(members[0])


def _most_even(table: Table, members: np.ndarray, spare: np.ndarray) -> int:
    """The query that leaves least weight in the same class. A spare wrong answer weighs much."""
    codes, starts = table.codes[members], table.arities.cumsum() - table.arities
    weights = 4.0 ** np.maximum(spare - spare.max(), -8)
    cells = (codes + starts).ravel()
    loads = np.bincount(cells, np.repeat(weights, codes.shape[1]), int(table.arities.sum()))
    together = np.add.reduceat(loads**2, starts)
    return int(np.where((codes != codes[0]).any(axis=0), together, np.inf).argmin())


def _confused(table: Table, pair: list[int], spare: int) -> InputError:
    first, second = (table.member_names[i] for i in sorted(pair))
    if apart := int((table.codes[pair[0]] != table.codes[pair[1]]).sum()):
        return InputError(
            f"{first!r} and {second!r} differ on only {apart} of the queries, and {spare + 1} are "
            "needed. Allow repeats, or ask adaptively"
        )
    return InputError(f"no query tells {first!r} from {second!r}")


def no_member(members: Family | Table, errors: int) -> NoFitError:
    but = f" but for {many(errors, 'wrong one')}" if errors else ""
    return NoFitError(f"no member gives these answers{but}, among the {members}")
