import json
import pkgutil
import time
from importlib import import_module
from pathlib import Path

import pytest

import anova_verify as av
from anova_verify.algebra import bounds, named
from anova_verify.checker.catalogue import RULES
from anova_verify.claims import thesis
from anova_verify.claims.thesis import exhibits, spectra
from anova_verify.claims.thesis.brute_force import least_depth, meets_all, truth_tables
from anova_verify.claims.thesis.sections import thesis_claims
from anova_verify.learners.boolean import low_degree, sparse
from anova_verify.model.errors import OutOfTime
from anova_verify.runtime.run import tick


def quick(name):
    return av.audit(name, max_d=3, jobs=1)[0]


def drop_a_term(decode):
    def planted(*arguments):
        f = decode(*arguments)
        return av.Polynomial(f.d, f.monomials[1:] if f.sparsity == 3 else f.monomials)

    return planted


def off_by_one(formula):
    return lambda d, *rest: formula(d, *rest) + (d == 3)


def ask_twice(learn):
    def planted(oracle, family, **options):
        oracle([[0] * family.d])
        return learn(oracle, family, **options)

    return planted


@pytest.mark.parametrize(
    ("name", "module", "function", "plant", "sign"),
    [
        ("theorem-2", low_degree, "decode", drop_a_term, "our learner returns"),
        ("theorem-4", sparse, "decode", drop_a_term, "our learner returns"),
        ("theorem-4", av, "learn", ask_twice, "learner = 3"),
        ("theorem-5", av, "learn", ask_twice, "learner = 3"),
        ("theorem-3", bounds, "low_degree_queries", off_by_one, "formula = 2"),
        ("one-shot-tight", bounds, "sparse_queries", off_by_one, "formula = 5"),
        ("theorem-4", bounds, "sparse_queries", off_by_one, "formula = 5"),
        ("lemma-4", bounds, "odd_cover_size", off_by_one, "formula = 4"),
        ("theorem-5", bounds, "indicator_queries", off_by_one, "formula = 2"),
        ("proposition-3", bounds, "majority_sparsity", off_by_one, "formula = 4"),
        ("xor", spectra, "fourier", lambda f: lambda table: -f(table), "fourier_transform"),
        ("and-corrected", named, "conjunction", lambda _: named.xor, "library"),
        ("xor", named, "xor", lambda _: lambda d: 1 / 0, "ZeroDivisionError"),
    ],
)
def test_a_planted_bug_shows_as_our_fault(monkeypatch, name, module, function, plant, sign):
    assert quick(name).verdict == "holds"
    planted = plant(getattr(module, function))
    monkeypatch.setitem(vars(module), function, planted)
    outcome = quick(name)
    assert (outcome.verdict, outcome.fault) == ("unknown", True)
    assert sign in outcome.reason


def test_a_fault_exits_with_4_and_hides_no_other_verdict(cli, monkeypatch):
    monkeypatch.setattr(bounds, "odd_cover_size", off_by_one(bounds.odd_cover_size))
    result = cli("audit", "lemma-4", "or", "--max-d", 3, "--jobs", 1, "--json")
    assert result.code == 4
    assert [line["verdict"] for line in result.json] == ["unknown", "refuted"]
    assert "not the thesis: lemma-4" in result.err


def test_the_command_prints_verdicts_and_writes_files_that_check(cli):
    result = cli("audit", "Proposition-4", "lemma-1", "--max-d", 2, "--out", "o", "--json")
    refuted, holding = result.json
    assert result.code == 0
    assert refuted["counterexample"] == {"d": 2, "k": 2, "sum": 4, "upper_bound": -1}
    assert (holding["evidence"], holding["range"]) == ("certificate", "d = {1, 2}")
    assert [av.check(path).status for path in holding["certificates"]] == ["proved"] * 2
    saved = [json.loads(line) for line in Path("o/verdicts.jsonl").read_text().splitlines()]
    assert [f"o/{name}" for name in saved[1]["certificates"]] == holding["certificates"]
    assert f'href="{saved[1]["certificates"][0]}"' in Path("o/report.html").read_text("utf-8")


def test_a_piped_table_has_one_titled_line_for_each_claim_with_findings_first(cli):
    lines = cli("audit", "xor", "mod3-parity", "--jobs", 1).out.splitlines()
    assert lines[:3] == [
        "claim        verdict  evidence  title: range, or counterexample",
        "mod3-parity  refuted  exact     The parity of every third binomial: k=0, sum=1",
        "xor          holds    exact     The expansions of XOR: d=1..12",
    ]


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        (["theorem4"], 2, "the nearest are theorem-4"),
        (["xor", "--max-d", 0], 2, "at least 1"),
        (["lemma-4", "--time-limit", 0], 3, "the time limit was reached"),
        (["proposition-3", "--max-d", 2], 3, "the range is empty"),
    ],
)
def test_no_verdict_is_no_success(cli, arguments, code, message):
    result = cli("audit", *arguments)
    assert result.code == code
    assert message in result.out + result.err


def test_max_d_widens_a_range():
    assert av.audit("xor", max_d=14)[0].range == "d = 1..14"


def test_a_claim_that_outlasts_its_share_of_the_time_is_taken_up_again(monkeypatch):
    tries, clock = [], time.monotonic
    monkeypatch.setattr(time, "monotonic", lambda: clock() + 4000 * bool(tries))

    def slow_at_first(d):
        tries.append(d)
        tick()
        return av.Polynomial(d, [(i,) for i in range(d)])

    monkeypatch.setattr(named, "xor", slow_at_first)
    outcomes = av.audit(["xor", "or"], max_d=1, jobs=1, time_limit=6000)
    assert [outcome.verdict for outcome in outcomes] == ["holds", "refuted"]


def test_no_two_claims_share_an_id_or_lack_a_source():
    claims = thesis_claims().values()
    names = [found.name for found in pkgutil.iter_modules(thesis.__path__)]
    modules = [import_module(f"{thesis.__name__}.{name}") for name in names]
    defined = {id(c) for m in modules for c in vars(m).values() if isinstance(c, av.Claim)}
    assert len(defined) == len(claims)
    assert all(claim.source and claim.title and claim.twins for claim in claims)


def test_a_claim_that_a_rule_takes_for_granted_rests_on_no_such_rule():
    for theorem in {rule.theorem for rule in RULES.values()} - {None}:
        outcome = thesis_claims()[theorem].run(max_d=3)
        assert outcome.verdict == "holds"
        assert not outcome.answers or theorem in thesis_claims()[theorem].avoids


@pytest.mark.parametrize("name", ["theorem-2", "theorem-3", "proposition-5"])
def test_the_counting_bounds_are_tested_with_no_certificate(name):
    outcome = quick(name)
    assert (outcome.verdict, outcome.evidence, outcome.answers) == ("holds", "exhaustive", ())


def test_meets_all_against_its_definition():
    tables = [0b00010110, 0b10000001, 0b01100000]
    assert meets_all(3, tables).tolist() == [all(t & s for t in tables) for s in range(256)]


@pytest.mark.parametrize(("sparsity", "depth"), [(0, 0), (1, 4), (2, 6), (3, 7), (4, 8)])
def test_the_plain_minimax_gives_the_known_values(sparsity, depth):
    assert least_depth(3, truth_tables(av.Family(3, sparsity=sparsity))) == depth


def test_a_selection_keeps_the_report_on_other_claims(cli):
    assert "o/report.html" in cli("audit", "xor", "and", "--out", "o", "--jobs", 1).out
    assert "o/selection.html" in cli("audit", "xor", "--out", "o").out
    counts = [len(Path(f"o/{n}.jsonl").read_text().splitlines()) for n in ("verdicts", "selection")]
    assert counts == [2, 1]


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).glob("[a-z]*.*")}


@pytest.mark.parametrize(
    "worse", [["xor", "--time-limit", 0], ["xor", "--max-d", 2], ["or"]], ids=str
)
def test_no_saved_verdict_is_replaced_by_one_that_says_less(cli, worse):
    cli("audit", "xor", "and", "--out", "o", "--jobs", 1)
    cli("audit", "xor", "--out", "o", "--jobs", 1)
    before = contents("o")
    assert "o/selection-2.html" in cli("audit", *worse, "--out", "o", "--jobs", 1).out
    assert before.items() < contents("o").items()


def test_a_better_verdict_replaces_ours(cli):
    for flags in ["--time-limit", 0], ["--max-d", 2], [], []:
        assert "o/report.html" in cli("audit", "xor", *flags, "--out", "o", "--jobs", 1).out
    assert json.loads(Path("o/verdicts.jsonl").read_text())["range"] == "d = 1..12"


def test_a_report_whose_plots_ran_out_of_time_replaces_none(cli, monkeypatch):
    def late(outcomes):
        raise OutOfTime("the time limit was reached")

    cli("audit", "xor", "--out", "o", "--jobs", 1)
    monkeypatch.setattr(exhibits, "figures", late)
    assert "o/selection.html" in cli("audit", "xor", "--out", "o", "--jobs", 1).out


def test_a_users_own_files_stay(cli):
    Path("o").mkdir()
    for name in "report.html", "verdicts.jsonl":
        Path("o", name).write_text("mine")
    for _ in range(2):
        assert "o/report-2.html" in cli("audit", "xor", "--out", "o", "--jobs", 1).out
    files = contents("o")
    assert files["report.html"] == files["verdicts.jsonl"] == b"mine"
    assert files.keys() == {"report.html", "verdicts.jsonl", "report-2.html", "verdicts-2.jsonl"}


def test_the_report_gives_findings_first_then_titles_twins_and_bases(tmp_path):
    av.audit(["lemma-4", "proposition-4"], max_d=2, out=tmp_path, jobs=1)
    page = (tmp_path / "report.html").read_text("utf-8")
    assert page.index("Bounds on a sum of binomials") < page.index("A large odd cover exists")
    assert "Basis: lower by proof, upper by proof." in page
    assert "The upper bound can be lowered by 1." in page
