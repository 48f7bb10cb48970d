"""What commands print, and their exit codes. Loading this imports nothing heavy."""

import json
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from click.exceptions import Exit

if TYPE_CHECKING:
    from anova_verify.model.answer import Answer

FAILED, BAD_INPUT, UNKNOWN, INTERNAL, INTERRUPTED, CLOSED_PIPE = 1, 2, 3, 4, 130, 141
WITNESS_CHARACTERS = 2000

# Yes, no, or unknown.
Verdict = bool | None


def say(text: str) -> None:
    """A line of standard output, clear of any progress line."""
    from anova_verify.runtime.run import current

    if progress := current().progress:
        progress.clear()
    print(text, flush=True)


def say_json(record: dict[str, Any]) -> None:
    say(json.dumps(record, default=_plain))


def _plain(value: Any) -> Any:
    """What JSON holds for a polynomial (its monomials), a path, an array or a fraction."""
    if hasattr(value, "monomials"):
        return value.monomials
    return value.tolist() if hasattr(value, "tolist") else str(value)


def show(answer: "Answer", as_json: bool, **extra: Any) -> None:
    """Print the answer. `extra` adds keys, or replaces one such as `witness`."""
    from anova_verify.checker.wording import basis_words
    from anova_verify.model.questions import Optimum

    bounds = {"lower": answer.lower, "upper": answer.upper}
    details = {
        "witness": answer.witness,
        **extra,
        "reason": answer.reason,
        "basis": answer.basis if as_json else basis_words(answer) or None,
        "digest": answer.digest,
        "certificate": answer.certificate.path,
    }
    if as_json:
        head = {"status": answer.status} | (bounds if isinstance(answer.question, Optimum) else {})
        say_json(head | details)
        return
    say(f"{answer.status}: {answer}")
    if answer.digest in str(answer):
        del details["digest"]
    for key, value in details.items():
        if value is not None:
            items = value if isinstance(value, list | tuple) else [value]
            text = ", ".join(map(str, items[:WITNESS_CHARACTERS])) or "(empty)"
            if len(text) > WITNESS_CHARACTERS:
                text = text[:WITNESS_CHARACTERS] + " ... (--json gives all of it)"
            say(f"  {key}: {text}")


def verdict_of(answer: "Answer") -> Verdict:
    return None if answer.status == "unknown" else answer.status != "refuted"


def finish(verdicts: Iterable[Verdict]) -> None:
    """Exit with 1 if any verdict is no, or else with 3 if any is unknown."""
    found = set(verdicts)
    if found - {True}:
        raise Exit(FAILED if False in found else UNKNOWN)
