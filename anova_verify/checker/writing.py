"""Write certificates. No check runs this code, so it is not trusted."""

import base64
import json
import zlib
from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike

from anova_verify.checker.core.certificate import FORMAT, answer_json
from anova_verify.checker.core.fields import Proof
from anova_verify.model.answer import Side, Statement


def packed_array(numbers: ArrayLike) -> Proof:
    """Bulky 32-bit integers as JSON: all lowest bytes, then the next, …; deflated; base64."""
    planes = np.ascontiguousarray(numbers, "<i4").reshape(-1, 1).view(np.uint8).T
    data = zlib.compress(planes.tobytes(), 6 if planes.size < 2**22 else 1)
    return {"count": planes.shape[1], "data": base64.b64encode(data).decode()}


def compact(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))


def write(statement: Statement, evidence: Mapping[Side, Proof]) -> str:
    """The certificate's text: a line each for the format, question, answer and evidence."""
    return (
        f'{{"format":{FORMAT},\n"question":{statement.question.text},\n'
        f'"answer":{compact(answer_json(statement))},\n'
        f'"evidence":{compact(dict(sorted(evidence.items())))}}}\n'
    )
