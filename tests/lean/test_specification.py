"""The definitions of Spec.lean give the values that brute force does.

They range over all polynomials or all trees, so they cannot be run. But where the Lean checker
accepts an exact answer, its soundness theorem says that the definitions have that very value.
"""

import random
from collections import Counter

import anova_verify as av
from tests.support.fuzz import is_true, truth
from tests.support.second_checker import by_lean


def bits(rng, length, count):
    return ["".join(rng.choices("01", k=length)) for _ in range(count)]


def subsets(rng, d, count):
    return [[i for i in range(d) if mask >> i & 1] for mask in rng.sample(range(2**d), count)]


def tiny_answers(rng):
    n = rng.randint(2, 8)
    rows, others = bits(rng, n, rng.randint(1, 5)), bits(rng, n, 2)
    for generator in (False, True):
        yield av.null_weight(rows, generator)
        yield av.null_weight(rows, generator, observables=others)
    yield av.null_weight(rows, True, outside=others)
    yield av.null_weight(rows, syndrome=bits(rng, len(rows), 1)[0])
    yield av.null_weight(rows, True, coset=others[0])
    even = [z for z in bits(rng, n, 9) if (int(z, 2) & int(rows[0], 2)).bit_count() % 2 == 0]
    yield av.null_weight(rows[:1], outside=[*even[:2], "0" * n])
    yield av.css_distance(rows[:1], [*even, "0" * n])

    d = rng.randint(2, 3)
    yield av.ball_weight(d, rng.randint(0, d))
    yield av.odd_cover(subsets(rng, d, rng.randint(0, 4)), d)
    yield av.worst_odd_cover(d, rng.randint(1, 4))
    spans = {key: sorted(rng.choices(range(5), k=2)) for key in ("degree", "sparsity", "weight")}
    del spans[rng.choice(list(spans))]
    parities = [av.Parity(rng.randint(0, 1), bits(rng, d, 2), subsets(rng, d, 1)) for _ in range(3)]
    values = {bits(rng, d, 1)[0]: rng.randint(0, 1)}
    yield av.search_function(d, values=values, all_of=parities[:1], any_of=parities[1:], **spans)

    listed = rng.choice([None, subsets(rng, d, 3)])
    limits = {"degree": rng.choice([None, 1, 2]), "sparsity": rng.choice([None, 1, 2])}
    family = av.Family(d, monomials=listed, **limits)
    allowed, errors = rng.choice([None, bits(rng, d, 9)]), rng.randint(0, 1)
    yield av.identifies(family, bits(rng, d, rng.randint(2, 20)), errors=errors)
    yield av.min_queries(family, allowed=allowed, errors=errors)
    yield av.min_queries(family, allowed=allowed, adaptive=True)

    table = av.Table(
        [rng.choices("abc"[: rng.randint(2, 3)], k=5) for _ in range(rng.randint(1, 6))]
    )
    yield av.identifies(table, rng.choices(range(5), k=rng.randint(1, 8)), errors=errors)
    yield av.min_queries(table, errors=errors, repeats=rng.random() < 0.5)
    yield av.min_queries(table, errors=errors, adaptive=True)


def test_tiny_questions_have_their_brute_force_values():
    with av.running(jobs=1):
        answers = [answer for seed in range(15) for answer in tiny_answers(random.Random(seed))]
    assert "unknown" not in {answer.status for answer in answers}
    settled = Counter()
    found = by_lean([answer.certificate.text for answer in answers])
    for answer, verdict in zip(answers, found, strict=True):
        assert verdict.word != "rejected", (answer, verdict.reason)
        if verdict.word == "verified" and (value := truth(answer.question)) is not None:
            assert verdict.statement.digest == answer.digest
            assert is_true(verdict.statement, value), answer
            settled[answer.question.kind] += 1
    assert set(settled) == {answer.question.kind for answer in answers}
    assert min(settled.values()) >= 10
