import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

import anova_verify as av
from anova_verify.runtime.store import locked, replace_file, try_lock


def test_writers_take_turns_and_leave_only_their_file(tmp_path):
    counter = tmp_path / "counter"
    counter.write_bytes(b"0")

    def count(_):
        with locked(tmp_path):
            value = int(counter.read_bytes())
            time.sleep(0.001)
            replace_file(counter, b"%d" % (value + 1))

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(count, range(60)))
    assert counter.read_bytes() == b"60"
    assert {*tmp_path.iterdir()} == {counter} or sys.platform == "win32"


def test_a_lock_on_a_file_that_its_holder_has_removed_does_not_count(tmp_path, monkeypatch):
    """Between opening the file and locking it, one holder leaves and another comes."""
    first, second = locked(tmp_path), locked(tmp_path)
    first.__enter__()

    def overtaken(file):
        monkeypatch.undo()
        first.__exit__(None, None, None)
        second.__enter__()
        return try_lock(file)

    monkeypatch.setattr("anova_verify.runtime.store.try_lock", overtaken)
    with pytest.raises(ZeroDivisionError), locked(tmp_path, while_waiting=lambda: 1 / 0):
        pass
    second.__exit__(None, None, None)


def test_a_refusal_leaves_no_new_folder(tmp_path):
    (tmp_path / "old").mkdir()
    for out in (tmp_path / "old", tmp_path / "old" / "new" / "newer"):
        with pytest.raises(av.InputError), av.running(out=out):
            av.ball_weight(-1, 1)
    assert [*tmp_path.rglob("*")] == [tmp_path / "old"]


def test_a_run_keeps_its_answer_though_a_refused_one_removed_their_folder(tmp_path):
    with av.running(out=tmp_path / "shared") as run:
        run.out.rmdir()
        av.ball_weight(3, 1)
    assert av.check(*run.out.glob("*.json")).upper == 4
