import json
import zlib
from base64 import b64encode
from pathlib import Path

import numpy as np
import pytest

import anova_verify as av
from anova_verify.checker.core.fields import Field
from anova_verify.checker.verify import check_text, find
from anova_verify.lean.verdicts import verdicts
from tests.support.second_checker import by_lean, compare, fate, stated

ROOT = Path(__file__).parents[2]
BALL = (
    '{"format":1,"question":{"kind":"ball-weight","d":10,"ball":4},'
    '"answer":{"status":"optimal","lower":32,"upper":32},'
    '"evidence":{"lower":{"rule":"reed-muller"},"upper":{"rule":"indicator","zeros":5,"note":0}}}'
)


def test_the_checkers_agree_on_mutants():
    fates, faults = compare(range(1500))
    assert faults == []
    assert fates["both prove the same"] > 150
    assert fates["both reject"] > 500


def test_what_a_release_stored_reads_the_same():
    paths = find([ROOT / "tests" / "released" / "format-1"])
    for path, verdict in zip(paths, verdicts(paths), strict=True):
        assert verdict.word != "rejected", path
        if verdict.word == "verified":
            statement = check_text(path.read_text("utf-8"))
            assert stated(verdict.statement) == stated(statement)
            assert verdict.statement.rules == statement.rules
            assert verdict.statement.basis == statement.basis


def test_json_is_read_strictly():
    def noting(value):
        return BALL.replace('"note":0', f'"note":{value}')

    values = ["-0", "[[],{}]", r'"\u00e9\ud83d\ude00\n\/"', '"é"', "1" * 400, " null\r\n\t"]
    good = ["\ufeff" + BALL, BALL.replace('"ball":4', r'"b\u0061ll":4'), *map(noting, values)]
    values = ["1.0", "1e0", "01", "+1", "-", "NaN", "[1,]", "[1 2]", '{"a":1,"a":1}', '"\t"']
    values += [r'"\x41"', r'"\u12"', "tru", "'a'", '{"a"}', '"a']
    bad = [
        *map(noting, values),
        BALL.replace('"d":10', r'"d":10,"\u0064":10'),
        BALL.replace('"format":1', '"format":true'),
        BALL.replace('"format":1', '"format":1,"more":1'),
        BALL.replace('"upper":32', '"upper":32,"more":1'),
        BALL.replace('"lower":32', '"lower":31').replace("optimal", "unknown"),
        BALL.replace("optimal", "unknown"),
        BALL + "0",
        BALL + "\0",
        BALL.encode().replace(b"note", b"\xff"),
        BALL.encode("utf-16"),
        "",
    ]
    words = [verdict.word for verdict in by_lean(good + bad)]
    assert words == ["verified"] * len(good) + ["rejected"] * len(bad)


@pytest.mark.parametrize("strategy", [zlib.Z_DEFAULT_STRATEGY, zlib.Z_FIXED, zlib.Z_RLE])
def test_every_kind_of_deflate_block_is_read_and_damage_is_not(strategy):
    answer = av.min_queries(av.Family(4, sparsity=3), adaptive=True, method="search")
    data = json.loads(answer.certificate.text)
    nodes = data["evidence"]["upper"]["nodes"]
    planes = Field(nodes).array().view(np.uint8).reshape(-1, 4).T.tobytes()
    streams = []
    for level in (0, 1, 9):
        packer = zlib.compressobj(level, strategy=strategy)
        first = packer.compress(planes[:100]) + packer.flush(zlib.Z_FULL_FLUSH)
        streams.append(first + packer.compress(planes[100:]) + packer.flush())
    whole = streams[-1]
    streams += [whole[:-1], zlib.compress(planes + b"\0"), zlib.compress(planes[:-1])]
    streams += [whole[:i] + bytes([whole[i] ^ 4]) + whole[i + 1 :] for i in range(0, len(whole), 9)]
    texts = []
    for stream in streams:
        nodes["data"] = b64encode(stream).decode()
        texts.append(json.dumps(data))
    fates = [fate(text, verdict)[0] for text, verdict in zip(texts, by_lean(texts), strict=True)]
    assert fates[:6] == ["both prove the same"] * 3 + ["both reject"] * 3
    assert None not in fates
