"""`anova-verify check`."""

import json
from pathlib import Path
from typing import Annotated, Any

import typer

from anova_verify.cli.common import FAILED, Jobs, Json, TimeLimit, say


def command(
    paths: Annotated[list[Path], typer.Argument(help="Certificates, or folders of them.")],
    time_limit: TimeLimit = None,
    jobs: Jobs = None,
    as_json: Json = False,
) -> None:
    """Verify certificates, without a solver."""
    from anova_verify.checker.verify import check_text, find, read_text
    from anova_verify.model.errors import Rejected, Unfinished
    from anova_verify.runtime.jobs import local_session
    from anova_verify.runtime.run import running, tick

    rejected = 0
    with running(time_limit=time_limit, jobs=jobs):
        for path in (files := find(paths)):
            row: dict[str, Any] = {"path": str(path)}
            try:
                tick(path.name)
                statement = check_text(read_text(path), local_session())
                row |= {
                    "verdict": "verified",
                    "statement": str(statement),
                    "rules": statement.rules,
                }
                line = f"{statement} Rules: {', '.join(statement.rules)}."
            except Unfinished as limit:
                raise Unfinished(f"{limit}; {path} and any after it are not checked") from None
            except Rejected as rejection:
                rejected += 1
                line = str(rejection)
                row |= {"verdict": "rejected", "statement": None, "rules": [], "reason": line}
            say(json.dumps(row) if as_json else f"{row['verdict']} {path}\n  {line}")
    if len(files) > 1 and not as_json:
        say(f"{len(files) - rejected} verified, {rejected} rejected")
    if rejected:
        raise typer.Exit(FAILED)
