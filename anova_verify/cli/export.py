"""`anova-verify export`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from anova_verify.cli.common import Json, say


def command(
    paths: Annotated[list[Path], typer.Argument(help="Certificates, or folders of them.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where the files go.")],
    as_json: Json = False,
) -> None:
    """One folder for a referee: DIMACS and LRAT, DOT for a tree, LaTeX, and an index."""
    from anova_verify.checker.verify import find
    from anova_verify.formats.export import export, write_index
    from anova_verify.runtime.run import applied

    found = find(paths)
    # An export inside a folder that is exported again is not itself exported.
    copies = (out / "certificates").resolve()
    originals = [path for path in found if path.parent.resolve() != copies] or found
    with applied():
        for path, files in export(originals, out):
            names = [str(file) for file in files]
            say(json.dumps({"path": str(path), "files": names}) if as_json else "\n".join(names))
    typer.echo(f"{write_index(out)} says what each certificate proves", err=True)
