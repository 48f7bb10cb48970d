"""An oracle of real numbers, whose answers may be averaged and are only so precise."""

from collections.abc import Callable
from typing import Any, Unpack

import numpy as np
from numpy.typing import ArrayLike

from anova_verify.learners.journal import Question
from anova_verify.learners.oracle import BATCH_CELLS, Asking, Counted, Kind
from anova_verify.learners.real.inputs import Reals, reals
from anova_verify.model.errors import InputError

Function = Callable[[Reals], ArrayLike]


class RealOracle:
    """The user's function, as `counted` guards it. It notes the `largest` size of an answer."""

    def __init__(self, function: Function, question: Question, **asking: Unpack[Asking]) -> None:
        kind = Kind("finite numbers", np.float64, np.copy, self._read)
        self.counted = Counted(function, question, kind, **asking)
        self.largest, self._single, self._all_fit_single = 0.0, False, True

    def _read(self, reply: Any, points: Reals) -> Reals:
        answers = reals("the oracle's answer", reply)
        if answers.shape not in ((len(points),), (len(points), 1)):
            raise InputError(
                f"the oracle must return one number for each row of an array of shape "
                f"{points.shape}, and returned shape {answers.shape}"
            )
        self._single |= np.asarray(reply).dtype == np.float32
        return answers.flatten()

    @property
    def precision(self) -> float:
        """The relative rounding of an answer. A journal keeps no types, so there values tell."""
        single = self._single or (self.counted.resumed and self._all_fit_single)
        return float(np.finfo(np.float32 if single else np.float64).eps)

    def __call__(self, points: Reals, repeats: int = 1) -> Reals:
        """The mean of `repeats` answers for each point."""
        total, most = np.zeros(len(points)), max(BATCH_CELLS // points.size, 1)
        for done in range(0, repeats, most):
            copies = min(most, repeats - done)
            answers = self.counted(np.tile(points, (copies, 1)) if copies > 1 else points)
            with np.errstate(over="ignore"):
                self._all_fit_single &= bool((answers.astype(np.float32) == answers).all())
            total += (answers.reshape(copies, -1) / repeats).sum(axis=0)
        self.largest = max(self.largest, float(abs(total).max()))
        return total
