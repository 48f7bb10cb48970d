"""The former name of `Observations`."""

from anova_verify.search.fit.observations import Observations


class Table(Observations):
    offer = Observations.consider
