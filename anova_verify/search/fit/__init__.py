"""The members of a family that fit any points and answers: none, one, or several."""

from anova_verify.search.fit.search import Fit, fit, search
from anova_verify.search.fit.search import conclude as settle

__all__ = ["Fit", "fit", "search", "settle"]
