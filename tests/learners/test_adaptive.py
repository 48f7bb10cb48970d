import random
from functools import partial
from itertools import combinations

import numpy as np
import pytest

import anova_verify as av
from anova_verify.learners.boolean.certified_tree import TreeLearner
from anova_verify.learners.boolean.plans import plan_size
from anova_verify.learners.oracle import Counted
from anova_verify.testing import assert_learns

learn = partial(av.learn, adaptive=True)


def flat(generator, d, dimension):
    masks = {generator.getrandbits(d)}
    while len(masks) < 2**dimension:
        step = generator.getrandbits(d)
        masks |= {mask ^ step for mask in masks}
    return [[i for i in range(d) if mask >> i & 1] for mask in masks]


@pytest.mark.parametrize(("d", "sparsity", "most"), [(3, 2, 6), (4, 2, 8), (4, 4, 13), (3, 4, 8)])
def test_every_member_is_learned(d, sparsity, most):
    family = av.Family(d, sparsity=sparsity)
    targets = [av.Polynomial(d, terms) for terms in family.members()]
    found = [learn(f, family) for f in targets]
    assert found == targets and max(f.queries for f in found) == most


@pytest.mark.parametrize(
    ("d", "j", "most"), [(64, 1, 128), (40, 2, 859), (70, 2, 2554), (9, 3, 136)]
)
def test_flats_and_halves_of_flats_are_learned(d, j, most):
    generator, family = random.Random(d), av.Family(d, sparsity=2**j)
    for _ in range(10):
        whole = av.Polynomial(d, flat(generator, d, j))
        half = av.Polynomial(d, generator.sample(flat(generator, d, j + 1), 2**j))
        found = [learn(f, family) for f in (whole, half)]
        assert found == [whole, half] and most == found[0].queries >= found[1].queries


@pytest.mark.parametrize(("d", "sparsity", "most"), [(64, 2, 128), (40, 4, 859)])
def test_the_harness_passes_it(d, sparsity, most):
    report = assert_learns(
        learn, av.Family(d, sparsity=sparsity), most, adaptive=True, time_limit=0.3
    )
    assert report.queries == most


def test_it_never_asks_more_than_the_plan():
    generator = random.Random(0)
    for d in (1, 2, 5, 12, 30):
        for degree in (0, 1, 2, None):
            for sparsity in (0, 1, 2, 3, 4, 5):
                family = av.Family(d, degree=degree, sparsity=sparsity)
                sizes = [generator.randint(0, family.max_degree) for _ in range(family.max_terms)]
                f = av.Polynomial(d, [generator.sample(range(d), size) for size in sizes])
                found = learn(f, family)
                assert found == f and found.queries <= plan_size(family)


def test_any_oracle_gets_a_member_that_fits_its_answers_or_none():
    generator, family, refused = np.random.default_rng(0), av.Family(6, sparsity=4), 0
    terms = list(combinations(range(6), 4))
    for _ in range(300):
        f, asked = av.Polynomial(6, generator.permutation(terms)[: generator.integers(4, 9)]), []
        try:
            found = learn(lambda x, f=f, asked=asked: (asked.extend(x), f(x))[1], family)
        except av.NoFitError:
            refused += 1
        else:
            assert found.belongs_to(family) and (found(asked) == f(asked)).all()
    assert 0 < refused < 300


def test_too_many_queries_are_refused():
    with pytest.raises(av.InputError, match="the limit is"):
        learn(av.Polynomial(1000), av.Family(1000, sparsity=64))


@pytest.mark.parametrize(
    "family", [av.Family(4, degree=2, sparsity=3), av.Family(3, sparsity=0), av.Family(3)]
)
def test_a_certified_tree_learns_in_its_depth(family, tmp_path):
    answer = av.min_queries(family, adaptive=True, out=tmp_path)
    learner, counts = TreeLearner(answer.certificate.path), []
    for terms in family.members():
        oracle = Counted(av.Polynomial(family.d, terms))
        assert learner(oracle).monomials == terms
        counts.append(oracle.queries)
    assert max(counts) == learner.depth == answer.upper
    assert_learns(TreeLearner(answer), family, answer.upper, adaptive=True)


def test_a_tree_learner_refuses_what_it_cannot_run(tmp_path):
    answer = av.min_queries(av.Family(3, sparsity=2), adaptive=True, out=tmp_path)
    with pytest.raises(av.InputError, match="this tree is for"):
        TreeLearner(answer)(av.Polynomial(3), av.Family(3))
    with pytest.raises(av.InputError, match="no decision tree"):
        TreeLearner(av.min_queries(av.Family(40, sparsity=2), adaptive=True))
    for source in (3, tmp_path, tmp_path / "missing.json"):
        with pytest.raises(av.InputError):
            TreeLearner(source)
    path = answer.certificate.path
    path.write_text(answer.certificate.text.replace('"sparsity":2', '"sparsity":3'))
    with pytest.raises(av.AnovaVerifyError, match="two members"):
        TreeLearner(path)
