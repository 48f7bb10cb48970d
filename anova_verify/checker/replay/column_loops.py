"""The loops of the column search, which docs/rules/one-shot.md proves cut by cut.

A column holds one variable's value at each query, as an integer with a bit for each row. So does
a member's answer. A solution is a column for each variable that gives all members distinct answers.
Columns and answers are below 2^20, and a count of steps is far below 2^63.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from anova_verify.checker.replay.compiled import Kernel, helper

Integers = NDArray[np.int64]

UNLISTED = -1


class Problem(NamedTuple):
    """Members are numbered by their last variable: `starts[k]` of them use none from xk on.

    Member m is the earlier member `rest[m]`, plus its last variable times the variables in
    `factors[m]`. That row is padded with d, whose column is all ones.
    """

    d: int
    rows: int
    fixed: int  # This many columns are given. The others are free.
    symmetric: bool
    reordered: int  # Cut 4 is tried on up to this many free columns. Any number is sound.
    vectors: Integers  # Every possible column, in the order of the search.
    rank: Integers  # The place of each in that order.
    starts: Integers
    rest: Integers
    factors: Integers
    allowed: NDArray[np.bool_]  # [order of the columns, point]. With no orders, all are allowed.


class Stack(NamedTuple):
    """All that is known at depth k depends only on the columns before k."""

    columns: Integers
    apart: Integers  # Bit r of `apart[k]`: rows r and r + 1 differ in a free column before k.
    candidates: Integers  # Column k is one of `candidates[k, :listed[k]]`,
    listed: Integers
    tried: Integers  # and this many of them have had their turn.
    viable: Integers  # Only this many, from the first on, leave enough for the later columns.
    answers: Integers  # For each member.
    cofactors: Integers  # For each member, the product of its `factors`.
    owner: Integers  # For each answer, the member that had it last. It may be out of date.
    seen: NDArray[np.bool_]  # For each answer. All false between the calls of `count_viable`.


@Kernel
def advance(problem: Problem, stack: Stack, floor: int, depth: int, budget: int) -> tuple[int, int]:
    """Go on from `depth` for about `budget` steps. Returns the depth reached, and the steps.

    That depth is d at a solution, and below `floor` if no solution is left to find.
    """
    columns, listed, tried, apart = stack.columns, stack.listed, stack.tried, stack.apart
    steps = 0
    while depth >= floor and steps < budget:
        steps += 1
        if listed[depth] == UNLISTED:
            steps += list_candidates(problem, stack, depth)
            steps += count_viable(problem, stack, depth)
        if tried[depth] >= stack.viable[depth]:  # Cuts 3 and 5.
            depth -= 1
            continue
        column = stack.candidates[depth, tried[depth]]
        tried[depth] += 1
        if sort_rows(column, column, apart[depth]) != column:  # Cut 2.
            continue
        columns[depth] = column
        if problem.symmetric and depth - problem.fixed < problem.reordered:
            earlier, cost = reorders_earlier(problem, stack, depth + 1)  # Cut 4.
            steps += cost
            if earlier:
                continue
        # A candidate has no clash. This records its answers for the depths below.
        first_clash(stack, problem.rest, problem.starts[depth], problem.starts[depth + 1], column)
        if depth + 1 < problem.d:
            depth += 1
            apart[depth] = apart[depth - 1] | (column ^ column >> 1)
            listed[depth] = UNLISTED
        elif rows_are_allowed(problem, columns):
            return problem.d, steps
        else:
            steps += problem.rows * problem.d + len(problem.allowed)
    return depth, steps


@helper
def list_candidates(problem: Problem, stack: Stack, depth: int) -> int:
    """List the vectors that can follow the columns before `depth`. Returns the steps taken."""
    start, end = problem.starts[depth], problem.starts[depth + 1]
    set_cofactors(problem, stack, depth)
    pool = problem.vectors
    if problem.symmetric and depth > problem.fixed:  # Cut 3.
        pool = stack.candidates[depth - 1, stack.tried[depth - 1] : stack.listed[depth - 1]]
    count, steps = 0, end - start
    spare = len(pool) - (problem.d - depth if problem.symmetric else 1)
    for vector in pool:
        clash = first_clash(stack, problem.rest, start, end, vector)
        steps += 1 + clash - start
        if clash == end:  # Cut 1.
            stack.candidates[depth, count] = vector
            count += 1
        elif (spare := spare - 1) < 0:  # Cut 3: too few can remain.
            break
    stack.listed[depth], stack.tried[depth] = count, 0
    return int(steps)


@helper
def set_cofactors(problem: Problem, stack: Stack, depth: int) -> None:
    for member in range(problem.starts[depth], problem.starts[depth + 1]):
        product = stack.columns[problem.d]
        for i in range(problem.factors.shape[1]):
            product &= stack.columns[problem.factors[member, i]]
        stack.cofactors[member] = product


@helper
def count_viable(problem: Problem, stack: Stack, depth: int) -> int:
    """Find how many of the candidates can start the columns from `depth` on. Returns the steps."""
    candidates, listed = stack.candidates[depth], stack.listed[depth]
    needed = problem.d - depth if problem.symmetric else 1
    viable, steps = listed - needed + 1, 0
    for member in range(problem.starts[depth], problem.starts[depth + 1]):
        if viable <= 0:
            break
        cofactor = stack.cofactors[member]
        if problem.rest[member] or cofactor == stack.columns[problem.d]:
            continue
        first, distinct = listed, 0  # Cut 5: the candidates from `first` on give so many answers.
        while first > 0 and distinct < needed:
            first -= 1
            distinct += not stack.seen[candidates[first] & cofactor]
            stack.seen[candidates[first] & cofactor] = True
        for place in range(first, listed):
            stack.seen[candidates[place] & cofactor] = False
        viable = min(viable, first + 1) if distinct == needed else 0
        steps += listed - first
    stack.viable[depth] = viable
    return int(steps)


@helper
def first_clash(stack: Stack, rest: Integers, start: int, end: int, column: int) -> int:
    """Record the answers of these members, with this column for their last variable.

    Returns the first of them that answers like an earlier member, or `end` if none does.
    """
    answers, owner = stack.answers, stack.owner
    for member in range(start, end):
        answer = answers[rest[member]] ^ (stack.cofactors[member] & column)
        other = owner[answer]
        if other < member and answers[other] == answer:
            return member
        answers[member], owner[answer] = answer, member
    return end


@helper
def sort_rows(column: int, key: int, apart: int) -> int:
    """The column, after the exchanges of rows that bring the ones of `key` before its zeros.

    Only neighbouring rows that are not `apart` are exchanged.
    """
    while True:
        unsorted = ~key & key >> 1 & ~apart  # Bit r: the key has 0 in row r, and 1 in the next.
        if not unsorted:
            return column
        key ^= unsorted | unsorted << 1
        unequal = (column ^ column >> 1) & unsorted
        column ^= unequal | unequal << 1


@helper
def reorders_earlier(problem: Problem, stack: Stack, end: int) -> tuple[bool, int]:
    """Whether permuting the free columns before `end`, and the rows, gives an earlier list.

    The steps taken are returned too.
    """
    steps = 0
    forms = [stack.columns[:end].copy()]  # Permuted copies, which agree with it before `place`.
    for place in range(problem.fixed, end):
        own, apart = stack.columns[place], stack.apart[place]
        agreeing = forms[:0]
        for form in forms:
            for other in range(place, end):
                steps += 1
                moved = sort_rows(form[other], form[other], apart)
                if problem.rank[moved] < problem.rank[own]:
                    return True, steps
                if moved == own:
                    longer = form.copy()
                    for later in range(place, end):
                        longer[later] = sort_rows(form[later], form[other], apart)
                    longer[place], longer[other] = longer[other], longer[place]
                    agreeing.append(longer)
                    steps += 2 * end
        forms = agreeing
    return False, steps


@helper
def rows_are_allowed(problem: Problem, columns: Integers) -> bool:
    """Whether some order of the columns makes each row an allowed point."""
    points = np.zeros(problem.rows, np.int64)
    for row in range(problem.rows if len(problem.allowed) else 0):
        for variable in range(problem.d):
            points[row] |= (columns[variable] >> row & 1) << variable
    for allowed in problem.allowed:
        for point in points:
            if not allowed[point]:
                break
        else:
            return True
    return len(problem.allowed) == 0
