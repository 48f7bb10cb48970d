"""Apply one rule on its own. Its sub-questions are granted, and its limits are recorded."""

import sys

import pytest

import anova_verify.checker.catalogue  # noqa: F401
from anova_verify.algebra.packed import packed_array
from anova_verify.checker.core.fields import Field
from anova_verify.checker.core.session import Session, Shown
from anova_verify.checker.verify import rejecting
from anova_verify.model.errors import Rejected, within

NO_REFUTATION = {"steps": packed_array([0, 0])}


def granted(bound=None):
    """Stands for the proof of a sub-question."""
    return {"rule": "granted", "bound": bound}


class Granting(Session):
    def __init__(self):
        super().__init__()
        self.asked = []

    def apply(self, question, side, proof):
        if proof["rule"].text() != "granted":
            return super().apply(question, side, proof)
        self.asked.append((side, question))
        return Shown(proof.value["bound"], frozenset())


class Use:
    """A rule's use on a question. Each method takes the fields that are to differ."""

    def __init__(self, question, side, /, rule, **fields):
        self.question, self.side, self.proof = question, side, {"rule": rule} | fields

    def _apply(self, changes):
        session, question = Granting(), changes.pop("on", self.question)
        with rejecting():
            shown = session.apply(question, self.side, Field(self.proof | changes))
        return shown.bound, session.asked

    def bound(self, **changes):
        return self._apply(changes)[0]

    def asks(self, **changes):
        """Each sub-question, after its side."""
        return self._apply(changes)[1]

    def accepts(self, **changes):
        try:
            self._apply(changes)
        except Rejected:
            return False
        return True

    def refuses(self, reason, **changes):
        with pytest.raises(Rejected, match=reason):
            self._apply(changes)

    def takes(self, key, low, high=None, wrap=lambda number: number, **changes):
        """The field's integer is refused outside this range."""
        span = f"at least {low:,}" if high is None else f"from {low:,} to {high:,}"
        for number in [low - 1] if high is None else [low - 1, high + 1]:
            self.refuses(f"must be {span}, not", **{key: wrap(number)}, **changes)


def limits(call):
    """For each limit that the call meets: the largest size that it counts, and the limit."""
    met = {}

    def recording(what, size, limit):
        met[what] = max(met.get(what, (size, limit)), (size, limit))
        within(what, size, limit)

    with pytest.MonkeyPatch.context() as patch:
        for name, module in list(sys.modules.items()):
            if name.startswith("anova_verify.") and vars(module).get("within") is within:
                patch.setattr(module, "within", recording)
        call()
    return met
