import json
from dataclasses import dataclass

import pytest

import anova_verify.checker.catalogue  # noqa: F401  (fills the table of rules)
from anova_verify.cli.main import run


@dataclass
class Outcome:
    code: int
    out: str
    err: str

    @property
    def json(self):
        """The objects printed by `--json`, one a line."""
        return [json.loads(line) for line in self.out.splitlines()]


@pytest.fixture
def cli(tmp_path, monkeypatch, capsys):
    """Runs a command line in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def call(*arguments):
        capsys.readouterr()
        code = run([str(argument) for argument in arguments])
        return Outcome(code, *capsys.readouterr())

    return call
