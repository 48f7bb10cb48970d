"""`anova-verify export`."""

import json
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from anova_verify.cli.options import Json
from anova_verify.cli.parameters import argument, option
from anova_verify.cli.printing import finish, say
from anova_verify.model.errors import InputError


def command(
    paths: Annotated[Sequence[Path], argument("Certificates, or folders of them.")],
    out: Annotated[Path, option("Where the files go.", metavar="DIR")],
    lean: Annotated[
        bool, option("Make it a Lake project, with a theorem for each.", "--lean")
    ] = False,
    as_json: Json = False,
) -> None:
    """One folder for a referee: DIMACS and LRAT, DOT for a tree, LaTeX, and an index.

    Example: anova-verify export anova-verify-out --out referee
    """
    from anova_verify.checker.verify import find
    from anova_verify.formats.export import export, write_index
    from anova_verify.runtime.run import applied, warn

    if out.is_file():
        raise InputError(f"--out needs a folder, but {out} is a file")
    found = find(paths)
    # An export inside a folder that is exported again is not itself exported.
    copies = (out / "certificates").resolve()
    originals = [path for path in found if path.parent.resolve() != copies] or found
    complete = True
    with applied():
        for done in export(originals, out, lean):
            row = {"path": str(done.path), "files": [str(file) for file in done.files]}
            say(json.dumps(row) if as_json else "\n".join(row["files"]))
            if done.lacking:
                complete = False
                warn(f"{done.path} has no theorem: {done.lacking}")
    print(f"{write_index(out)} says what each certificate proves", file=sys.stderr)
    finish([complete or None])
