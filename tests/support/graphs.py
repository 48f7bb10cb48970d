"""Questions about the least weight in which no column has more than two ones."""

import numpy as np

from anova_verify.model.bits import to_strings
from anova_verify.model.codes import NullWeight


def question_of(columns, **given):
    """Each column is the list of its rows."""
    height = 1 + max((row for column in columns for row in column), default=0)
    rows = [[j for j, column in enumerate(columns) if i in column] for i in range(height)]
    return NullWeight(len(columns), rows, **given)


def graph_questions(count, seed):
    """Rings with chords, parallel and zero columns, columns with one end, and parts apart."""
    random = np.random.default_rng(seed)
    for number in range(count):
        order = random.permutation(random.integers(2, 9)).tolist()
        ring = zip(order, order[1:] + order[:1], strict=True)
        columns = [edge for edge in ring if random.random() < 0.9]
        for ones in random.choice(3, random.integers(1, 5), p=[0.05, 0.3, 0.65]):
            columns.append(random.choice(len(order) + 2, ones, replace=False).tolist())
        columns = [columns[j] for j in random.permutation(len(columns))]
        rows = to_strings((random.random((random.integers(4), len(columns))) < 0.3).view(np.uint8))
        yield question_of(columns, **[{}, {"observables": rows}, {"outside": rows}][number % 3])
