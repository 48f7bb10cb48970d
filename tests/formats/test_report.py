import re
from xml.etree import ElementTree

import pytest

from anova_verify.claims.thesis.sections import thesis_claims
from anova_verify.formats.plots import BLUE, Curve, plot
from anova_verify.formats.report import page, typeset

TAG = "<script>alert(1)</script>"


def test_text_stays_text_everywhere_on_the_page():
    texts = ["id", "verdict", "evidence", "range", "reason", "source", "proof", "title", "finding"]
    claim = dict.fromkeys(texts, TAG) | {
        "statement": rf"{TAG} $a < b \text{{{TAG}}}$",
        "fault": False,
        "is_finding": True,
        "lean": TAG,
        "cases": 1,
        "counterexample": {TAG: TAG},
        "rows": [{TAG: TAG}],
        "certificates": [{"path": f'"{TAG}', "statement": TAG, "basis": TAG, "rules": [TAG]}],
        "bases": {TAG: 1},
        "twins": [{"statement": TAG, "counterexample": {TAG: TAG}}],
    }
    item = dict.fromkeys(["id", "title", "caption", "svg"], TAG) | {"rows": [{TAG: TAG}]}
    html = page([claim, claim | {"is_finding": False}], [item], [item])
    assert "<script" not in html
    assert "&lt;script&gt;" in html
    assert not re.search(r'(src|href)="(https?:)?//', html)


def test_tex_becomes_mathml():
    root = ElementTree.fromstring(f"<p>{typeset(r'If $a < 2^d$, then $$x$$')}</p>")
    assert "".join(root.itertext()) == "If a<2d, then x"
    assert [formula.get("display") for formula in root] == ["inline", "block"]
    assert root.find(".//{*}msup") is not None


@pytest.mark.parametrize("claim", thesis_claims().values(), ids=lambda claim: claim.id)
def test_no_tex_of_a_claim_is_left_as_it_was_typed(claim):
    texts = [claim.statement, claim.proof, claim.finding, *(twin.statement for twin in claim.twins)]
    root = ElementTree.fromstring(f"<p>{''.join(map(typeset, texts))}</p>")
    assert not set("".join(root.itertext())) & set("\\$_")


def test_a_plot_is_the_same_each_time():
    curves = [Curve("bound", "solid", BLUE, {1: 2, 4: 9})]
    svg = plot({"panel": curves}, "d", "queries")
    assert svg == plot({"panel": curves}, "d", "queries")
    assert "bound" in svg
