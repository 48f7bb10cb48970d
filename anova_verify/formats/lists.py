"""Files with one item a row: points, sets of variables, and the edges of a graph."""

import re
from dataclasses import replace
from typing import Any

from anova_verify.algebra.arrays import VARIABLE
from anova_verify.formats.cells import split_plain_tail
from anova_verify.formats.grid import Grid, read_grid, without_ids
from anova_verify.formats.remarks import require_binary
from anova_verify.formats.source import Source
from anova_verify.formats.text import Text, looks_like_value, read_text, whole_number
from anova_verify.model.bits import MAX_D, Bits, Monomial
from anova_verify.model.errors import brief, integer, many

_VARIABLE = re.compile(r"(x_?)?((?!0[0-9]).*)", re.IGNORECASE)
# A variable or a product, even with a slip in it.
_NEARLY_TERM = re.compile(r"∅|x\w?|x_?\d.*|[a-z]\d+|.+\*.+", re.IGNORECASE)
_FACTORS = re.compile(r"[\s,*∅{}]+|(?<=[0-9])(?=[xX])")
_MEASURE = re.compile(r"size|weight|count|degree|length|coef\w*", re.IGNORECASE)
_DASH = re.compile(r"(?<=[0-9])(-+|\s+-+\s+)(?=[xX0-9])")
# networkx.write_edgelist puts a dictionary of attributes after each edge.
_ATTRIBUTES = re.compile(r"""(?<=[0-9])[\s,;]+"?\{('.*)?\}"?\s*$""")


def read_points(source: Source, d: int) -> Bits:
    """An (n, d) array from rows of bits, or from the columns x0 … x{d-1} of a table."""
    d = integer("d", d, 1, MAX_D)
    text, grid = point_grid(source)
    if columns := grid.variables(d):
        grid.ignore(sorted(set(range(grid.width)) - set(columns)))
        grid = grid.take(columns)
    else:
        _require_items(text, "points")
        grid = grid.without_notes().joined()
    points = grid.bits()
    if len(points) and grid.width != d:
        hint = ". If each column is a point, give --transpose" * (len(points) == d)
        raise grid.error(f"the row has {grid.width} bits, but d is {d}{hint}", 0)
    source.report(f"{many(len(points), 'point')} of {many(d, 'bit')}")
    return points.reshape(-1, d)


def point_grid(source: Source) -> tuple[Text, Grid]:
    """A row for each point. Rows that are named like variables need a word from the user."""
    top, tail = split_plain_tail(source.text)
    text = read_text(source, top=top)
    require_binary(text, matrix=False)
    grid = read_grid(text, bits=True, tail=tail)
    if len(text.brackets.names) == len(grid.codes) > 1:
        grid = replace(grid, labels=[name.text for name in text.brackets.names])
    labels = grid.row_names()
    if (
        len(labels) > 1
        and source.transpose is None
        and not any(map(VARIABLE.fullmatch, grid.names))
    ):
        for label in labels:
            if VARIABLE.fullmatch(label.rstrip(":")):
                raise source.error(
                    f"a row is named {label}. Give --transpose if each row is a variable, "
                    "or --no-transpose if each is a point"
                )
    return text, grid.oriented()


def read_sets(source: Source, d: int, *, distinct: bool = False) -> list[Monomial]:
    """The sets in the file's order, as sorted tuples. `distinct` refuses a repeated one."""
    text = read_text(source, _looks_like_term)
    text.lines = [re.sub(r"\s*\*\s*", "*", line).replace(" + ", ",") for line in text.lines]
    grid = _list_grid(text, "sets", d)
    rows = [[_factors(cell) for cell in grid.row(i)] for i in range(len(grid.codes))]
    products = any(len(cell) > 1 for row in rows for cell in row)
    items = []
    for i, row in enumerate(rows):
        words = [word for cell in row for word in cell]
        names = len(row) > 1 and all(word[0] in "xX" for word in words)
        if names and len(words) > len(row):
            items += [(i, cell) for cell in row]
        elif (names and (products or (len(rows) == 1 and "{" not in source.text))) or (
            1 < len(row) < len(words)
        ):
            raise grid.error("this is one set or several: write x0*x1 or {0, 1}, one a line", i)
        else:
            items.append((i, words))
    sets = []
    first: dict[Monomial, int] = {}
    for (i, _), variables in zip(items, _numbers(grid, items, d), strict=True):
        if len(set(variables)) < len(variables):
            raise grid.error("a variable is repeated: list the numbers of the set's variables", i)
        item = tuple(sorted(variables))
        if distinct and item in first:
            raise grid.error(f"the set {brief(list(item))} is on line {first[item]} too", i)
        first[item] = grid.lines[i]
        sets.append(item)
    source.report(many(len(sets), "set"))
    return sets


def read_graph(source: Source, d: int) -> Any:
    """A networkx graph on 0 … d-1 from an edge list. A loop adds nothing."""
    import networkx

    text = read_text(source, _looks_like_term)
    text.lines = [_DASH.sub(" ", _ATTRIBUTES.sub("", line)) for line in text.lines]
    grid = _list_grid(text, "edges", d)
    items = [(i, _factors(" ".join(grid.row(i)))) for i in range(len(grid.codes))]
    graph = networkx.empty_graph(integer("d", d, 1, MAX_D))
    for i, ends in enumerate(_numbers(grid, items, d)):
        if len(ends) != 2:
            raise grid.error(f"an edge is two variable numbers, not {len(ends)}", i)
        if ends[0] != ends[1]:
            graph.add_edge(*ends)
    source.report(many(len(items), "edge"))
    return graph


def _looks_like_term(word: str) -> object:
    return looks_like_value(word) or _NEARLY_TERM.fullmatch(word)


def _factors(cell: str) -> list[str]:
    return [word for word in _FACTORS.split(cell) if word]


def _list_grid(text: Text, what: str, d: int) -> Grid:
    _require_items(text, what)
    # Of two columns such as `row,col`, neither numbers the rows.
    grid = without_ids(read_grid(text), 2)
    for name in filter(_MEASURE.fullmatch, grid.names):
        raise grid.error(f"column {name} holds no variables: remove it")
    first = grid.row(0) if len(grid.codes) else []
    if first == [str(d), str(len(grid.codes) - 1)] and text.source.header is None:
        raise text.source.error(
            f"give --header if this line counts the variables and the {what}, else --no-header",
            grid.lines[0],
        )
    if first[:1] == ["1."] and not first[-1].endswith("."):
        raise text.source.error("remove the numbers of the lines, such as '1.'", grid.lines[0])
    return grid


def _require_items(text: Text, what: str) -> None:
    """An empty file is an empty list, but a file of words alone is the wrong file."""
    if text.titles and not text.lines:
        raise text.source.error(f"it has no {what}, and starts with {brief(text.titles[0].text)}")


def _numbers(grid: Grid, items: list[tuple[int, list[str]]], d: int) -> list[list[int]]:
    """The variables of each item, from 0. They are all written as `3` or all as `x3`."""
    d, first = integer("d", d, 1, MAX_D), grid.source.first_variable or 0
    style: dict[bool, int] = {}
    numbered: list[list[int]] = []
    for i, words in items:
        numbered.append([])
        for word in words:
            match = _VARIABLE.fullmatch(word)
            number = whole_number(match[2]) if match else None
            if not match or number is None or not first <= number < first + d:
                hint = ". If they count from 1, give --first-variable 1" * (number == d)
                span = f"{first} to {first + d - 1}"
                raise grid.error(f"variables are numbered {span}, not {brief(word)}{hint}", i)
            style.setdefault(bool(match[1]), grid.lines[i])
            numbered[-1].append(number - first)
        if len(style) > 1:
            forms = f"line {style[True]} has names such as x1 and line {style[False]} has numbers"
            raise grid.error(f"{forms}: use one form, and {{}} for the constant term", i)
    if first or not any(0 in variables for variables in numbered):
        grid.source.notes.append(f"variables count from {first} (--first-variable)")
    return numbered
