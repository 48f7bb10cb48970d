"""`learn` with a program as its oracle, and in rounds through a spreadsheet."""

import shlex
import sys

import pytest

import anova_verify as av

F = av.Polynomial(40, [(3, 17), (5,)])
FAMILY = ["-d", 40, "--degree", 2, "--sparsity", 3]


def program(tmp_path, body="print(x[3] & x[17] ^ x[5])"):
    path = tmp_path / "my program; $HOME.py"
    path.write_text(
        "import sys\nfor n, line in enumerate(sys.stdin):\n"
        f"    x = [int(c) for c in line.split(',')]\n    {body}\n"
    )
    return shlex.join([sys.executable, "-S", str(path)])


@pytest.mark.parametrize("more", [["--adaptive"], ["--workers", 2], ["--errors", 1]])
def test_a_program_is_asked(cli, tmp_path, more):
    outcome = cli("learn", "--run", program(tmp_path), *FAMILY, *more, "--json")
    found = outcome.json[0]
    assert (outcome.code, found["polynomial"], found["checks"]) == (0, str(F), 256)
    assert found["failure_probability"] == (1e-12 if "--adaptive" in more else 0)


def test_a_failing_program_loses_nothing_even_with_no_journal(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    failing = program(tmp_path, "print('oops' if x[20] else x[5])")
    outcome = cli("learn", "--run", failing, "-d", 40, "--degree", 1, "--batch-size", 30)
    assert outcome.code == 2 and f"gave 'oops' at {'0' * 20}1" in outcome.err
    (journal,) = tmp_path.glob("answers-*.csv")
    assert f"kept 29 answers; to go on, add --journal {journal.name}" in outcome.err
    mended = program(tmp_path, "print(x[5])")
    outcome = cli("learn", "--run", mended, "-d", 40, "--degree", 1, "--journal", journal)
    assert outcome.code == 0 and outcome.out.startswith("x5\n") and "29 came from" in outcome.out
    assert cli("learn", journal, "-d", 40, "--degree", 1).out.startswith("x5\n")


@pytest.mark.parametrize(
    ("body", "more", "code", "message"),
    [
        ("sys.exit(7)", [], 2, "exited with 7"),
        ("print('hello\\n1')", [], 2, "32 lines for 16 points, among them 'hello'"),
        ("__import__('time').sleep(60)", ["--time-limit", 0.2], 3, "time limit"),
        ("print(x[0] & x[1] & x[2])", [], 1, "fit none"),
    ],
)
def test_a_bad_program_is_named(cli, tmp_path, monkeypatch, body, more, code, message):
    monkeypatch.chdir(tmp_path)
    outcome = cli("learn", "--run", program(tmp_path, body), *FAMILY, *more)
    assert outcome.code == code and message in outcome.err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "either a FILE"),
        (["--run", "./no-such-program"], "cannot run"),
        (["--run", "'open"], "cannot read the command"),
        (["--run", " "], "empty"),
        (["a.csv", "--journal", "j.csv"], "need --run"),
        (["a.csv", "--next", "b.csv"], "--next needs"),
    ],
)
def test_bad_usage(cli, arguments, message):
    outcome = cli("learn", *arguments, *FAMILY)
    assert outcome.code == 2 and message in outcome.err


def fill(path, f, mark=",", end="\n", lie=None):
    """Answer the blank rows, and save as a spreadsheet might: sorted, with its own separator."""
    header, *rows = path.read_text("utf-8-sig").replace(";", ",").split()
    for i, row in enumerate(rows):
        if row.endswith(","):
            rows[i] += str(f([row.replace(",", "")])[0] ^ (i == lie))
    path.write_bytes(end.join([header, *sorted(rows)]).replace(",", mark).encode("utf-8-sig"))


def rounds(cli, sheet, options, f, **saving):
    assert cli("plan", *options, "--out", sheet).code == 0
    for _ in range(200):
        fill(sheet, f, **saving)
        if (outcome := cli("learn", sheet, *options, "--json")).code != 3:
            return outcome.json[0]
    raise AssertionError("the rounds do not end")


@pytest.mark.parametrize("saving", [{}, {"mark": ";", "end": "\r\n"}])
def test_rounds_ask_what_the_library_asks(cli, tmp_path, saving):
    found = rounds(cli, sheet := tmp_path / "lab.csv", [*FAMILY, "--adaptive"], F, **saving)
    queries = av.learn(F, av.Family(40, degree=2, sparsity=3), True).queries
    assert (found["polynomial"], found["queries"]) == (str(F), queries)
    assert len(sheet.read_text().split()) == queries + 1


@pytest.mark.parametrize("faults", [["--adaptive", "--errors", 1], ["--noise", 0.05]])
def test_rounds_outvote_a_wrong_answer(cli, tmp_path, faults):
    options, f = ["-d", 9, "--degree", 1, "--sparsity", 1, *faults], av.Polynomial(9, [(4,)])
    found = rounds(cli, tmp_path / "lab.csv", options, f, lie=1)
    assert (found["polynomial"], len(found["wrong_lines"])) == ("x4", 1)


def test_rounds_follow_a_certified_tree(cli, tmp_path):
    answer = av.min_queries(
        av.Family(4, degree=2, sparsity=1), adaptive=True, out=tmp_path, method="search"
    )
    options, f = (
        ["--certificate", answer.certificate.path, "--adaptive"],
        av.Polynomial(4, [(1, 3)]),
    )
    found = rounds(cli, tmp_path / "lab.csv", options, f)
    assert found["polynomial"] == "x1*x3" and found["queries"] <= answer.upper


def test_a_round_is_never_added_twice_or_to_another_layout(cli, tmp_path):
    sheet, new, options = tmp_path / "lab.csv", tmp_path / "new.csv", [*FAMILY, "--adaptive"]
    cli("plan", *options, "--out", sheet)
    assert "missing on lines 2, 3" in cli("learn", sheet, *options).err
    fill(sheet, F)
    sheet.write_text(before := "Monday's runs\n" + sheet.read_text("utf-8-sig"))
    assert "--next" in cli("learn", sheet, *options).err
    assert cli("learn", sheet, *options, "--next", new).code == 3
    assert sheet.read_text() == before and new.read_text().split()[:5] == before.split()[2:]


def test_rows_that_the_learner_did_not_ask_must_fit_too(cli, tmp_path):
    sheet = tmp_path / "lab.csv"
    sheet.write_text("x0,x1,answer\n0,0,0\n1,0,1\n0,1,0\n1,1,0\n")
    outcome = cli("learn", sheet, "-d", 2, "--degree", 1, "--adaptive")
    assert outcome.code == 1 and "line 5" in outcome.err


def test_sorting_a_noisy_sheet_settles_no_vote(cli, tmp_path):
    sheet = tmp_path / "lab.csv"
    sheet.write_text("x0,answer\n" + "0,0\n" * 50 + "0,1\n" * 120)
    outcome = cli("learn", sheet, "-d", 1, "--degree", 0, "--adaptive", "--noise", 0.3, "--json")
    assert outcome.json[0]["polynomial"] == "1"
