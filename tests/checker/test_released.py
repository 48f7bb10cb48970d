"""Certificates as release 0.1.0 wrote them, at least one for each rule. They must check for ever.

Never remake these files: they stand for the ones that users have kept.
"""

import json
from pathlib import Path

import pytest

import anova_verify as av

FILES = sorted((Path(__file__).parents[1] / "released" / "format-1").glob("*.json"))


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_a_released_certificate_proves_what_it_did(path):
    stated, statement = json.loads(path.read_text())["answer"], av.check(path)
    assert {key: getattr(statement, key) for key in stated} == stated


def test_each_released_rule_has_its_file():
    named = [path for path in FILES if ".other-" not in path.name]
    assert len(named) == 44
    for path in named:
        assert f'"rule":"{path.stem.split(".")[2]}"' in path.read_text()
