import os
import re
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import pytest

import anova_verify as av
from anova_verify.cli.main import COMMANDS
from anova_verify.model.errors import SolverError
from anova_verify.search import ball

HEAVY = {"numba", "ortools", "pysat", "pysolvers", "networkx", "scipy", "matplotlib", "distributed"}


def loaded(script, folder):
    report = "import atexit, sys; atexit.register(lambda: print(*sys.modules, file=sys.stderr))\n"
    done = subprocess.run([sys.executable, "-c", report + script], capture_output=True, cwd=folder)
    assert done.returncode == 0
    return set(done.stderr.decode().split())


def test_light_calls_load_nothing_heavy(tmp_path):
    av.ball_weight(4, 1, method="sat", out=tmp_path)
    program = "from anova_verify.cli.main import run; sys.exit(run({}))"
    assert not loaded("import anova_verify", tmp_path) & (HEAVY | {"numpy"})
    assert not loaded(program.format(["--help"]), tmp_path) & (HEAVY | {"numpy"})
    assert not loaded(program.format(["check", "."]), tmp_path) & HEAVY


@pytest.mark.parametrize("name", av.__all__)
def test_each_public_name_resolves(name):
    assert getattr(av, name).__name__ == name


@pytest.mark.parametrize("command", COMMANDS)
def test_each_command_takes_json_and_refuses_an_unknown_option(cli, command):
    page = cli(command, "--help").out
    assert "json" in page and "Example: " in page
    # Each argument and option has its words.
    assert not re.search(r"(?m)^  [A-Z\[]\S*$", page)
    assert cli(command, "--no-such-option").code == 2


@pytest.mark.parametrize(
    ("error", "code"),
    [(KeyboardInterrupt, 130), (SolverError, 4), (ZeroDivisionError, 4), (MemoryError, 3)],
)
def test_errors_become_exit_codes(cli, monkeypatch, error, code):
    def fail(question, best):
        raise error

    monkeypatch.setitem(ball.METHODS, "auto", fail)
    assert cli("null-weight", "-d", 3, "--ball", 1).code == code


def test_a_time_out_is_unknown(cli):
    outcome = cli(
        "null-weight", "-d", 9, "--ball", 3, "--method", "sat", "--time-limit", 0, "--json"
    )
    assert (outcome.code, outcome.json[0]["status"], outcome.json[0]["upper"]) == (3, "unknown", 16)


def test_the_version(cli):
    assert cli("--version").out == f"anova-verify {version('anova-verify')}\n"


def test_a_closed_pipe_is_no_negative_answer(tmp_path):
    reading, writing = os.pipe()
    os.close(reading)
    command = [sys.executable, "-m", "anova_verify", "odd-cover", "-d", "3", "--sets", "2"]
    done = subprocess.run(command, stdout=writing, stderr=subprocess.PIPE, cwd=tmp_path)
    os.close(writing)
    assert (done.returncode, done.stderr) == (141, b"")


@pytest.mark.parametrize(
    "command",
    [
        *("null-weight bad", "css-distance bad bad", "odd-cover bad -d 2", "audit no-such-claim"),
        *("identifies bad -d 2", "min-queries -d 2 --method none", "learn bad -d 1 --errors 1"),
        *("anova bad --target y", "export absent"),
    ],
)
def test_a_refused_command_leaves_no_folder(cli, command):
    Path("bad").write_text("x0,answer\n0,7\n")
    Path("old").mkdir()
    assert cli(*command.split(), "--out", "old/a/b").code == 2
    assert list(Path("old").iterdir()) == []


def test_a_learner_s_family_takes_the_flags_for_files(cli):
    Path("terms").write_text("1 2\n")
    words = "test-learner", "anova_verify:learn", "-d", 2, "--monomials", "terms", "--no-isolate"
    assert "--first-variable 1" in cli(*words).err
    assert cli(*words, "--first-variable", 1).code == 0
