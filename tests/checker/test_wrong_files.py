"""The files that someone is likeliest to send in place of a certificate."""

import gzip

import pytest

import anova_verify as av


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
