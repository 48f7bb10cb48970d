"""What a verified certificate amounts to, in words."""

from anova_verify.model.answer import Statement

OUTCOMES = {
    "optimal": "It proves the exact value.",
    "impossible": "It proves that there is no such value.",
    "unknown": "It proves ONLY AN INTERVAL, and not the exact value.",
    "proved": "It proves that the sentence is true.",
    "refuted": "It proves that the sentence is FALSE.",
}


def basis_words(statement: Statement) -> str:
    """Such as "lower by replay, upper by proof"."""
    return ", ".join(f"{side} by {basis}" for side, basis in statement.basis.items())


def outcome_words(statement: Statement) -> str:
    return f"{OUTCOMES[statement.status]} Basis: {basis_words(statement)}."


def printable(text: object) -> str:
    """With control characters escaped, so that a stranger's text cannot pose as a verdict."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in str(text))
