"""`anova-verify check`."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from click.exceptions import Exit

from anova_verify.cli.options import Jobs, Json, TimeLimit
from anova_verify.cli.parameters import argument, option
from anova_verify.cli.printing import FAILED, UNKNOWN, say
from anova_verify.model.errors import OutOfTime, Rejected

if TYPE_CHECKING:
    from anova_verify.model.answer import Statement

STATED = ("status", "lower", "upper", "digest", "basis")
# A verdict, with the statement that was verified or else the reason.
Outcome = tuple[str, "Statement | str"]


def command(
    paths: Annotated[Sequence[Path], argument("Certificates, or folders of them.")],
    lean: Annotated[
        bool, option("Let the second checker, proved sound in Lean, decide.", "--lean")
    ] = False,
    time_limit: TimeLimit = None,
    jobs: Jobs = None,
    as_json: Json = False,
) -> None:
    """Verify certificates, without a solver.

    Example: anova-verify check anova-verify-out
    """
    from anova_verify.checker.verify import find
    from anova_verify.runtime.run import applied

    verdicts: Counter[str] = Counter()
    statuses: Counter[str] = Counter()
    with applied(time_limit=time_limit, jobs=jobs):
        files = find(paths)
        outcomes = _by_lean(files) if lean else _by_python(files)
        try:
            for path, (verdict, found) in zip(files, outcomes, strict=True):
                verdicts[verdict] += 1
                if not isinstance(found, str):
                    statuses[found.status] += 1
                say((_json if as_json else _text)(path, verdict, found, lean))
        except OutOfTime as limit:
            path = files[verdicts.total()]
            raise OutOfTime(f"{limit}; {path} and any after it are not checked") from None
    if len(files) > 1 and not as_json:
        if statuses["unknown"] or statuses["refuted"]:
            say(f"only an interval: {statuses['unknown']}; a false sentence: {statuses['refuted']}")
        lacking = f", {verdicts['unsupported']} unsupported" if verdicts["unsupported"] else ""
        say(f"{verdicts['verified']} verified, {verdicts['rejected']} rejected{lacking}")
    if verdicts["rejected"] or verdicts["unsupported"]:
        raise Exit(FAILED if verdicts["rejected"] else UNKNOWN)


def _by_python(files: list[Path]) -> Iterator[Outcome]:
    from anova_verify.checker.verify import check_text, read_text
    from anova_verify.runtime.compiling import compiling_in_time
    from anova_verify.runtime.jobs import local_session
    from anova_verify.runtime.run import tick

    for path in files:
        tick(path.name)
        try:
            with compiling_in_time():
                statement = check_text(read_text(path), local_session())
            yield "verified", statement
        except Rejected as rejection:
            yield "rejected", str(rejection)


def _by_lean(files: list[Path]) -> Iterator[Outcome]:
    from anova_verify.lean.verdicts import verdicts

    for verdict in verdicts(files):
        yield verdict.word, verdict.reason if verdict.statement is None else verdict.statement


def _json(path: Path, verdict: str, found: "Statement | str", lean: bool) -> str:
    row: dict[str, Any] = {"path": str(path), "verdict": verdict}
    if isinstance(found, str):
        row |= {"statement": None, "rules": []} | dict.fromkeys(STATED) | {"reason": found}
    else:
        row |= {"statement": str(found), "rules": found.rules}
        row |= {key: getattr(found, key) for key in STATED}
    return json.dumps(row | {"checker": "lean"} if lean else row)


def _text(path: Path, verdict: str, found: "Statement | str", lean: bool) -> str:
    from anova_verify.checker.wording import outcome_words, printable

    if isinstance(found, str):
        return f"{verdict} {printable(path)}\n  {found}"
    outcome = outcome_words(found) + " Checked in Lean." * lean
    return f"{verdict} {printable(path)}\n  {outcome}\n  {found} Rules: {', '.join(found.rules)}."
