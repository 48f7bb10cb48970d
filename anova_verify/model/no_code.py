"""The sentence on which lower bounds from coding theory rest."""

from dataclasses import dataclass

from anova_verify.model.errors import integer
from anova_verify.model.questions import MAX_LENGTH, Decision


@dataclass(frozen=True)
class NoCode(Decision):
    """No binary linear code has this length and dimension, and at least this distance."""

    kind = "no-code"
    length: int
    dimension: int
    distance: int

    def __post_init__(self) -> None:
        self._keep(
            length=integer("length", self.length, 0, MAX_LENGTH),
            dimension=integer("dimension", self.dimension, 1, MAX_LENGTH),
            distance=integer("distance", self.distance, 1, MAX_LENGTH),
        )

    @property
    def even(self) -> tuple[int, int, int]:
        """Any such code gives one with these parameters, all of whose words have even weight."""
        odd = self.distance % 2
        return self.length + odd, self.dimension, self.distance + odd

    def __str__(self) -> str:
        return (
            f"no binary linear code of length {self.length} and dimension {self.dimension} "
            f"has distance {self.distance} or more"
        )
