from pathlib import Path

import pytest

from anova_verify.model.bits import to_strings
from scripts.benchmarks.codes import quadratic_residue


@pytest.fixture
def golay(cli):
    """23 rows of rank 12."""
    Path("golay.txt").write_text("\n".join(to_strings(quadratic_residue(23))))
    return "golay.txt"


def test_a_file_gives_sizes_and_a_certificate(cli, golay):
    outcome = cli("null-weight", golay, "--json")
    (answer,) = outcome.json
    keys = ("status", "lower", "upper", "length", "rank", "dimension")
    assert (outcome.code, *map(answer.get, keys)) == (0, "optimal", 8, 8, 24, 12, 12)
    assert len(answer["witness"]) == 8
    assert answer["basis"]["upper"] == "proof" and len(answer["digest"]) == 64
    text = cli("null-weight", golay).out
    assert "upper by proof" in text and text.count(answer["digest"]) == 1
    assert cli("check", answer["certificate"]).code == 0


def test_generator_and_impossible(cli):
    Path("unit.txt").write_text("10\n01\n")
    outcome = cli("null-weight", "unit.txt", "--json")
    assert (outcome.code, outcome.json[0]["status"], outcome.json[0]["lower"]) == (
        0,
        "impossible",
        None,
    )
    (answer,) = cli("null-weight", "unit.txt", "--generator", "--json").json
    assert (answer["lower"], answer["dimension"]) == (1, 2)


@pytest.mark.parametrize(("weight", "holds"), [(3, True), (8, True), (9, False)])
def test_at_least(cli, golay, weight, holds):
    outcome = cli("null-weight", golay, "--at-least", weight, "--json")
    assert (outcome.code, outcome.json[0]["at_least"]) == (1 - holds, holds)
    words = f"it is {'true' if holds else 'FALSE'} that the weight is at least {weight}"
    assert words in cli("null-weight", golay, "--at-least", weight).out


def test_no_time_is_unknown(cli, golay):
    outcome = cli("null-weight", golay, "--at-least", 3, "--time-limit", 0, "--json")
    assert (outcome.code, outcome.json[0]["status"], outcome.json[0]["at_least"]) == (
        3,
        "unknown",
        None,
    )


@pytest.mark.parametrize("method", ["auto", "sat"])
def test_ball(cli, method):
    assert (
        cli("null-weight", "-d", 5, "--ball", 2, "--method", method, "--json").json[0]["lower"] == 8
    )


@pytest.mark.parametrize(
    "arguments",
    [
        "",
        "-d 4",
        "golay.txt --ball 1",
        "-d 4 --ball 1 --generator",
        "-d 4 --ball 1 --at-least 2",
        "-d 4 --ball 1 --method clusters",
    ],
)
def test_bad_usage(cli, golay, arguments):
    assert cli("null-weight", *arguments.split()).code == 2
