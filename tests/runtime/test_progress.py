import sys

import pytest

import anova_verify as av
from anova_verify.runtime.run import tick, warn


def spend(clock, seconds, note="counting"):
    for _ in range(seconds):
        clock.now += 1
        tick(note)


def test_a_pipe_gets_a_line_now_and_then(clock, capsys):
    with av.running() as run:
        run.progress.heading = "from 3 to 5"
        spend(clock, 9)
        assert capsys.readouterr() == ("", "")
        spend(clock, 60)
    lines = "".join(f"working: {seconds} s | from 3 to 5 | counting\n" for seconds in (10, 40))
    assert capsys.readouterr() == ("", lines)


@pytest.mark.parametrize("place", ["terminal", "notebook"])
def test_a_live_line_is_drawn_and_erased(clock, capsys, monkeypatch, place):
    monkeypatch.setenv("TERM", "xterm")
    if place == "terminal":
        monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    else:
        monkeypatch.setitem(sys.modules, "ipykernel", sys)
    erase, show_cursor = "\x1b[2K", "\x1b[?25h"
    with av.running():
        tick("too early")
        spend(clock, 2, "[bold]as typed")
        print("an answer")
        out, err = capsys.readouterr()
        assert (out, "too early" in err) == ("an answer\n", False)
        assert "2 s | [bold]as typed" in err
        warn("a warning")
        assert capsys.readouterr().err.endswith(erase)
        spend(clock, 1)
    err = capsys.readouterr().err
    assert "3 s | counting" in err
    assert show_cursor in err
    assert err.endswith(erase)
