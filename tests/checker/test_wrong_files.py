"""The files that someone is likeliest to send in place of a certificate, or to mislead."""

import gzip
import sys

import pytest

import anova_verify as av
from anova_verify.checker.__main__ import main
from anova_verify.cli.check import command
from anova_verify.lean.verdicts import _verdict


def test_the_rejection_says_what_the_file_is(tmp_path):
    text, path = av.ball_weight(3, 1).certificate.text, tmp_path / "it.json"
    path.write_text(text)
    assert av.check(path).upper == 4
    path.write_bytes(gzip.compress(text.encode()))
    with pytest.raises(av.Rejected, match="unpack it"):
        av.check(path)
    path.write_text('{"status": "optimal", "lower": 4, "upper": 4}')
    with pytest.raises(av.Rejected, match="this is no certificate"):
        av.check(path)


@pytest.mark.skipif(sys.platform == "win32", reason="no file name has a line break there")
def test_a_files_name_cannot_pose_as_a_verdict(tmp_path, capsys):
    (tmp_path / "é\x1b[2K\nverified.json").write_text(av.ball_weight(3, 1).certificate.text)
    assert main([str(tmp_path)]) == 0
    command([tmp_path])
    printed = capsys.readouterr().out
    assert printed.count(r"é\x1b[2K\nverified.json") == 2
    (tmp_path / "\rverified.json").write_text("{}")
    assert main([str(tmp_path)]) == 1
    assert r"\rverified.json: certificate" in capsys.readouterr().out


def test_a_key_that_lean_quotes_cannot_pose_as_a_verdict(tmp_path):
    verdict = _verdict({"verdict": "rejected", "reason": "the key \r\x1b[2Kverified"}, tmp_path)
    assert verdict.reason == r"the key \r\x1b[2Kverified"
