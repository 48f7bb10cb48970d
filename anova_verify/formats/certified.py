"""The queries that a certificate proves to identify a family."""

import json
from pathlib import Path
from typing import NamedTuple

from anova_verify.checker.verify import check_text, text_of
from anova_verify.model.bits import Bits, to_array
from anova_verify.model.errors import InputError
from anova_verify.model.family import Family
from anova_verify.model.questions import Identifies, MinQueries
from anova_verify.runtime.jobs import local_session


class Certified(NamedTuple):
    family: Family
    points: Bits
    errors: int


def read_certified(path: Path) -> Certified:
    """Check a certificate of one-shot `min-queries` or of `identifies`, and take its points."""
    from anova_verify.search.one_shot.witness import witness

    text = text_of(path)
    statement = check_text(text, local_session())
    question = statement.question
    if isinstance(question, Identifies) and statement.status == "proved":
        points: object = question.points
    elif isinstance(question, MinQueries) and not question.adaptive and statement.upper is not None:
        points = witness(question, json.loads(text)["evidence"])
    else:
        raise InputError(f"{path} gives no one-shot queries. It says: {statement}")
    if not isinstance(points, tuple):
        raise InputError(f"{path} has too many queries to list: {statement.upper}")
    return Certified(question.family, to_array(points, question.family.d), question.errors)
