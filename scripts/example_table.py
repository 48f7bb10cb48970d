"""Certify a table for a paper: what does adaptivity save on sparse quadratic polynomials?

Run it as `python scripts/example_table.py [FOLDER]`. The folder gets two LaTeX tables and a
certificate for each cell, which a referee verifies with `anova-verify check FOLDER`. A second run
continues from those certificates.
"""

import sys
from pathlib import Path

import anova_verify as av
from anova_verify.formats import output
from anova_verify.formats.tables import table

folder = Path(sys.argv[1] if len(sys.argv) > 1 else "anova-verify-out/paper")
families = [av.Family(d, degree=2, sparsity=terms) for d in range(3, 6) for terms in (1, 2)]

for name, adaptive in ("one-shot", False), ("adaptive", True):
    answers = [av.min_queries(f, adaptive=adaptive, time_limit=60, out=folder) for f in families]
    output.write(folder / f"{name}.tex", table(answers, "latex") + "\n")
    print(table(answers), end="\n\n")

print(f"{len(av.check(folder))} certificates verified in {folder}")
