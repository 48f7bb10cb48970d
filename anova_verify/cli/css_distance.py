"""`anova-verify css-distance`."""

from pathlib import Path
from typing import Annotated

from anova_verify.cli import light_vectors
from anova_verify.cli.options import Files, Json, Search
from anova_verify.cli.parameters import argument, option
from anova_verify.cli.printing import finish


def command(
    *,
    hx: Annotated[Path, argument("The X checks: a row each, and a column a qubit.")],
    hz: Annotated[Path, argument("The Z checks.")],
    method: Annotated[
        str, option("auto, information-sets, column-sums, clusters or sat.", metavar="NAME")
    ] = "auto",
    at_least: light_vectors.AtLeast = None,
    witness: light_vectors.Witness = None,
    search: Search,
    files: Files,
    as_json: Json = False,
) -> None:
    """The distance of a quantum CSS code: the least weight of a logical operator.

    Example: anova-verify css-distance hx.mtx hz.mtx --at-least 12
    """
    from anova_verify.formats.error_models import is_stim
    from anova_verify.formats.matrices import read_matrix
    from anova_verify.search.null_weight.public import css_distance, sizes

    with search.running():
        sources = files.source(hx), files.source(hz)
        for source in filter(is_stim, sources):
            raise source.error("a Stim file gives both matrices: give it alone to null-weight")
        x, z = (read_matrix(source, generator=False) for source in sources)
        light_vectors.require_same_width(hx, x, hz, z)
        length = x.shape[1]
        start = light_vectors.read_witness(witness, length, files)
        ranks = [sizes(checks, False)["rank"] for checks in (x, z)]
        answer = css_distance(x, z, method, at_least, witness=start)
        light_vectors.show(
            answer,
            at_least,
            as_json,
            side=answer.side,
            length=length,
            dimension=None if None in ranks else length - sum(ranks),
        )
    finish([light_vectors.verdict(answer, at_least)])
