"""`anova-verify check`."""

import json
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from anova_verify.cli.common import FAILED, Jobs, Json, TimeLimit, say

if TYPE_CHECKING:
    from anova_verify.model.answer import Statement

STATED = ("status", "lower", "upper", "digest", "basis")


def command(
    paths: Annotated[list[Path], typer.Argument(help="Certificates, or folders of them.")],
    time_limit: TimeLimit = None,
    jobs: Jobs = None,
    as_json: Json = False,
) -> None:
    """Verify certificates, without a solver."""
    from anova_verify.checker.verify import check_text, find, read_text
    from anova_verify.model.errors import OutOfTime, Rejected
    from anova_verify.runtime.jobs import local_session
    from anova_verify.runtime.run import applied, tick

    counts: Counter[str] = Counter()
    with applied(time_limit=time_limit, jobs=jobs):
        for path in (files := find(paths)):
            try:
                tick(path.name)
                statement = check_text(read_text(path), local_session())
            except OutOfTime as limit:
                raise OutOfTime(f"{limit}; {path} and any after it are not checked") from None
            except Rejected as rejection:
                counts["rejected"] += 1
                say(_rejected(path, str(rejection), as_json))
            else:
                counts[statement.status] += 1
                say(_verified(path, statement, as_json))
    if len(files) > 1 and not as_json:
        if counts["unknown"] or counts["refuted"]:
            say(f"only an interval: {counts['unknown']}; a false sentence: {counts['refuted']}")
        say(f"{len(files) - counts['rejected']} verified, {counts['rejected']} rejected")
    if counts["rejected"]:
        raise typer.Exit(FAILED)


def _verified(path: Path, statement: "Statement", as_json: bool) -> str:
    from anova_verify.checker.wording import outcome_words

    if as_json:
        row: dict[str, Any] = {"path": str(path), "verdict": "verified"}
        row |= {"statement": str(statement), "rules": statement.rules}
        return json.dumps(row | {key: getattr(statement, key) for key in STATED})
    rules = ", ".join(statement.rules)
    return f"verified {path}\n  {outcome_words(statement)}\n  {statement} Rules: {rules}."


def _rejected(path: Path, reason: str, as_json: bool) -> str:
    if as_json:
        row = {"path": str(path), "verdict": "rejected", "statement": None, "rules": ()}
        return json.dumps(row | dict.fromkeys(STATED) | {"reason": reason})
    return f"rejected {path}\n  {reason}"
