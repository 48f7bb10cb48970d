from pathlib import Path

import pytest

SHEET = """\
fault,lamp,\\input{x},=fan
none,on,12,on
fuse,off,0,off
bulb,off,12,on
motor,on,12,off
"""


@pytest.fixture
def sheet(cli):
    Path("faults.csv").write_text(SHEET)
    return "--table", "faults.csv"


def test_a_sheet_gets_a_plan_by_name_and_a_certificate(cli, sheet):
    outcome = cli("min-queries", *sheet, "--json")
    [cell] = outcome.json
    assert (outcome.code, cell["upper"], cell["witness"]) == (0, 2, ["lamp", "=fan"])
    assert "4 members x 3 queries" in outcome.err
    assert cli("check", cell["certificate"], "--json").json[0]["digest"] == cell["digest"]


def test_identifies_takes_names(cli, sheet):
    Path("plan.txt").write_text("lamp\n=fan\n")
    assert cli("identifies", "plan.txt", *sheet).code == 0
    assert cli("min-queries", *sheet, "--witness", "plan.txt", "--at-most", 2).code == 0
    Path("plan.txt").write_text("lamp\n\\input{x}\n")
    outcome = cli("identifies", "plan.txt", *sheet, "--json")
    assert (outcome.code, outcome.json[0]["witness"]) == (1, ["none", "motor"])
    for mode in [], ["--adaptive"]:
        [cell] = cli("min-queries", *sheet, "--allowed", "plan.txt", "--json", *mode).json
        assert (cell["status"], cell["witness"]) == ("impossible", ["none", "motor"])


def test_wrong_answers_ask_for_repeats(cli, sheet):
    for problem, least in (sheet, 6), (("-d", 4, "--degree", 3, "--sparsity", 1), 12):
        outcome = cli("min-queries", *problem, "--errors", 1)
        assert outcome.out.startswith("impossible") and "--repeats" in outcome.out
        assert (
            cli("min-queries", *problem, "--errors", 1, "--repeats", "--json").json[0]["upper"]
            == least
        )


def test_a_range_of_wrong_answers_and_its_export_hold_no_users_text(cli, sheet):
    arguments = "min-queries", *sheet, "--adaptive", "--errors", "0..1", "--jobs", 1, "--out", "c"
    assert [line.split()[0] for line in cli(*arguments).out.splitlines()[1:]] == ["2", "5"]
    assert cli("export", "c", "--out", "files").code == 0
    texts = [cli(*arguments, "--format", form).out for form in ("csv", "latex")]
    texts += [path.read_text() for path in Path("files").glob("*.tex")]
    assert len(texts) == 4 and not any("input" in text or "fan" in text for text in texts)
    assert all('label="fuse"' in path.read_text() for path in Path("files").glob("*.dot"))
    assert len(list(Path("files").glob("*.dot"))) == 2


def test_a_command_takes_one_problem(cli, sheet):
    assert "--table does not go with" in cli("min-queries", *sheet, "-d", 3).err
    assert "give a family" in cli("min-queries").err
    assert "give a family" in cli("identifies", "faults.csv").err
