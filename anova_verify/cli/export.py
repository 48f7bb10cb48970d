"""`anova-verify export`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from anova_verify.cli.common import Json, say


def command(
    certificate: Annotated[Path, typer.Argument(help="The certificate's file.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where the files go.")],
    as_json: Json = False,
) -> None:
    """DIMACS and LRAT for an outside checker, DOT for a tree, LaTeX for the statement."""
    from anova_verify.formats.export import export
    from anova_verify.runtime.run import running

    with running():
        files = [str(path) for path in export(certificate, out)]
    say(json.dumps({"path": str(certificate), "files": files}) if as_json else "\n".join(files))
