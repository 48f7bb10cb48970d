import pytest

import anova_verify as av
from anova_verify.formats.source import Source
from anova_verify.formats.vectors import read_support

BITS = "010000000011"


def support(tmp_path, text, **flags):
    (path := tmp_path / "vector.txt").write_text(text)
    return read_support(Source(path, **flags), len(BITS))


@pytest.mark.parametrize(
    "text",
    [
        BITS,
        " ".join(BITS),
        ",".join(BITS),
        "\n".join(BITS),
        "\n".join(f"{int(bit):e}" for bit in BITS),
        str([int(bit) for bit in BITS]),
        "1 10 11",
        "11\n1\n10\n",
        "[1, 10, 11]",
        "(1, 10, 11)",
        "# from a decoder\n1, 10, 11",
        '{"status": "optimal", "lower": 3, "witness": [1, 10, 11]}',
        "%%MatrixMarket matrix coordinate pattern general\n1 12 3\n1 2\n1 11\n1 12\n",
    ],
)
def test_bits_or_columns(tmp_path, text):
    assert support(tmp_path, text) == [1, 10, 11]


def test_short_lists_are_columns(tmp_path):
    assert support(tmp_path, "0 1") == [0, 1]
    assert support(tmp_path, "11") == [11]
    assert support(tmp_path, "2 11 12", first_variable=1) == [1, 10, 11]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("2 11 12", "--first-variable 1"),
        ("2\n5\n2", "line 3: column 2 is listed twice"),
        ("2 -1", "numbered 0 to 11"),
        (BITS[1:], "12 bits"),
        ("0 1 0 0 1", "12 bits"),
        ('{"witness": 3}', "JSON"),
        ('{"witness": null}', "no vector"),
        ("", "no vector"),
    ],
)
def test_bad_vectors(tmp_path, text, cause):
    with pytest.raises(av.InputError, match=cause):
        support(tmp_path, text)
