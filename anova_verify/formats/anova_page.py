"""The plots of an ANOVA model, as one HTML page that needs no script and no network."""

import warnings
from base64 import b64encode
from collections.abc import Sequence
from io import BytesIO
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from matplotlib import rc_context

from anova_verify.learners.real.anova_model import AnovaModel
from anova_verify.learners.real.model_plots import Plots

MOST_MAIN_EFFECTS, MOST_PAIRS = 12, 4


def page(model: AnovaModel, target: str, facts: Sequence[str]) -> str:
    plots = Plots(model.axes, model.orthogonal)

    def pictures(size: int, most: int) -> list[tuple[str, str]]:
        keys = plots.largest(size, most)
        return [(plots.sobol.label(key), _picture(plots.component(key))) for key in keys]

    loader = PackageLoader("anova_verify.formats", ".")
    templates = Environment(loader=loader, autoescape=True, undefined=StrictUndefined)
    return templates.get_template("anova_page.html").render(
        target=target,
        facts=facts,
        sobol=plots.sobol,
        indices=_picture(plots.indices()),
        graph=_picture(plots.graph()),
        main_effects=pictures(1, MOST_MAIN_EFFECTS),
        pairs=pictures(2, MOST_PAIRS),
    )


def _picture(figure: Any) -> str:
    data = BytesIO()
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "anova"}), warnings.catch_warnings():
        # The browser draws the text, with its own fonts.
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure.savefig(data, format="svg", metadata=dict.fromkeys(["Creator", "Date"]))
    return f"data:image/svg+xml;base64,{b64encode(data.getvalue()).decode()}"
