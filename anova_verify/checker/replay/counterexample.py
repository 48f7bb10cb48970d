"""A replay that meets a counterexample hands it over, so that no search need repeat the replay."""

from collections.abc import Sequence
from typing import NoReturn

from anova_verify.checker.core.fields import Field
from anova_verify.model.errors import Rejected


class Disproved(Rejected):
    """The claim is false."""

    counterexample: Sequence[int]


def disprove(proof: Field, reason: str, counterexample: Sequence[int]) -> NoReturn:
    """Reject the proof, and say what shows its claim to be false."""
    try:
        proof.reject(reason)
    except Rejected as rejection:
        disproved = Disproved(*rejection.args)
    disproved.counterexample = counterexample
    raise disproved
