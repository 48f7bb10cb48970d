import sys

import numpy as np
import pytest

import anova_verify as av
from anova_verify.formats.error_models import is_stim, read_error_model
from anova_verify.formats.source import Source
from scripts.benchmarks.codes import surface_circuit

stim = pytest.importorskip("stim")


@pytest.fixture
def read(tmp_path):
    def call(text, name="model.dem", encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        source = Source(tmp_path / name)
        assert is_stim(source)
        model = read_error_model(source)
        return [model.symptoms(j) for j in range(model.detectors.width)]

    return call


@pytest.mark.parametrize(
    ("text", "errors"),
    [
        ("error(0.1) D0 L0 ^ D0 D1 ^ D2 L0 L1", ["D1 D2 L1"]),
        ("error(0) L0\nerror(1) D0 D0 D1\nerror(1e-300) D1 L0", ["", "D1", "D1 L0"]),
        ("error[D7 # a tag](0.1) D0 L0  # D5\nERROR(0.1) d1", ["D0 L0", "D1"]),
        (
            "repeat 2 {\nrepeat 2 {\nerror(0.1) D0 D1\nshift_detectors(0, 1) 1\n}\n"
            "shift_detectors 10\n}\nerror(0.1) D0 L0",
            ["D0 D1", "D1 D2", "D12 D13", "D13 D14", "D24 L0"],
        ),
    ],
)
def test_error_models(read, text, errors):
    assert read(text) == read(text, "model.txt") == errors
    assert read(text.replace("\n", "\r\n"), encoding="utf-8-sig") == errors


@pytest.mark.parametrize("task", ["surface_code:rotated_memory_x", "color_code:memory_xyz"])
def test_the_matrices_give_what_stims_sampler_gives(task):
    circuit = stim.Circuit.generated(task, distance=3, rounds=12, after_clifford_depolarization=0.1)
    model = circuit.detector_error_model(decompose_errors=True, ignore_decomposition_failures=True)
    assert "^" in str(model) and "repeat" in str(model)
    detectors, observables = av.stim_matrices(model)
    seen, flipped, errors = model.compile_sampler(seed=0).sample(50, return_errors=True)
    assert (detectors @ errors.T.astype(int) % 2 == seen.T).all() and seen.any()
    assert (observables @ errors.T.astype(int) % 2 == flipped.T).all() and flipped.any()


def test_a_circuit_has_each_distinct_error_of_its_model_once(read):
    circuit = surface_circuit(3)
    errors = read(str(circuit), "memory.stim")
    assert errors == read(str(circuit), "memory")
    assert sorted(errors) == sorted(
        set(read(str(circuit.detector_error_model(decompose_errors=True))))
    )


def test_exclusive_faults_each_count(read):
    text = "R 0\nPAULI_CHANNEL_1(0.1, 0.2, 0) 0\nM 0\nOBSERVABLE_INCLUDE(0) rec[-1]"
    assert read(text, "c.stim") == ["L0"]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("m.dem", "error(0.1) D0", "no observable"),
        ("m.dem", "", "no observable"),
        ("m.dem", "error(0.1) D0 X1", "no valid Stim error model"),
        ("m.dem", "error[open", "no valid Stim error model"),
        ("m.dem", "repeat 5 {\nerror(0.1) L0", "no valid Stim error model"),
        ("m.dem", "error(0.1) D4000000000 L0", "too many detectors"),
        ("m.dem", "error(0.1) L0\nrepeat 1000000000000 {\n}", "too many Stim instructions"),
        ("c.stim", "M 0\nOBSERVABLE_INCLUDE(0) rec[-1]", "add noise"),
        ("c.stim", "H 0\nM(0.1) 0\nOBSERVABLE_INCLUDE(0) rec[-1]", "non-deterministic"),
        ("c.stim", "M(0.1) 0\nOBSERVABLE_INCLUDE(0) rec[-2]", "no error model"),
        ("c.stim", "0101\n1100", "no valid Stim circuit"),
    ],
)
def test_bad_files(read, name, text, cause):
    with pytest.raises(av.InputError, match=cause):
        read(text, name)


def test_without_stim_the_extra_is_named(read, monkeypatch):
    monkeypatch.setitem(sys.modules, "stim", None)
    with pytest.raises(av.InputError, match=r"anova-verify\[stim\]"):
        read("error(0.1) L0")


def test_only_stims_objects_are_taken():
    with pytest.raises(av.InputError, match=r"stim\.Circuit"):
        av.stim_matrices(np.eye(2))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.stim", "REPEAT 2 {\n  M 0\n}\nDETECTOR rec[1]\n"),
        ("a.dem", "repeat 2 {\n  error(0.1) D0\n}\n```\n"),
    ],
)
def test_a_bad_instruction_is_refused_with_its_line(write, name, text):
    with pytest.raises(av.InputError, match="line 4: this is no valid Stim"):
        read_error_model(write(text, name))
