"""`anova-verify anf`."""

from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal

from anova_verify.cli.options import FILES, AnswerColumn, Files, Json
from anova_verify.cli.parameters import argument, option
from anova_verify.cli.printing import say, say_json


def command(
    *,
    file: Annotated[Path, argument("A list of values, a table, or a .truth or PLA file.")],
    fourier: Annotated[bool, option("Print the Fourier expansion instead.", "--fourier")] = False,
    layout: Annotated[
        Literal["values", "boxes", "rows", "truth"] | None,
        option(
            "values: one list. boxes: a list a row. rows: a table of bits a row, f(0) first. "
            "truth: the same, f(0) last.",
            panel=FILES,
        ),
    ] = None,
    minus_one: Annotated[
        Literal[0, 1] | None, option("In a table of ±1, the bit that -1 stands for.", panel=FILES)
    ] = None,
    hexadecimal: Annotated[
        bool, option("Numbers are hexadecimal, even without 0x.", "--hex", panel=FILES)
    ] = False,
    answer: AnswerColumn = None,
    files: Files,
    as_json: Json = False,
) -> None:
    """The polynomial over GF(2) of each output of a truth table or S-box.

    Example: echo 0xE8 | anova-verify anf -
    """
    from anova_verify.algebra.polynomial import Polynomial
    from anova_verify.algebra.transforms import fourier_terms
    from anova_verify.formats.truth_tables import read_tables

    source = files.source(file, answer=answer, hex=hexadecimal or None)
    tables = read_tables(source, layout, minus_one)
    order = f"{tables.reading}; xi is bit i of the index, so x0 changes fastest"
    # A table of ±1 keeps its own signs.
    convention = f"{minus_one or 0} stands for -1 in the variables and in the values"
    if not as_json:
        say(f"{tables.d} variables, read as {order}")
        if fourier:
            say(f"Fourier expansion: {convention}")
    for box, outputs in enumerate(tables.boxes):
        for output, table in enumerate(outputs):
            place = {"box": box, "output": output, "d": tables.d, "variable_order": order}
            name = f"box {box}, " * (len(tables.boxes) > 1) + f"output {output}"
            if fourier:
                terms = fourier_terms(1 - table[::-1] if minus_one else table)
                if as_json:
                    say_json(place | _fourier_record(terms) | {"convention": convention})
                else:
                    say(f"{name}: {_fourier_text(terms)}")
                continue
            f = Polynomial.from_truth_table(table)
            if as_json:
                say_json(place | {"degree": f.degree, "sparsity": f.sparsity, "monomials": f})
            else:
                say(f"{name}: degree {f.degree}, sparsity {f.sparsity}\n  {f}")


def _fourier_record(terms: dict[tuple[int, ...], Any]) -> dict[str, object]:
    return {
        "fourier_degree": max(map(len, terms)),
        "sparsity": len(terms),
        "monomials": list(terms),
        "coefficients": list(map(str, terms.values())),
    }


def _fourier_text(terms: dict[tuple[int, ...], Any]) -> str:
    factor = cache("*x{}".format)
    products = (str(c) + "".join(map(factor, term)) for term, c in terms.items())
    sizes = f"Fourier degree {max(map(len, terms))}, Fourier sparsity {len(terms)}"
    return f"{sizes}\n  {' + '.join(products).replace('+ -', '- ')}"
