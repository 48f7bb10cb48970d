"""A checked certificate as files for other tools: DIMACS and LRAT, DOT, and LaTeX."""

from collections.abc import Iterator
from pathlib import Path

from anova_verify.checker.core.cnf import Formula
from anova_verify.checker.core.fields import Field
from anova_verify.checker.verify import check_text, text_of
from anova_verify.formats.dimacs import write_dimacs, write_lrat
from anova_verify.model.answer import Certificate, Statement
from anova_verify.model.errors import LimitError
from anova_verify.runtime.jobs import local_session
from anova_verify.runtime.store import log


def export(path: Path, out: Path) -> Iterator[Path]:
    """Check the certificate, then write its files into `out`, yielding each."""
    text = text_of(path)
    session = local_session()
    refutations: list[tuple[Formula, Field]] = []
    session.refutation_seen = lambda formula, refutation: refutations.append((formula, refutation))  # type: ignore[method-assign]
    statement = check_text(text, session)
    out.mkdir(parents=True, exist_ok=True)

    (target := out / f"{path.stem}.tex").write_text(latex(statement))
    yield target
    for number, (formula, proof) in enumerate(refutations, 1):
        stem = path.stem if len(refutations) == 1 else f"{path.stem}-{number}"
        with (target := out / f"{stem}.cnf").open("w") as file:
            write_dimacs(file, formula)
        yield target
        with (target := out / f"{stem}.lrat").open("w") as file:
            write_lrat(file, formula, proof)
        yield target
    if "decision-tree" in statement.rules:
        from anova_verify.formats.trees import to_dot, tree_graph

        try:
            (target := out / f"{path.stem}.dot").write_text(to_dot(tree_graph(Certificate(text))))
            yield target
        except LimitError as limit:
            log.warning("the tree is not drawn: %s", limit)


def latex(statement: Statement) -> str:
    """A paragraph to `\\input`. A statement holds only our words and numbers: no user's text."""
    rules = ", ".join(rf"\texttt{{{rule}}}" for rule in statement.rules)
    sentence = str(statement).replace("GF(2)", r"$\mathrm{GF}(2)$").replace(" x ", r" $\times$ ")
    return f"{sentence}\nChecked by \\texttt{{anova-verify}} with the rules {rules}.\n"
