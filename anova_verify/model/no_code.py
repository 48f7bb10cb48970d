"""The sentence on which lower bounds from coding theory rest."""

from dataclasses import dataclass

from anova_verify.model.errors import InputError, integer
from anova_verify.model.questions import MAX_LENGTH, Decision


@dataclass(frozen=True)
class NoCode(Decision):
    """No binary linear code has this length and dimension, and at least this distance.

    With `dual_distance`, it speaks only of the codes whose weights are all even, and whose
    lightest nonzero dual word has exactly that weight.
    """

    kind = "no-code"
    lists_data = False
    length: int
    dimension: int
    distance: int
    dual_distance: int | None = None

    def __post_init__(self) -> None:
        self._keep(
            length=integer("length", self.length, 0, MAX_LENGTH),
            dimension=integer("dimension", self.dimension, 1, MAX_LENGTH),
            distance=integer("distance", self.distance, 1, MAX_LENGTH),
        )
        if self.dual_distance is not None:
            self._keep(dual_distance=integer("dual_distance", self.dual_distance, 1, self.length))
            if self.distance % 2:
                raise InputError("with a dual distance, the distance must be even")

    @property
    def even(self) -> tuple[int, int, int]:
        """Any such code gives one with these parameters, all of whose words have even weight."""
        odd = self.distance % 2
        return self.length + odd, self.dimension, self.distance + odd

    def __str__(self) -> str:
        dual = (
            f", even weights, and dual distance {self.dual_distance}" if self.dual_distance else ""
        )
        return (
            f"no binary linear code of length {self.length} and dimension {self.dimension} "
            f"has distance {self.distance} or more{dual}"
        )
