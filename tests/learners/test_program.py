from types import SimpleNamespace

import pytest

from anova_verify.learners import program


@pytest.mark.parametrize(
    ("platform", "command", "words"),
    [
        ("linux", r"my\ tool '#1' a#b", ["my tool", "#1", "a#b"]),
        ("win32", r'"C:\my bin\x.exe" data\new', [r"C:\my bin\x.exe", r"data\new"]),
    ],
)
def test_a_command_is_split_as_its_system_writes_it(platform, command, words, monkeypatch):
    monkeypatch.setattr(program, "sys", SimpleNamespace(platform=platform))
    assert program.Program(command).words == words
