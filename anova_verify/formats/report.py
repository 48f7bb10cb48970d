"""The audit's report: one HTML page that needs no script and no network."""

import re
from collections.abc import Mapping, Sequence
from html import unescape
from typing import Any
from xml.etree.ElementTree import tostring

from jinja2 import Environment, PackageLoader, StrictUndefined
from latex2mathml.converter import convert_to_element
from markupsafe import Markup, escape

Record = Mapping[str, Any]


def page(claims: Sequence[Record], figures: Sequence[Record], tables: Sequence[Record]) -> str:
    """The page for these plain records. `report.html` beside this module names their keys."""
    templates = Environment(
        loader=PackageLoader("anova_verify.formats", "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters.update(typeset=typeset, cell=cell)
    return templates.get_template("report.html").render(
        claims=claims, figures=figures, tables=tables
    )


def typeset(text: str) -> Markup:
    """The text as HTML, with MathML for the TeX between single or double dollar signs."""
    html = []
    # A stop after a formula goes into it, since a browser may break the line between the two.
    text = re.sub(r"(?<=[^\s$])\$([.,])", r"\\text{\1}$", text)
    for place, part in enumerate(re.split(r"(\$\$.+?\$\$|\$.+?\$)", text, flags=re.DOTALL)):
        html.append(_mathml(part) if place % 2 else escape(part))
    return Markup("").join(html)


def _mathml(tex: str) -> Markup:
    root = convert_to_element(tex.strip("$"), display="block" if tex[1] == "$" else "inline")
    # The converter keeps entities in its text nodes. Its own serialiser then unescapes the whole
    # result, which would turn \text{<b>} into a tag.
    for element in root.iter():
        element.text = element.text and unescape(element.text)
        if element.text in ("ln", "log"):
            element.set("class", "operator")
    return Markup(tostring(root, encoding="unicode", short_empty_elements=False))


def cell(value: object) -> str:
    """A value as a table shows it.

    >>> cell(75611761), cell(4096), cell(0.123456789), cell(None)
    ('75,611,761', '4096', '0.123457', '')
    """
    if isinstance(value, float):
        return f"{value:g}"
    if type(value) is int and abs(value) >= 10_000:
        return f"{value:,}"
    return "" if value is None else str(value)
