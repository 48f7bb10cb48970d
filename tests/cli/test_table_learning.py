"""`plan` and `learn` for a table, in Python and on the command line."""

import csv
import shlex
import sys

import pytest

import anova_verify as av
from anova_verify.testing import assert_learns

GUESSES = av.Table.from_function(range(10, 22), range(10, 22), lambda m, q: ("le", "gt")[m > q])
FAULTS = """name,=lamp,1-2,"fan, rear",smell
fuse,off,quiet,still,none
belt,on,squeal,still,none
motor,on,quiet,still,burnt
healthy,on,quiet,turns,none
bearing,on,squeal,turns,none
"""
BELT = ["on", "squeal", "still", "none"]


@pytest.fixture
def table(tmp_path):
    (path := tmp_path / "faults.csv").write_text(FAULTS)
    return path


@pytest.mark.parametrize("adaptive", [False, True])
def test_every_member_is_learned_in_spite_of_a_lie(adaptive):
    assert_learns(lambda o, t: av.learn(o, t, adaptive), GUESSES, 11, adaptive=adaptive)
    for member in GUESSES.members:
        for lie in range(6):
            answers = iter(range(100))

            def oracle(query, member=member, lie=lie, answers=answers):
                return ("le", "gt", "?")[2 if next(answers) == lie else member > query]

            assert av.learn(oracle, GUESSES, adaptive, errors=1) == member
    assert av.identifies(GUESSES, av.plan(GUESSES)).status == "proved"


def test_the_default_bound_of_a_table_is_its_optimum():
    report = assert_learns(lambda o, t: av.learn(o, t, True), GUESSES, adaptive=True)
    assert (report.bound, report.optimal) == (4, True)


def test_a_table_has_a_journal_too(tmp_path):
    with pytest.raises(av.InputError, match="symbols, and gave 'eh' at 14") as caught:
        av.learn(lambda q: "eh" if q == 14 else "gt", GUESSES, journal=tmp_path / "j.csv")
    asked = []
    found = av.learn(lambda q: (asked.append(q), "gt")[1], GUESSES, journal=tmp_path / "j.csv")
    assert (found, asked, caught.value.point) == (21, [*range(14, 21)], 14)
    with pytest.raises(av.InputError, match="table was"):
        av.learn(str, av.Table([[0], [1]]), journal=tmp_path / "j.csv")


def fill(sheet, lie=None):
    header, *rows = csv.reader(sheet.read_text().splitlines(), delimiter=",")
    for i, row in enumerate(rows):
        row[2] = row[2] or ("?" if i == lie else BELT[int(row[0]) - 1].upper())
    with sheet.open("w") as file:
        csv.writer(file).writerows([header, *rows])


@pytest.mark.parametrize("certified", [False, True])
@pytest.mark.parametrize("errors", [0, 1])
@pytest.mark.parametrize("adaptive", [False, True])
def test_a_sheet_leads_to_the_member(cli, table, tmp_path, adaptive, errors, certified):
    from anova_verify.formats.answer_tables import read_table

    sheet, options = tmp_path / "lab.csv", ["--table", table, *["--adaptive"] * adaptive]
    if certified:
        answer = av.min_queries(
            read_table(table), adaptive, errors=errors, repeats=True, out=tmp_path
        )
    options += ["--certificate", answer.certificate.path] if certified else ["--errors", errors]
    assert cli("plan", *options, "--out", sheet).code == 0
    assert "missing on line" in cli("learn", sheet, *options).err
    for _ in range(12):
        fill(sheet, lie=0 if errors else None)
        if (outcome := cli("learn", sheet, *options, "--json")).code != 3:
            break
    found = outcome.json[0]
    assert (outcome.code, found["member"], found["wrong_lines"]) == (0, "belt", [2] * errors)
    assert ",=lamp" not in sheet.read_text()


@pytest.mark.parametrize(
    ("rows", "code", "message"),
    [
        ("1;;on\n", 1, "also fit 3 other members"),
        ("1;;off\n2;;squeal\n", 1, "fit none"),
        ("1;;dim\n", 2, "line 3: 'dim' is none of"),
        ("1;smell;on\n", 2, "query 1 is '=lamp', not 'smell'"),
        ("", 2, "no rows"),
        ("9;;on\n", 2, "line 3: the number must be from 1 to 4"),
    ],
)
def test_a_sheet_that_settles_nothing(cli, table, tmp_path, rows, code, message):
    (sheet := tmp_path / "lab.csv").write_text("Monday\nNumber;Query;Answer\n" + rows)
    outcome = cli("learn", sheet, "--table", table)
    assert outcome.code == code and message in outcome.out + outcome.err


def test_a_program_answers_by_name(cli, table):
    answers = dict(zip(["=lamp", "1-2", "fan, rear", "smell"], BELT, strict=True))
    code = f"import sys\nfor line in sys.stdin: print({answers}[line.strip()])"
    outcome = cli("learn", "--table", table, "--run", shlex.join([sys.executable, "-c", code]))
    assert outcome.out.startswith("belt\n")
