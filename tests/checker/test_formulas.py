"""docs/formulas.md, followed word for word in plain lists, gives the checker's formulas.

Released refutations cite clauses by number, so this order can never change.
"""

import random
from itertools import combinations, product

import numpy as np
import pytest

import anova_verify as av
from anova_verify.checker.core.encodings import function, odd_cover
from anova_verify.checker.core.encodings.hitting_set import hitting_set
from anova_verify.checker.core.encodings.identifies import light_difference
from anova_verify.checker.core.encodings.min_queries import query_matrix
from anova_verify.checker.core.encodings.null_weight import light_vector
from anova_verify.checker.core.session import silent
from anova_verify.model.codes import NullWeight
from anova_verify.model.questions import Identifies, MinQueries, NoFunction, OddCover
from tests.support.cnf import clauses_of


class Manual:
    def __init__(self):
        self.top, self.clauses = 1, [[1]]

    def new(self, count, *more):
        if more:
            return [self.new(*more) for _ in range(count)]
        self.top += count
        return list(range(self.top - count + 1, self.top + 1))

    def add(self, *literals):
        self.clauses.append(list(literals) or [-1])

    def xor(self, a, b):
        z = self.new(len(a))
        for p, q, r in ((1, 1, -1), (1, -1, 1), (-1, 1, 1), (-1, -1, -1)):
            for i in range(len(a)):
                self.add(p * a[i], q * b[i], r * z[i])
        return z

    def parity(self, x):
        while len(x) > 1:
            even = len(x) - len(x) % 2
            x = self.xor(x[0:even:2], x[1:even:2]) + x[even:]
        return x[0] if x else -1

    def count(self, x, least, most):
        if least > min(most, len(x)):
            self.add(-1)
            return
        up = most + 1 if most < len(x) else 0
        cap, x = max(up, least), list(x)
        while len(x).bit_count() != 1:
            x.append(-1)
        nodes, w = [[1, literal, -1] for literal in x], 1
        while len(nodes) > 1:
            width = min(2 * w, max(cap, 1))
            above = [[1, *self.new(width), -1] for _ in nodes[::2]]
            triples = list(zip(nodes[::2], nodes[1::2], above, strict=True))
            for a in range(min(w, cap) + 1):
                for (left, right, node), b in product(triples, range(a == 0, min(w, up - a) + 1)):
                    self.add(-left[a], -right[b], node[a + b])
                last = min(w, min(least, 2 * w) - a - 1)
                for (left, right, node), b in product(triples, range(last + 1)):
                    self.add(left[a + 1], right[b + 1], -node[a + b + 1])
            nodes, w = above, width
        self.add(nodes[0][least])
        if up:
            self.add(-nodes[0][up])

    def ascending(self, low, high, width, last):
        tied = self.new(len(low), width + 1)
        cells = list(product(range(len(low)), range(width)))
        for row in tied:
            self.add(row[0])
        for i, j in cells:
            self.add(-tied[i][j], -low[i][j], high[i][j])
        for i, j in cells:
            self.add(-tied[i][j], -low[i][j], tied[i][j + 1])
        for i, j in cells:
            self.add(-tied[i][j], high[i][j], tied[i][j + 1])
        for row in tied:
            self.add(-row[width], last)

    def matches(self, formula):
        return (self.top, self.clauses) == (formula.variable_count, clauses_of(formula))


@pytest.fixture(params=range(25))
def rng(request):
    return random.Random(request.param)


def points(rng, d, most):
    return tuple("".join(rng.choices("01", k=d)) for _ in range(rng.randint(0, most)))


def sets(rng, d):
    subsets = [s for size in range(d + 1) for s in combinations(range(d), size)]
    return tuple(rng.sample(subsets, rng.randint(1, min(5, len(subsets)))))


def test_no_function(rng):
    d = rng.randint(1, 3)

    def span(top):
        return rng.choice([None, tuple(sorted(rng.choices(range(top + 2), k=2)))])

    def parities():
        some = range(rng.randint(0, 2))
        return [av.Parity(rng.randint(0, 1), points(rng, d, 3), sets(rng, d)) for _ in some]

    spans, listed = (span(d), span(2**d), span(2**d)), (points(rng, d, 2), points(rng, d, 2))
    question, f = NoFunction(d, *spans, *listed, parities(), parities()), Manual()
    first = f.new(2**d)
    last = list(first)
    for m in range(d):
        clear = [i for i in range(2**d) if not i >> m & 1]
        sums = f.xor([last[i] for i in clear], [last[i + 2**m] for i in clear])
        for i, z in zip(clear, sums, strict=True):
            last[i + 2**m] = z
    v, c = (first, last) if question.weight and not question.sparsity else (last, first)

    def literal(parity):
        values = f.parity([v[int(p[::-1], 2)] for p in parity.points])
        odd = f.parity([values, f.parity([c[sum(2**i for i in m)] for m in parity.monomials])])
        return odd if parity.total else -odd

    for sign, some in ((-1, question.zeros), (1, question.ones)):
        for p in some:
            f.add(sign * v[int(p[::-1], 2)])
    for parity in question.all_of:
        f.add(literal(parity))
    if question.any_of:
        f.add(*map(literal, question.any_of))
    if question.degree:
        least, most = question.degree
        f.clauses += [[-c[i]] for i in range(2**d) if i.bit_count() > most]
        if least:
            f.add(*(c[i] for i in range(2**d) if i.bit_count() >= least))
    for literals, ends in ((v, question.weight), (c, question.sparsity)):
        if ends:
            f.count(literals, *ends)
    assert f.matches(function.encode(question).formula)


def test_odd_cover(rng):
    d = rng.randint(1, 5)
    question, bound, f = OddCover(d, sets(rng, d)), rng.randint(0, d), Manual()
    x, s = f.new(d), f.new(len(question.sets))
    for size in range(d + 1):
        run = [(s[k], members) for k, members in enumerate(question.sets) if len(members) == size]
        f.clauses += [[-covered, x[i]] for covered, members in run for i in members]
        f.clauses += [[covered, *(-x[i] for i in members)] for covered, members in run]
    f.add(f.parity(s))
    f.count([-i for i in x], 0, d - bound - 1)
    assert f.matches(odd_cover.encode(question, bound + 1)[0])


def test_null_weight(rng):
    length = rng.randint(1, 7)
    rows, generator, weight = points(rng, length, 4), rng.random() < 0.5, rng.randint(1, length)
    f = Manual()
    x = f.new(length)
    if generator:
        y = f.new(len(rows))
        for j in range(length):
            f.add(-f.parity([x[j], *(y[i] for i, row in enumerate(rows) if row[j] == "1")]))
    else:
        for row in rows:
            f.add(-f.parity([-1, *(x[j] for j in range(length) if row[j] == "1")]))
    if (observables := rng.choice([None, points(rng, length, 3)])) is None:
        f.add(*x)
    else:
        f.add(*[f.parity([x[j] for j in range(length) if row[j] == "1"]) for row in observables])
    f.count(x, 0, weight - 1)
    question = NullWeight(length, rows, generator, observables=observables)
    assert f.matches(light_vector(question, weight, silent)[0])


def test_hitting_set(rng):
    width, demand, f = rng.randint(1, 4), rng.choice([1, 3]), Manual()
    copies, most = rng.choice([1, demand]), rng.randint(0, 4)
    supports = [rng.choices((0, 1), k=width) for _ in range(rng.randint(1, 3))]
    asked = f.new(width, copies)
    f.clauses += [[times[c], -times[c + 1]] for times in asked for c in range(copies - 1)]
    f.count([literal for times in asked for literal in times], 0, most)
    for support in supports:
        inside = [literal for q in range(width) if support[q] for literal in asked[q]]
        if demand == 1:
            f.add(*inside)
        else:
            f.count(inside, demand, len(inside))
    assert f.matches(hitting_set(np.array(supports), demand, copies, most)[0])


def test_identifies(rng):
    d, errors = rng.randint(1, 4), rng.randint(0, 1)
    family = av.Family(d, sparsity=rng.randint(1, 2), monomials=sets(rng, d))
    monomials, listed, f = family.allowed_monomials, points(rng, d, 6), Manual()
    c = f.new(len(monomials))
    ones = [[k for k, m in enumerate(monomials) if all(p[i] == "1" for i in m)] for p in listed]
    values = [f.parity([c[k] for k in some]) for some in ones]
    f.add(*c)
    f.count(c, 0, min(2 * family.sparsity, len(c)))
    f.count(values, 0, 2 * errors)
    assert f.matches(light_difference(Identifies(family, listed, errors), silent)[0])


def test_query_matrix(rng):
    d, n, errors = rng.randint(2, 3), rng.randint(1, 3), rng.randint(0, 1)
    family = av.Family(d, sparsity=rng.randint(1, 2), monomials=sets(rng, d))
    question = MinQueries(family, False, points(rng, d, 3) or None, errors)
    monomials, f = family.allowed_monomials, Manual()
    swaps = [pair for pair in combinations(range(d), 2) if rng.random() < 0.5]
    x = f.new(n, d)
    f.ascending(x[:-1], x[1:], d, -1)
    f.ascending(*([[row[swap[k]] for row in x] for swap in swaps] for k in (0, 1)), n, 1)
    if allowed := question.allowed:
        chosen = f.new(n, len(allowed))
        f.clauses += chosen
        for i, r, p in product(range(d), range(n), range(len(allowed))):
            f.add(-chosen[r][p], x[r][i] if allowed[p][i] == "1" else -x[r][i])
    v = f.new(len(monomials), n)
    for m, monomial in enumerate(monomials):
        f.clauses += [[-v[m][r], x[r][i]] for i in monomial for r in range(n)]
        f.clauses += [[v[m][r], *(-x[r][i] for i in monomial)] for r in range(n)]
    s, k = {((), r): -1 for r in range(n)}, 2 * errors + 1
    for size in range(1, min(2 * family.sparsity, len(monomials)) + 1):
        terms = list(combinations(range(len(monomials)), size))
        cells = list(product(terms, range(n)))
        sums = f.xor([s[t[:-1], r] for t, r in cells], [v[t[-1]][r] for t, r in cells])
        s |= dict(zip(cells, sums, strict=True))
        if not errors:
            f.clauses += [[s[t, r] for r in range(n)] for t in terms]
            continue
        at = dict(zip(terms, f.new(len(terms), n + 1, k + 1), strict=True))
        steps = list(product(terms, range(1, n + 1), range(1, k + 1)))
        f.clauses += [[-at[t][0][c]] for t in terms for c in range(1, k + 1)]
        f.clauses += [[-at[t][r][c], at[t][r - 1][c], s[t, r - 1]] for t, r, c in steps]
        f.clauses += [[-at[t][r][c], at[t][r - 1][c - 1]] for t, r, c in steps]
        f.clauses += [[at[t][n][k]] for t in terms]
    assert f.matches(query_matrix(question, n, swaps)[0])
