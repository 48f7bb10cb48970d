"""Test a conjecture on small cases, with a certificate for each.

    python scripts/example_conjecture.py [FOLDER]

The conjecture: at sparsity 2^j, the best adaptive learner asks exactly A(d, j) + d - j queries.
"""

import sys
from math import comb

import anova_verify as av


def test(d: int, j: int, saved: int = 0) -> tuple[bool, dict[str, int | None]]:
    optimum = av.min_queries(av.Family(d, sparsity=2**j), adaptive=True).upper
    expected = sum(comb(d, i) for i in range(j + 1)) + d - j - saved
    return optimum == expected, {"optimum": optimum, "expected": expected}


grid = {"d": range(1, 7), "j": lambda d: range(d + 1 if d <= 4 else 3)}
twin = av.Twin("One query fewer is enough.", saved=1)
conjecture = av.Claim("powers-of-two", r"$D(d, 2^j) = A(d,j) + d - j$", test, grid, twins=[twin])

outcome = conjecture.run(time_limit=600, out=sys.argv[1] if len(sys.argv) > 1 else None)
print(outcome)
for row in outcome.rows:
    print(row)
sys.exit({"holds": 0, "refuted": 1}.get(outcome.verdict, 3))
