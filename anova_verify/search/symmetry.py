"""The variables that a question cannot tell apart."""

from anova_verify.checker.core.symmetry import exchange, is_symmetry
from anova_verify.model.questions import MinQueries
from anova_verify.runtime.run import tick


def twin_classes(question: MinQueries) -> list[list[int]]:
    """Classes of two or more variables, any two of which may be swapped.

    >>> from anova_verify.model.family import Family
    >>> twin_classes(MinQueries(Family(5, monomials=[(0, 1), (0, 2), (3,), (4,)])))
    [[1, 2], [3, 4]]
    """
    d = question.family.d
    classes: list[list[int]] = []
    for variable in range(d):
        tick("finding symmetries")
        for twins in classes:
            if is_symmetry(question, exchange(d, twins[0], variable)):
                twins.append(variable)
                break
        else:
            classes.append([variable])
    return [twins for twins in classes if len(twins) > 1]
