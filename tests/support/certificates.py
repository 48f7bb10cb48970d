"""Certificates written or altered by hand."""

import json

import pytest

from anova_verify.checker.verify import check_text
from anova_verify.model.errors import Rejected


def document(answer):
    """An answer's certificate as plain data, to alter."""
    return json.loads(answer.certificate.text)


def stating(question, answer, **evidence):
    """A certificate as plain data, from its parts."""
    head = {"format": 1, "question": json.loads(question.text)}
    return head | {"answer": answer, "evidence": evidence}


def accepted(data):
    return check_text(json.dumps(data))


def rejected(data, reason):
    with pytest.raises(Rejected, match=reason):
        accepted(data)
