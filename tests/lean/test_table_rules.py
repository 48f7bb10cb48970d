"""Each lower rule for tables accepts the optimum, and none accepts it for an easier table."""

import json
import random
from collections import Counter
from itertools import combinations

import anova_verify as av
from tests.support.second_checker import by_lean, fate


def tables():
    rng = random.Random(1)
    for _ in range(12):
        symbols = rng.choice(["ab", "aab", "aaabc"])
        yield av.Table([rng.choices(symbols, k=12) for _ in range(rng.randint(5, 9))])
    # Two faulty coins out of six, and one of seven: tables with many symmetries.
    for coins, faulty in ((6, 2), (7, 1)):
        groups = [group for size in (1, 2) for group in combinations(range(coins), size)]
        members = combinations(range(coins), faulty)
        yield av.Table.from_function(members, groups, lambda bad, some: bool({*bad} & {*some}))


def with_a_query_that_tells_all(data):
    """The last query now names each member, so any bound above 2E + 1 is false."""
    table = data["question"]["table"]
    table["symbol_names"] = [str(symbol) for symbol in range(16)]
    table["rows"] = [f"{row[:-1]}{member:x}" for member, row in enumerate(table["rows"])]
    data["question"]["repeats"] = True
    data["evidence"].pop("upper", None)
    data["answer"] |= {"status": "unknown", "upper": None}
    return data


def test_the_optimum_is_accepted_and_a_false_bound_is_not():
    modes = [{}, {"errors": 1, "repeats": True}, {"adaptive": True}]
    with av.running(jobs=1):
        answers = [av.min_queries(table, **mode) for table in tables() for mode in modes]
    answers = [a for a in answers if a.status == "optimal" and a.lower > 2 * a.question.errors + 1]
    true = [answer.certificate.text for answer in answers]
    false = [json.dumps(with_a_query_that_tells_all(json.loads(text))) for text in true]
    fates = [fate(*pair)[0] for pair in zip(true + false, by_lean(true + false), strict=True)]
    assert fates == ["both prove the same"] * len(true) + ["both reject"] * len(false)
    used = Counter(rule for answer in answers for rule in answer.rules)
    assert {"adversary", "decision-tree", "counting", "set-search"} <= set(used), used
