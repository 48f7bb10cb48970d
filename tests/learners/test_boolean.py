import random
from itertools import product

import networkx
import numpy as np
import pytest

from anova_verify.algebra.arrays import ball
from anova_verify.algebra.polynomial import Polynomial
from anova_verify.learners import oracle
from anova_verify.learners.boolean import sparse
from anova_verify.learners.boolean.learner import learn
from anova_verify.learners.boolean.plans import decode, plan, plan_size
from anova_verify.model.bits import evaluation_matrix, mask_monomial
from anova_verify.model.errors import InputError, LimitError, NoFitError
from anova_verify.model.family import Family


@pytest.mark.parametrize(
    "family",
    [
        Family(1),
        Family(3, sparsity=0),
        Family(3, degree=0),
        Family(3, degree=2),
        Family(3, sparsity=2),
        Family(3, sparsity=5),
        Family(4, sparsity=3),
        Family(6, sparsity=1),
        Family(4, degree=2, sparsity=1),
        Family(11, degree=1, sparsity=2),
        Family(4, graph=networkx.path_graph(4), sparsity=3),
        Family(4, monomials=[(0,), (0, 1), (0, 1, 2, 3), (2, 3), (1, 2, 3)]),
        Family(2, monomials=[]),
    ],
    ids=str,
)
def test_every_list_of_answers_gives_its_member_or_no_fit(family):
    points = plan(family)
    members = {
        tuple(evaluation_matrix(points, terms).sum(axis=1) % 2): terms for terms in family.members()
    }
    assert len(members) == family.size and len(points) == plan_size(family)
    for answers in product((0, 1), repeat=len(points)):
        if answers in members:
            assert decode(family, answers).monomials == members[answers]
        else:
            with pytest.raises(NoFitError, match="fit none"):
                decode(family, answers)


def sub_cube(draw, d, dimension):
    masks = [draw.getrandbits(d)]
    for variable in draw.sample(range(d), dimension):
        masks += [mask ^ 1 << variable for mask in masks]
    return masks


@pytest.mark.parametrize(("d", "sparsity"), [(5, 7), (6, 15), (8, 31), (9, 12), (12, 63), (70, 7)])
def test_sparse_decoding_of_terms_that_hide_each_other(d, sparsity):
    draw, k = random.Random(d), sparsity.bit_length()
    points = ball(d, k)
    for _ in range(12):
        pool = sub_cube(draw, d, draw.randint(k, k + 1)) + sub_cube(draw, d, draw.randint(0, k))
        for masks in (pool[:sparsity], draw.sample(pool, sparsity)):
            f = Polynomial(d, map(mask_monomial, masks))
            assert sparse.decode(d, sparsity, f(points)) == f


@pytest.mark.parametrize(
    ("d", "degree", "sparsity", "queries"),
    [(1000, 1, 3, 31), (63, 1, 5, 28), (130, 2, 3, 1177), (255, 3, 2, 18473)],
)
def test_degree_and_sparsity_together_need_less_than_either(d, degree, sparsity, queries):
    family, draw = Family(d, degree=degree, sparsity=sparsity), random.Random(d)
    assert queries < min(
        plan_size(Family(d, degree=degree)), plan_size(Family(d, sparsity=sparsity))
    )
    for number in range(12):
        variables = range(d) if number % 2 else draw.sample(range(d), degree + 1)
        sizes = [max(degree - draw.randrange(3) * (number % 3), 0) for _ in range(sparsity)]
        f = Polynomial(d, [draw.sample(variables, size) for size in sizes])
        found = learn(f, family)
        assert (found, found.queries) == (f, queries)


def test_corrupted_answers_never_give_a_polynomial_that_contradicts_them():
    family, generator = Family(60, degree=2, sparsity=2), np.random.default_rng(0)
    points = plan(family)
    f = Polynomial(60, [(3, 50), (7,)])
    for share in np.geomspace(0.002, 0.5, 25):
        answers = f(points) ^ (generator.random(len(points)) < share)
        answers[generator.integers(len(points))] ^= 1
        with pytest.raises(NoFitError):
            decode(family, answers)


def test_the_thesis_sizes():
    f = Polynomial(64, map(mask_monomial, sub_cube(random.Random(0), 64, 4)[1:]))
    found = learn(f, Family(64, sparsity=15))
    assert (found, found.queries) == (f, 679_121)
    g = Polynomial(200, [(), (199,), (0, 64), (63, 128, 199)])
    found = learn(g, Family(200, degree=3))
    assert (found, found.queries) == (g, 1_333_501)


def test_large_plans_are_asked_in_batches_that_the_oracle_may_overwrite(monkeypatch):
    monkeypatch.setattr(oracle, "BATCH_CELLS", 50)
    f, sizes = Polynomial(10, [(1, 9), ()]), []

    def scribbling(points):
        sizes.append(len(points))
        answers = f(points).tolist()
        points[:] = 0
        return answers

    assert learn(scribbling, Family(10, degree=2), extra=7) == f
    assert sizes == [5] * 11 + [1, 5, 2]


@pytest.mark.parametrize(
    ("family", "outsider"),
    [
        (Family(30, degree=2), Polynomial(30, [(4, 5, 6)])),
        (
            Family(90, sparsity=1),
            Polynomial(90, [[*range(40), *more] for more in [(), (50,), (60,), (50, 60)]]),
        ),
    ],
)
def test_only_extra_queries_notice_this_broken_promise(family, outsider):
    assert learn(outsider, family, extra=0) == Polynomial(family.d)
    with pytest.raises(NoFitError, match="extra queries"):
        learn(outsider, family, extra=20_000)


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (lambda points: [0], "must be 4 bits, not 1"),
        (lambda points: 1 - 2 * points[:, 0].astype(int), "0 or 1, and gave -1 at 100"),
        (lambda points: points, "shape"),
        (lambda points: None, "must be a list"),
        (7, "callable"),
    ],
)
def test_bad_oracles_are_named(answer, message):
    with pytest.raises(InputError, match=message):
        learn(answer, Family(3, degree=1))


def test_a_plan_past_the_limit_is_refused_before_any_query():
    for family in (Family(1000), Family(1000, degree=5), Family(10_000, sparsity=10**9)):
        with pytest.raises(LimitError, match="queries"):
            learn(pytest.fail, family)
    with pytest.raises(LimitError, match="one array"):
        plan(Family(1000, degree=2))


@pytest.mark.parametrize("oracle", [lambda x: x[0] & x[1], lambda x: x[30], lambda a, b, c: a])
def test_an_oracle_for_a_single_point_is_told_what_it_gets(oracle):
    with pytest.raises((InputError, IndexError, TypeError), match="a row for each point"):
        learn(oracle, Family(3))


def test_a_polynomial_in_fewer_variables_is_no_oracle_for_the_family():
    with pytest.raises(InputError, match="d = 2, and the family has d = 5"):
        learn(Polynomial.parse("x0*x1"), Family(5, degree=2))
