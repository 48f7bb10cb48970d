import random
from itertools import combinations

import networkx
import pytest

import anova_verify as av
from anova_verify import Family, Polynomial

FAMILIES = [
    Family(30, degree=1),
    Family(30, degree=2),
    Family(12, degree=6),
    Family(64, sparsity=1),
    Family(64, sparsity=2),
    Family(9, sparsity=2),
    Family(30, sparsity=2),
    Family(20, sparsity=3),
    Family(10, sparsity=4),
    Family(200, degree=1, sparsity=3),
    Family(100, degree=2, sparsity=2),
    Family(20, degree=5, sparsity=2),
    Family(70, graph=networkx.wheel_graph(70)),
    Family(20, graph=networkx.cycle_graph(20), sparsity=2),
    Family(40, monomials=[range(i, 3 * i) for i in range(13)] + [range(40), range(1, 40)]),
]


def random_term(draw, d, length, top):
    sizes = {"short": (0, min(3, top)), "any": (0, top), "long": (max(top - 3, 0), top)}
    return tuple(sorted(draw.sample(range(d), draw.randint(*sizes[length]))))


def near_miss(draw, family, length):
    """A member with as many terms as it may have, and one more term, which is allowed or not."""
    d, top = family.d, family.max_degree
    while True:
        count = min(family.max_terms, 8)
        if family.monomials is None:
            terms = [random_term(draw, d, length, top) for _ in range(count)]
        else:
            terms = draw.sample(family.monomials, count)
        too_long = draw.sample(range(d), min(top + 1, d))
        more = [random_term(draw, d, length, top), random_term(draw, d, length, d), too_long]
        if top < d and draw.random() < 0.25:
            terms.pop()
        f = Polynomial(d, [*terms, draw.choice(more if top < d else more[:1])])
        if not f.belongs_to(family):
            return f


def missed(family, adaptive, length, trials):
    draw, count = random.Random(length), 0
    for _ in range(trials):
        try:
            av.learn(near_miss(draw, family, length), family, adaptive)
        except av.NoFitError:
            continue
        count += 1
    return count


@pytest.mark.parametrize("family", FAMILIES, ids=str)
@pytest.mark.parametrize("adaptive", [False, True])
def test_one_term_or_one_degree_too_many_is_caught(family, adaptive):
    assert [missed(family, adaptive, length, 34) for length in ("short", "any", "long")] == [0] * 3


@pytest.mark.parametrize(("d", "j"), [(90, 1), (28, 2), (16, 3)])
def test_a_sub_cube_does_not_get_past_the_adaptive_learner(d, j):
    draw, family = random.Random(d), Family(d, sparsity=2**j)
    for _ in range(25):
        corner, sides = set(random_term(draw, d, "any", d)), draw.sample(range(d), j + 1)
        terms = [corner ^ set(part) for size in range(j + 2) for part in combinations(sides, size)]
        with pytest.raises(av.NoFitError):
            av.learn(Polynomial(d, draw.sample(terms, 2**j + 1)), family, adaptive=True)
    assert av.learn(Polynomial(d, [()]), Family(d, sparsity=2), adaptive=True).checks == 257


def test_any_one_unlisted_term_is_caught():
    family = Family(60, monomials=[range(60), range(5, 50), range(5, 49), (1, 2)])
    for term in family.monomials:
        for i in term:
            f = Polynomial(60, [set(term) - {i}])
            if not f.belongs_to(family):
                with pytest.raises(av.NoFitError):
                    av.learn(f, family)


@pytest.mark.parametrize(("d", "degree"), [(30, 2), (30, 3), (20, 4), (16, 6)])
def test_the_rarest_difference_of_one_degree_too_many_is_caught(d, degree):
    draw, family = random.Random(d), Family(d, degree=degree)
    for seed in range(20):
        variables = draw.sample(range(d), degree + 2)
        # Two terms that cancel where all is one, and differ on 2^-(degree + 1) of the points.
        f = Polynomial(d, list(combinations(variables, degree + 1))[:2])
        with pytest.raises(av.NoFitError, match="extra queries"):
            av.learn(f, family, seed=seed)


@pytest.mark.parametrize(
    ("family", "extra", "queries", "checks"),
    [
        (Family(30, degree=2), None, 466, 256),
        (Family(30, degree=2), 0, 466, 0),
        (Family(30, degree=2), 1, 466, 1),
        (Family(30, degree=2), 1001, 466, 1001),
        (Family(20, degree=4), None, 6196, 512),
        (Family(5, degree=1), None, 6, 32),
        (Family(5), None, 32, 0),
        (Family(64, sparsity=0), None, 0, 256),
    ],
)
def test_queries_and_checks_add_up_to_what_was_asked(family, extra, queries, checks):
    f, asked = Polynomial(family.d, [(1,)][: family.max_terms]), []
    found = av.learn(lambda points: asked.extend(points) or f(points), family, extra=extra)
    assert (found, found.queries, found.checks) == (f, queries, checks)
    assert len(asked) == queries + checks
