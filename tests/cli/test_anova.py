import json
from base64 import b64decode
from html.parser import HTMLParser
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

from anova_verify import AnovaModel, AnovaRegressor, InputError
from anova_verify.cli.main import run
from anova_verify.formats.samples import read_samples
from anova_verify.formats.source import Source

ODD = "<b>$a^$ & co</b>"


@pytest.fixture
def frame():
    random = np.random.default_rng(0)
    towns = random.choice(["Old Town", "Flat # 4", "port"], 200)
    frame = pd.DataFrame({"town": towns, "kind": "big house", ODD: random.random(200).round(2)})
    frame["price"] = (frame[ODD] * (1 + 3 * (towns == "port")) + random.normal(0, 0.1, 200)).round(
        2
    )
    frame.loc[[0, 5], ODD] = np.nan
    return frame


def test_the_indices_the_model_and_the_page(frame, tmp_path, capsys):
    frame.to_csv(tmp_path / "a.csv")
    arguments = [str(tmp_path / "a.csv"), "--target", "Price", "--out", str(tmp_path), "--json"]
    assert run(["anova", *arguments]) == 0
    printed = capsys.readouterr()
    record, X = json.loads(printed.out), frame.drop(columns="price")
    fitted = AnovaRegressor().fit(X, frame["price"])
    assert "200 rows" in printed.err and record["held_out_r2"] > 0.9
    assert record["total"] == pytest.approx(fitted.feature_importances_)
    assert AnovaModel.load(record["model"])(X) == pytest.approx(fitted.predict(X))
    tags, texts, parser = [], [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append((tag, dict(attributes)))
    parser.handle_data = texts.append
    parser.feed((tmp_path / "a-price.html").read_text("utf-8"))
    assert ODD in texts and "b" not in dict(tags)
    pictures = [b64decode(a["src"].split(",")[1]) for tag, a in tags if tag == "img"]
    assert len(pictures) == 5 and ODD in ElementTree.fromstring(pictures[0]).itertext()


@pytest.mark.parametrize(
    "text",
    [
        lambda frame: frame.to_csv(sep=";", decimal=",", index=False),
        lambda frame: "\ufeffSales of 2020\n\n" + frame.to_csv(sep="\t", lineterminator="\r\n"),
        lambda frame: frame.to_csv(na_rep="NA", quoting=2),
        lambda frame: frame.to_json(),
        lambda frame: frame.to_json(orient="records"),
    ],
)
def test_a_sheet_as_people_save_it(frame, tmp_path, text):
    (tmp_path / "a.csv").write_bytes(text(frame).encode())
    samples = read_samples(Source(tmp_path / "a.csv"), "price")
    found = pd.DataFrame(dict(zip(samples.names, samples.columns, strict=True)))
    pd.testing.assert_frame_equal(found.assign(price=samples.target), frame, check_dtype=False)


@pytest.mark.parametrize(
    ("line", "target", "message"),
    [
        ("1O,3", "y", "line 11: x must be a number, not '1O'"),
        ("1,many", "y", "line 11: y must be a number"),
        ('"1,200",3', "y", "decimals or thousands"),
        ('"1,25",3\n1.5,3', "y", "line 12: x must be a number"),
        ("1,3", "z", "one of the columns x, y"),
    ],
)
def test_what_cannot_be_read_is_named(tmp_path, line, target, message):
    (tmp_path / "a.csv").write_text("x,y\n" + "1,2\n" * 9 + line)
    with pytest.raises(InputError, match=message):
        read_samples(Source(tmp_path / "a.csv"), target)


@pytest.mark.parametrize("text", ["", "\n\n", ",,\n,,\n"])
def test_a_file_with_no_samples_is_refused(tmp_path, text):
    (tmp_path / "a.csv").write_text(text)
    with pytest.raises(InputError, match="no rows of samples"):
        read_samples(Source(tmp_path / "a.csv"), "y")


def test_dates_are_numbers_and_names_are_left_out(tmp_path):
    path = tmp_path / "a.csv"
    path.write_text("day,who,y\n" + "".join(f"{2000 + k}-07-02,p{k},{k}\n" for k in range(20)))
    samples = read_samples(Source(path), "y")
    assert samples.names == ("day",)
    assert samples.columns[0] == pytest.approx(np.arange(20) + 2000.5, abs=0.01)
    path.write_text("day,y\n" + "01/02/2020,1\n" * 9)
    with pytest.raises(InputError, match="line 2: write the date"):
        read_samples(Source(path), "y")


def test_units_and_a_row_of_totals(tmp_path):
    path = tmp_path / "a.csv"
    path.write_text("x;y\n" + "".join(f"1.00{k},5 kg;{k}\n" for k in range(10)) + "50 kg;45\n")
    samples = read_samples(Source(path), "y")
    assert samples.columns[0].tolist() == [k + 1000.5 for k in range(10)]
