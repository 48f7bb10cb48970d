"""Put the same certificates to both checkers."""

import random
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from anova_verify.checker.verify import check_text
from anova_verify.lean.verdicts import verdicts
from anova_verify.model.errors import LimitError, Rejected
from tests.support.fuzz import mutant, restated


def by_lean(texts, **options):
    with TemporaryDirectory() as folder:
        paths = [Path(folder, f"{number}.json") for number in range(len(texts))]
        for path, text in zip(paths, texts, strict=True):
            path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return list(verdicts(paths, **options))


def mutated(seed):
    """A mutant. Most state whatever their evidence proves, so that only a rule can object."""
    text = mutant(random.Random(seed))
    try:
        return restated(text) if seed % 4 else text
    except Rejected:
        return text


def stated(statement):
    return statement.digest, statement.status, statement.lower, statement.upper, str(statement)


def fate(text, verdict):
    """How the verdicts compare, or None if they disagree; and what each checker said."""
    try:
        python = stated(check_text(text))
    except Rejected as rejection:
        python = rejection
    lean = verdict.reason if verdict.statement is None else stated(verdict.statement)
    if verdict.word == "unsupported":
        where = "a limit" if "limit" in verdict.reason else "a rule, field or question"
        outcome = "rejects" if isinstance(python, Rejected) else "accepts"
        return f"Lean lacks {where}, and Python {outcome}", python, lean
    if verdict.word == "rejected":
        return "both reject" if isinstance(python, Rejected) else None, python, lean
    if isinstance(getattr(python, "__cause__", None), LimitError):
        return "past a limit of Python's", python, lean
    return "both prove the same" if python == lean else None, python, lean


def compare(seeds):
    """How many mutants met each fate, and the seed and both verdicts of each disagreement."""
    texts = [mutated(seed) for seed in seeds]
    fates, faults = Counter(), []
    for seed, text, verdict in zip(seeds, texts, by_lean(texts), strict=True):
        outcome, python, lean = fate(text, verdict)
        if outcome:
            fates[outcome] += 1
        else:
            faults.append((seed, f"Python: {python}; Lean: {lean}"))
    return fates, faults
