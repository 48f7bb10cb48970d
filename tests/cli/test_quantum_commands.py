from pathlib import Path

import numpy as np
import pytest
import scipy.sparse

from scripts.benchmarks import codes

# Shor's code, whose Z checks are lighter than its logical operators.
FILES = {
    "hx.txt": "111111000\n000111111",
    "hz.txt": "110000000\n011000000\n000110000\n000011000\n000000110\n000000011",
    "lx.txt": "111000000",
    "short.txt": "1100\n0110",
    "odd.txt": "100000000",
    "s.txt": "1\n1",
}


@pytest.fixture(autouse=True)
def files(cli):
    for name, text in FILES.items():
        Path(name).write_text(text)


@pytest.mark.parametrize(
    ("arguments", "weight", "count"),
    [
        ("hx.txt", 2, 9),
        ("hx.txt --outside hz.txt", 3, 27),
        ("hz.txt --outside hx.txt", 3, 3),
        ("hx.txt --observables lx.txt", 3, 27),
        ("hx.txt --syndrome s.txt", 1, 3),
        ("hz.txt --generator --coset lx.txt", 1, 3),
    ],
)
def test_each_question_is_counted_and_checks(cli, arguments, weight, count):
    outcome = cli("null-weight", *arguments.split(), "--count", "--json")
    (answer,) = outcome.json
    assert (outcome.code, answer["lower"], answer["upper"]) == (0, weight, weight)
    assert (len(answer["witness"]), answer["count"]) == (weight, count)
    assert cli("check", answer["certificate"]).code == 0


def test_css_distance(cli):
    (answer,) = cli("css-distance", "hx.txt", "hz.txt", "--json").json
    keys = ("status", "lower", "length", "dimension")
    assert [answer[key] for key in keys] == ["optimal", 3, 9, 1]
    passed = FILES["hz.txt" if answer["side"] == "X" else "hx.txt"].split()
    assert all(sum(row[j] == "1" for j in answer["witness"]) % 2 == 0 for row in passed)
    assert cli("check", answer["certificate"]).code == 0
    assert cli("css-distance", "hx.txt", "hz.txt", "--at-least", 4).code == 1


def test_a_witness_is_kept_unless_a_lighter_vector_exists(cli):
    Path("light.txt").write_text("2 4 8")
    Path("heavy.txt").write_text("111111111")
    command = ["css-distance", "hx.txt", "hz.txt", "--json", "--witness"]
    assert cli(*command, "heavy.txt", "--out", "a").json[0]["upper"] == 3
    (answer,) = cli(*command, "light.txt", "--out", "b").json
    assert (answer["witness"], answer["side"]) == ([2, 4, 8], "Z")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("css-distance hx.txt odd.txt", "do not commute"),
        ("null-weight hx.txt --outside odd.txt", "do not commute"),
        ("css-distance hx.txt short.txt", "hx.txt has 9 columns, and short.txt has 4"),
        ("null-weight hx.txt --observables short.txt", "sizes differ"),
        ("null-weight hz.txt --syndrome s.txt", "6 bits, one for each row of hz.txt"),
        ("null-weight hx.txt --syndrome s.txt --outside hz.txt", "only one of"),
        ("null-weight hx.txt --syndrome s.txt --generator", "coset"),
        ("null-weight --observables lx.txt", "give the matrix FILE"),
        ("null-weight hx.txt --witness odd.txt", "does not qualify"),
        ("null-weight -d 4 --ball 1 --count", "--count needs a matrix"),
    ],
)
def test_bad_input_is_named(cli, arguments, cause):
    outcome = cli(*arguments.split())
    assert outcome.code == 2 and cause in outcome.err


def test_stim_files(cli):
    pytest.importorskip("stim")
    circuit = codes.surface_circuit(3)
    circuit.to_file("memory.stim")
    circuit.detector_error_model(decompose_errors=True).to_file("memory.dem")
    for arguments in ("memory.stim", "memory.dem", "memory.dem --observables memory.dem"):
        (answer,) = cli("null-weight", *arguments.split(), "--json").json
        assert answer["lower"] == answer["upper"] == len(circuit.shortest_graphlike_error())
        targets = " ".join(answer["errors"]).split()
        assert {target for target in targets if targets.count(target) % 2} == {"L0"}
    assert "leave out --outside" in cli("null-weight", "memory.dem", "--outside", "hx.txt").err
    assert "give it alone" in cli("null-weight", "hx.txt", "--observables", "memory.dem").err


def test_an_impossible_error_is_not_used(cli):
    pytest.importorskip("stim")
    Path("m.dem").write_text("error(0) L0\nerror(0.1) D0\nerror(0.1) D0 D1\nerror(0.1) D1 L0")
    assert cli("null-weight", "m.dem", "--json").json[0]["witness"] == [1, 2, 3]


def test_a_matrix_too_large_to_write_out_stays_sparse(cli):
    """The vertices of a cycle check its edges, and one edge is doubled."""
    edges = np.append(np.arange(20_000), 777)
    places = np.append(edges, (edges + 1) % 20_000), np.tile(np.arange(len(edges)), 2)
    scipy.sparse.save_npz("cycle.npz", scipy.sparse.coo_array((np.ones(2 * len(edges)), places)))
    (answer,) = cli("null-weight", "cycle.npz", "--json").json
    assert (answer["lower"], answer["witness"]) == (2, [777, 20_000])
    assert Path(answer["certificate"]).stat().st_size < 10**6


def test_learn_certifies_its_corrections_as_a_coset(cli):
    rows = [f"{x:04b},{x & 1 ^ (x in (3, 12))}" for x in range(16)]
    Path("answers.csv").write_text("\n".join(rows))
    command = ["learn", "answers.csv", "-d", 4, "--degree", 1, "--out", "proofs", "--json"]
    (fit,) = cli(*command, "--errors", 3).json
    assert (fit["polynomial"], fit["wrong_lines"]) == ("x3", [4, 13])
    (checked,) = cli("check", fit["certificate"], "--json").json
    assert checked["lower"] == checked["upper"] == 2
    assert cli(*command).code == 2
