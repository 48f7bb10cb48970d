import shlex

import networkx
import numpy as np
import pytest

import anova_verify as av
from anova_verify import Family, Polynomial
from anova_verify.learners.boolean.adaptive import best_method
from anova_verify.learners.boolean.plans import decode
from anova_verify.testing import LearnerFailed, assert_learns, examine
from anova_verify.testing.targets import hard_cases, sample


def adaptive(oracle, family):
    return av.learn(oracle, family, adaptive=True)


def guess(family, answers):
    try:
        return decode(family, answers)
    except av.NoFitError:
        return []


def drops_the_constant(oracle, family):
    return [term for term in av.learn(oracle, family).monomials if term]


def skips_a_query(oracle, family):
    points = av.plan(family)
    place = len(points) - 3
    answers = oracle(np.delete(points, place, axis=0))
    return guess(family, np.insert(answers, place, 0)) or guess(
        family, np.insert(answers, place, 1)
    )


def uses_a_smaller_ball(oracle, family):
    smaller = Family(family.d, degree=1) if family.degree else Family(family.d, sparsity=1)
    return guess(smaller, oracle(av.plan(smaller)))


def exceeds_its_bound(oracle, family):
    f = av.learn(oracle, family)
    if f.sparsity == 2:
        oracle([[0] * family.d])
    return f


def stops_early(oracle, family):
    """Right and within its bound at sparsity 1, but not one-shot."""
    return av.learn(oracle, family) if oracle([[1] * family.d])[0] else []


@pytest.mark.parametrize("d", [4, 30])
@pytest.mark.parametrize("limit", ["degree", "sparsity"])
@pytest.mark.parametrize(
    ("learner", "kind"),
    [
        (drops_the_constant, "wrong"),
        (skips_a_query, "wrong"),
        (uses_a_smaller_ball, "wrong"),
        (exceeds_its_bound, "over-bound"),
    ],
)
def test_planted_faults_are_caught_and_replayed(learner, kind, limit, d):
    family = Family(d, **{limit: 2})
    with pytest.raises(AssertionError) as caught:
        assert_learns(learner, family)
    failure = caught.value.report.failure
    assert failure.kind == kind
    assert failure.target.belongs_to(family) and failure.target.sparsity <= 2
    assert all(failure.target([point]) == answer for point, answer in failure.transcript)
    with pytest.raises(LearnerFailed) as replayed:
        eval(failure.replay)
    assert replayed.value.report.failure == failure


@pytest.mark.parametrize(
    ("family", "exhaustive"),
    [
        (Family(3), True),
        (Family(4, sparsity=3), True),
        (Family(4, sparsity=0), True),
        (Family(4, graph=networkx.path_graph(4)), True),
        (Family(20, degree=1, sparsity=2), True),
        (Family(30, degree=2), False),
        (Family(30, sparsity=2), False),
        (Family(12, sparsity=4), False),
        (Family(70, sparsity=1), False),
        (Family(70, degree=2, sparsity=2), False),
        (Family(70, graph=networkx.wheel_graph(70)), False),
    ],
    ids=str,
)
@pytest.mark.parametrize("learner", [av.learn, adaptive])
def test_our_learners_pass(learner, family, exhaustive):
    samples = None if exhaustive else 20
    ours = best_method(family, learner is adaptive).queries
    report = assert_learns(
        learner, family, ours, adaptive=learner is adaptive, samples=samples, time_limit=0.3
    )
    assert report.exhaustive == exhaustive == ("not exhaustive" not in str(report))
    assert report.targets == family.size if exhaustive else report.targets > 20


@pytest.mark.parametrize("is_adaptive", [False, True])
def test_only_the_solver_finds_two_variables_that_are_never_parted(is_adaptive):
    family = Family(400, degree=1, sparsity=2)

    def merges(oracle, family):
        points = av.plan(Family(400, degree=1))
        points[:, 201] = points[:, 200]
        return decode(Family(400, degree=1), oracle(points))

    options = {"adaptive": is_adaptive, "samples": 0, "max_queries": 401}
    assert examine(merges, family, **options, time_limit=None).verdict == "failed"
    unsolved = examine(merges, family, **options, time_limit=0)
    assert unsolved.verdict == "passed" and "time limit" in str(unsolved)


def test_a_failure_is_shrunk():
    def blind_to_a_pair(oracle, family):
        return [term for term in av.learn(oracle, family).monomials if not {9, 17} <= set(term)]

    failure = examine(blind_to_a_pair, Family(30, sparsity=3)).failure
    assert (str(failure.target), str(failure.returned)) == ("x9*x17", "0")


def test_a_learner_that_adapts_passes_only_as_adaptive():
    family = Family(5, sparsity=1)
    assert examine(stops_early, family, 7).failure.kind == "adapts"
    assert examine(stops_early, family, 7, adaptive=True).verdict == "passed"


def test_learn_keeps_its_checks_where_the_harness_promises_nothing():
    def linear_first(oracle, family):
        try:
            return av.learn(oracle, Family(family.d, degree=1))
        except av.NoFitError:
            return av.learn(lambda points: oracle(points), Family(family.d, degree=2))

    report = assert_learns(linear_first, Family(3, degree=2, sparsity=2), 19, adaptive=True)
    assert report.queries == 4 + 8 + 7
    assert av.learn(Polynomial(3), Family(3, degree=2, sparsity=2)).checks == 8


@pytest.mark.parametrize("d", [12, 70])
def test_a_learner_may_add_up_its_answers(d):
    def by_mask(oracle, family):
        answers = oracle(1 - np.tri(d + 1, d, -1, int) + np.tri(d + 1, d, -2, int))
        missing = sum(a << i for i, a in enumerate(answers[1:]))
        return [[i for i in range(d) if not missing >> i & 1]] if answers[0] else []

    assert_learns(by_mask, Family(d, sparsity=1), samples=10)


def test_order_and_batches_are_no_adaptation():
    generator = np.random.default_rng(0)

    def shuffled(oracle, family):
        points = av.plan(family)
        answers = {i: oracle(points[[i]])[0] for i in generator.permutation(len(points))}
        return decode(family, [answers[i] for i in range(len(points))])

    def padded(oracle, family):
        points = np.vstack([av.plan(family), generator.integers(0, 2, (9, family.d))])
        return decode(family, oracle(points)[:-9])

    def checked(oracle, family):
        return av.learn(oracle, family, extra=9, seed=generator.integers(10**9))

    family = Family(4, degree=1)
    assert examine(shuffled, family).verdict == examine(padded, family, 14).verdict == "passed"
    assert "from run to run" in examine(checked, family, 14).failure.reason


def endless(oracle, family):
    while True:
        try:
            oracle(av.plan(family))
        except Exception:
            continue


@pytest.mark.parametrize(
    ("learner", "message"),
    [
        (lambda oracle, family: 1 / 0, "ZeroDivisionError"),
        (lambda oracle, family: (1 / 0 for _ in "x"), "ZeroDivisionError"),
        (lambda oracle, family: exit(0), "SystemExit"),
        (lambda oracle, family: None, "must return a Polynomial or its monomials, not None"),
        (lambda oracle, family: [(7,)], "from 0 to 2, not 7"),
        (lambda oracle, family: oracle([[0, 1, 2]]), "entry 2 must be 0 or 1, not 2"),
        (endless, "asked 8 queries, over its bound of 4"),
    ],
)
def test_misbehaviour_is_a_failure_with_its_cause(learner, message):
    with pytest.raises(LearnerFailed, match=message):
        assert_learns(learner, Family(3, degree=1))


def test_a_certified_optimum_serves_as_the_bound():
    family = Family(4, degree=1, sparsity=2)
    optimum = av.min_queries(family)
    assert "5 queries, over its bound of 4" in str(examine(av.learn, family, optimum))
    with pytest.raises(av.InputError, match="max_queries must bound"):
        examine(av.learn, family, optimum, adaptive=True)


@pytest.mark.parametrize(
    "family",
    [Family(70), Family(90, sparsity=4), Family(40, degree=2, sparsity=3), Family(9, degree=3)],
    ids=str,
)
def test_targets_are_members(family):
    generator = np.random.default_rng(0)
    drawn = [*sample(family, 6, generator)]
    assert len(set(drawn)) == 6
    assert all(f.belongs_to(family) and Polynomial(f.d, f.monomials) == f for f in drawn)


def test_hard_cases_hold_the_indicators_of_theorem_5():
    family = Family(30, sparsity=4)
    cases = [f for f in hard_cases(family, np.random.default_rng(0)) if f.degree == 30]
    ball = av.plan(Family(30, sparsity=3))
    assert sorted(np.flatnonzero(f(ball)).tolist() for f in cases) == [[i] for i in range(466)]


def test_the_command_reports_and_replays(cli, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path / "restores the path")
    (tmp_path / "chatty_learner.py").write_text(
        "import anova_verify as av\n"
        "def learn(oracle, family):\n"
        "    print('thinking')\n"
        "    return av.learn(oracle, family).monomials[:1]\n"
    )
    passed = cli("test-learner", "chatty_learner:learn", "-d", 3, "--sparsity", 1, "--json")
    assert (passed.code, passed.json[0]["verdict"], passed.json[0]["exhaustive"]) == (
        0,
        "passed",
        True,
    )
    assert passed.json[0]["counterexample"] is None
    failed = cli("test-learner", "chatty_learner.py:learn", "-d", 3, "--degree", 1, "--json")
    example = failed.json[0]["counterexample"]
    assert (failed.code, example["target"], example["returned"]) == (1, [[], [0]], [[]])
    replayed = cli(*shlex.split(example["replay"])[1:])
    assert replayed.code == 1 and "Target:   x0 + 1" in replayed.out and "100 -> 0" in replayed.out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["anova_verify"], "MODULE:FUNCTION"),
        (["no_such_module:learn"], "No module named"),
        (["anova_verify:nothing"], "no attribute"),
        (["math:pi"], "callable"),
        (["anova_verify:learn", "--target", "x0*x1"], "the target must be one of"),
        (["anova_verify:learn", "--max-queries", -1], "max_queries"),
        (["anova_verify:learn", "--time-limit", -1], "time limit"),
    ],
)
def test_bad_usage_exits_with_2(cli, monkeypatch, tmp_path, arguments, message):
    monkeypatch.syspath_prepend(tmp_path)
    outcome = cli("test-learner", *arguments, "-d", 3, "--degree", 1)
    assert outcome.code == 2 and message in outcome.err
