"""A tiny answer for each rule of one-shot `min-queries`."""

from functools import cache, partial

from anova_verify.checker.replay.one_shot import halves
from anova_verify.model.family import Family
from anova_verify.model.no_code import NoCode
from anova_verify.model.questions import MinQueries
from anova_verify.search.linear_codes.classification import Classification
from anova_verify.search.linear_codes.delsarte import by_dual_distance, by_weights
from anova_verify.search.min_queries import min_queries
from anova_verify.search.one_shot.code_bounds import CodeBounds
from anova_verify.search.one_shot.columns import Relaxation
from anova_verify.search.one_shot.formulas import counted, formula_bounds
from anova_verify.search.one_shot.methods import auto
from anova_verify.search.one_shot.witness import witness
from anova_verify.search.share import share_bounds
from anova_verify.search.solve import solve

PAIRS = Family(4, degree=2, sparsity=1)
CUBE = [format(mask, "03b") for mask in range(8)]
CYCLE = Family(
    4, sparsity=2, monomials=[(), (0,), (1,), (2,), (3,), (0, 1), (1, 2), (2, 3), (0, 3)]
)


def by_columns(question, variables):
    """The lower bound that the column search reaches from counting."""

    def search(question, context):
        counted(question, context)
        Relaxation(question, variables).refute(context)

    return solve(question, search, lambda evidence: None)


def by_formula(question):
    return solve(question, formula_bounds, partial(witness, question))


@cache
def by_rule():
    return {
        "counting": min_queries(Family(3, degree=1), errors=1),
        "griesmer": min_queries(Family(4, degree=1), errors=3),
        "monomial-points": min_queries(Family(3, degree=1)),
        "ball": min_queries(Family(3, sparsity=1)),
        "compressed-ball": by_formula(MinQueries(Family(4, degree=1, sparsity=1))),
        "query-set": min_queries(PAIRS),
        "forced-ball": min_queries(Family(4, sparsity=2)),
        "forced-points": min_queries(Family(3, sparsity=2), method="ilp"),
        "indistinguishable": min_queries(Family(3, degree=2, sparsity=1), allowed=CUBE[:6]),
        "rare-term": min_queries(Family(3, degree=2), errors=1),
        "dual-weights": min_queries(PAIRS, errors=1, method="ilp"),
        "column-search": by_columns(MinQueries(Family(4, degree=2, sparsity=2)), (0, 1, 2, 3)),
        "code-search": by_columns(MinQueries(Family(3, degree=2, sparsity=2)), None),
        "query-matrix": min_queries(CYCLE, method="sat"),
    }


def no_code(*parameters, by=by_weights):
    def search(question, context):
        context.submit("proved", by(question, context.work))

    return solve(NoCode(*parameters), search, lambda evidence: None)


def classified(question, work):
    return Classification(question).run(work)


def by_dual(*parameters):
    def prove(question, work):
        return by_dual_distance(question, work, partial(classified, work=work))

    return no_code(*parameters, by=prove)


def with_halves():
    """A column needs 4 ones and 2 zeros."""

    def search(question, context):
        zeros, ones = (
            context.ask(half, auto).evidence["lower"] for half in halves(question.family)
        )
        proof = {"rule": "column-search", "queries": 6, "variables": [0, 1, 2, 3]}
        context.submit("lower", proof | {"halves": {"zeros": zeros, "ones": ones}}, 7)

    return solve(MinQueries(Family(4, degree=2, sparsity=2)), search, lambda evidence: None)


def by_codes(question):
    def search(question, context):
        counted(question, context)
        CodeBounds(question, context).delsarte()

    return solve(question, search, lambda evidence: None)


def answers():
    yield by_codes(MinQueries(Family(3, degree=2, sparsity=2)))
    yield by_codes(MinQueries(Family(2, degree=1), errors=3))
    yield no_code(12, 5, 5)
    yield no_code(12, 5, 5, by=classified)
    yield no_code(9, 5, 4, by=classified)
    yield by_dual(12, 5, 5)
    yield with_halves()
    yield by_formula(MinQueries(Family(2, degree=1), errors=1, repeats=True))
    yield from by_rule().values()
    open_cell = min_queries(Family(3, degree=2, sparsity=1), method="sat", at_most=0)
    yield share_bounds([by_rule()["query-set"], open_cell])[1]
    open_cell = min_queries(Family(4, degree=2, sparsity=2), at_most=0)
    yield share_bounds([min_queries(Family(4, degree=2, sparsity=2)), open_cell])[1]
