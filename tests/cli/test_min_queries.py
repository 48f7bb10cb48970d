import csv
from pathlib import Path

import pytest


def test_one_shot_json_has_the_points(cli):
    outcome = cli("min-queries", "-d", 3, "--sparsity", 1, "--json")
    [cell] = outcome.json
    assert (outcome.code, cell["status"], cell["lower"], cell["upper"]) == (0, "optimal", 4, 4)
    assert (cell["d"], cell["degree"], cell["sparsity"]) == (3, None, 1)
    assert sorted(cell["witness"]) == ["011", "101", "110", "111"]


def test_a_range_gives_a_checkable_line_for_each_cell(cli):
    outcome = cli(
        "min-queries", "-d", "3..4", "--sparsity", "2,4", "--adaptive", "--json", "--jobs", 2
    )
    cells = [(c["d"], c["sparsity"], c["upper"], c["thesis_upper"]) for c in outcome.json]
    assert cells == [(3, 2, 6, 7), (3, 4, 8, 8), (4, 2, 8, 11), (4, 4, 13, 15)]
    assert cli("check", *(cell["certificate"] for cell in outcome.json)).code == 0


def test_tables_show_values_intervals_and_the_thesis(cli):
    arguments = "min-queries", "-d", "5..6", "--sparsity", "4,6", "--adaptive", "--jobs", 1
    outcome = cli(*arguments)
    assert outcome.code == 3
    assert "too many members to list" in outcome.out.splitlines()[-1]
    assert [line.split()[:7] for line in outcome.out.splitlines()[1:]] == [
        ["5", "4", "19", "16", "26"],
        ["5", "6", "26", "21", "26"],
        ["6", "4", "26", "22", "42"],
        ["6", "6", "32", "to", "42", "27", "42"],
    ]
    last = list(csv.DictReader(cli(*arguments, "--format", "CSV").out.splitlines()))[-1]
    assert list(last.values())[:9] == ["6", "", "6", "unknown", "32", "42", "27", "42", "adaptive"]
    latex = cli(*arguments, "--format", "latex").out
    assert r" & $l = 4$ & $l = 6$ \\" in latex
    assert r"$d = 6$ & 26 [22, 42] & 32--42 [27, 42] \\" in latex


def test_allowed_points_drop_the_thesis_upper_bound(cli):
    Path("points").write_text("00\n01\n10\n")
    outcome = cli(
        "min-queries", "-d", 2, "--degree", "1..2", "--adaptive", "--allowed", "points", "--jobs", 1
    )
    rows = [line.split()[:5] for line in outcome.out.splitlines()[1:]]
    assert (outcome.code, rows) == (
        0,
        [["2", "1", "3", "3", "-"], ["2", "2", "impossible", "4", "-"]],
    )


def test_one_cell_is_a_sentence(cli):
    outcome = cli("min-queries", "-d", 4, "--sparsity", 2, "--adaptive")
    assert outcome.code == 0 and "with at most 2 terms is 8." in outcome.out


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        (["-d", "6..2"], "is empty"),
        (["-d", "2-6"], "a range like 2..6"),
        (["-d", "0..2"], "d must be from 1"),
        (["-d", "3", "--degree", "-1"], "degree must be at least 0"),
        (["-d", "1..200", "--sparsity", "1..200"], "the limit is 2,000"),
        (["-d", "3", "--sparsity", "1..99999999999999"], "the limit is 2,000"),
        (["-d", "3", "--adaptive", "--method", "ilp"], "method must be one of"),
        (["-d", "3", "--json", "--format", "csv"], "not both"),
        (["-d", "2..3", "--allowed", "points"], "cannot be a range"),
    ],
)
def test_bad_usage_is_named(cli, arguments, reason):
    outcome = cli("min-queries", *arguments)
    assert outcome.code == 2 and reason in outcome.err


@pytest.mark.parametrize(
    ("most", "limit", "code", "holds"), [(8, 60, 0, True), (5, 60, 1, False), (6, 0, 3, None)]
)
def test_at_most_decides_an_inequality(cli, most, limit, code, holds):
    family = "-d", 7, "--degree", 2, "--sparsity", 1
    outcome = cli("min-queries", *family, "--at-most", most, "--cell-limit", limit, "--json")
    assert (outcome.code, outcome.json[0]["at_most"]) == (code, holds)


def test_a_table_shares_bounds_and_says_why_a_cell_is_open(cli):
    family = "-d", "4..5", "--degree", 2, "--sparsity", 1, "--errors", "0..1"
    arguments = "min-queries", *family, "--at-most", 7, "--no-thesis", "--jobs", 1
    outcome = cli(*arguments)
    head, *lines = outcome.out.splitlines()
    assert outcome.code == 1 and "thesis" not in head and head.endswith("open because")
    assert any(line.endswith("is at most 7 or at least 8") for line in lines)
    cells = list(csv.DictReader(cli(*arguments, "--format", "csv").out.splitlines()))
    assert [cell["at_most_7"] for cell in cells] == ["yes", "yes", "no", "no"]
    assert all(bool(cell["reason"]) == (cell["status"] == "unknown") for cell in cells)
    latex = cli(*arguments, "--format", "latex").out
    assert "[" not in latex and "is open: it was only asked" in latex


def test_a_witness_file_starts_the_search(cli):
    Path("points").write_text("011\n101\n110\n111\n000\n")
    arguments = "min-queries", "-d", 3, "--sparsity", 1, "--witness", "points", "--json"
    assert len(cli(*arguments, "--at-most", 5).json[0]["witness"]) == 5
    assert cli(*arguments).json[0]["upper"] == 4
