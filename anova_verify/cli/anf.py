"""`anova-verify anf`."""

import json
from pathlib import Path
from typing import Annotated, Any, Literal

from anova_verify.cli.options import FILES, AnswerColumn, Files, Json
from anova_verify.cli.parameters import argument, option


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
    from anova_verify.formats.truth_tables import read_tables

    source = files.source(file, answer=answer, hex=hexadecimal or None)
    tables = read_tables(source, layout, minus_one)
    order = f"{tables.reading}; xi is bit i of the index, so x0 changes fastest"
    # A table of ±1 keeps its own signs.
    convention = f"{minus_one or 0} stands for -1 in the variables and in the values"
    if not as_json:
        print(f"{tables.d} variables, read as {order}")
        if fourier:
            print(f"Fourier expansion: {convention}")
    kind, degree = ("Fourier ", "fourier_degree") if fourier else ("", "degree")
    for box, outputs in enumerate(tables.boxes):
        for output, table in enumerate(outputs):
            if fourier:
                text, keys = _fourier(1 - table[::-1] if minus_one else table)
                keys["convention"] = convention
            else:
                text, keys = _polynomial(table)
            if as_json:
                place = {"box": box, "output": output, "d": tables.d, "variable_order": order}
                print(json.dumps(place | keys))
            else:
                name = f"box {box}, " * (len(tables.boxes) > 1) + f"output {output}"
                print(f"{name}: {kind}degree {keys[degree]}, {kind}sparsity {keys['sparsity']}")
                print(f"  {text}")


def _polynomial(table: Any) -> tuple[object, dict[str, object]]:
    from anova_verify.algebra.polynomial import Polynomial

    f = Polynomial.from_truth_table(table)
    return f, {"degree": f.degree, "sparsity": f.sparsity, "monomials": f.monomials}


def _fourier(table: Any) -> tuple[object, dict[str, object]]:
    from anova_verify.algebra.transforms import fourier_terms

    terms = fourier_terms(table)
    products = ("*".join([str(c), *(f"x{i}" for i in term)]) for term, c in terms.items())
    return " + ".join(products).replace("+ -", "- "), {
        "fourier_degree": max(map(len, terms)),
        "sparsity": len(terms),
        "monomials": list(terms),
        "coefficients": list(map(str, terms.values())),
    }
