"""What a file says about its rows: their field, their role, and how many matrices they form."""

import re
from unicodedata import normalize

from anova_verify.formats.brackets import ONE_A_FILE
from anova_verify.formats.grid import Grid
from anova_verify.formats.source import Source
from anova_verify.formats.text import HEAD, Line, Text, words_of
from anova_verify.model.errors import brief

_SIZE = r"(?P<size>\d{1,40}(?:\s*(?:\^|\*\*)\s*\{?\w+|,\s*\d+(?=\)))?)(?!\.?\d)"
_FIELD = re.compile(
    rf"""(?: \b(?:GF|(?:Finite|Galois)\ ?Field) [\s_(\[{{]* | \b(?-i:F)\}}?_[({{]? | 𝔽_?\{{?
    | \bover\s+(?:the\ field\s+)?F\(? | \bfield\ (?:of|with)\ (?:size\ |order\ )?
    | \b(?:field|alphabet|characteristic)(?:[ _]?(?:size|order))? "?\s*[:=,;\t][\s"]*F?\(?
    | \b(?:field\ size|characteristic)\s+
    ){_SIZE}""",
    re.IGNORECASE | re.VERBOSE,
)
_MODULUS = re.compile(
    rf"""(?: \b(?:p?mod(?:ulo|ulus)?|Zmod|Integers)"?[\s:=,;({{"]* | \bover\s+(?:Z|ℤ)[_/({{]*
    | \b(?:q|prime)"?[\s,]*(?::?=|[:,;\t])[\s,"]* | "(?:p|base|gf)"\s*:[\s"]* | \b(?=\d+-ary)
    ){_SIZE}(?!\}}?\s*[x×]\s*Z)""",
    re.IGNORECASE | re.VERBOSE,
)
_OTHER_ALPHABET = re.compile(
    r"\b(ternary|quaternary|quinary|qutrits?|non-?binary|over the (reals?|rationals?))\b", re.I
)
# A binary code is often built from a larger field, or from arithmetic on its columns' numbers.
_BINARY = re.compile(r"(?<!non-)(?<!not )\bbinary\b|\bover GF\(2\)|\b(roots?|zeros) in\b", re.I)
_ON_COLUMNS = re.compile(r"shift|circulant|residue|ind(ex|ices)|coset", re.I)
_SUBSCRIPT = re.compile("[₀-₉]+")
# In F_2^7 the power is the length of the vectors.
_LENGTH = re.compile(r"(?<=[FZ𝔽}])(_?2)\^")
# A JSON key with a value that is no bit, Python's `% 3` after an array, and galois's `order=3`.
_JSON_PAIR = re.compile(r'"[^"\n]*"\s*:\s*(?:"[^"\n]*"|[2-9]\d*|1\d+)')
_REDUCTION = re.compile(r"(?:(?:\)|\]\]) *% *|order=)(\d[\d^*]*)[)\s]*$")

_GENERATOR = re.compile(
    r"generator(?![ _]?poly)|^\s*G\s*:?=|^\W*(code ?words|basis)\b\D*$", re.IGNORECASE
)
_GENERATOR_NAME = re.compile(r"G(\d+|_\w+)?|(?i:gen(_?mat\w*)?)")
# What a file calls its matrix: in an assignment, as a JSON key, or in a line of its own.
_NAMING = re.compile(
    r'^[ \t]*(\w+)[ \t]*:?=|"([\w ]+)"\s*:\s*\[|^[#%/ \t]*([A-Za-z]\w*)[:,;\t ]*$', re.MULTILINE
)

# As in HX, h_z, "X checks" and "Z-type". The group is the type.
_PAULI = re.compile(r"\b(?:[hgls]_?\{?(?=[xz]\d*\b)|(?=[xz][-_ ](?:type|check|stab)))([xz])", re.I)
_MATRIX_NAME = re.compile(r"\b[GH](?:_?\d+|_\w+)?\b")
_WHOLE = re.compile(r"\b(matrix|code|generators?|logicals?|syndrome|s?box)\b", re.IGNORECASE)
_PART = re.compile(r"\b(rows?|rest|half|part|continued|end|of the)\b", re.IGNORECASE)
# One word, perhaps with a size, unless it speaks of some rows.
_BARE_NAME = re.compile(
    r"""\W*(?!(?:r|row|c|check|eq\w*|block|layer)[_ ]?\d|top|bottom|upper|lower|first|second|middle
    |redundant|extra|identity|parity|overall|column)[A-Za-z]\w*+[\W\dx]*""",
    re.IGNORECASE | re.VERBOSE,
)
_RIGHT_SIDE = re.compile(r"syndromes?|rhs", re.IGNORECASE)
_JSON_SIZE = re.compile(r'"(?:n_?|num_)?(?:rows|cols|columns|shape)"\s*:\s*"?\(?(\d+)')


def require_binary(text: Text, matrix: bool = True) -> None:
    """Refuse a file that names another field than GF(2).

    A Boolean function may be defined by a modulus or in GF(2^n), so only a matrix's count.
    """
    source = text.source
    remarks: list[tuple[int | None, str]] = [*text.titles, *text.comments, *text.endings]
    if text.bracketed:
        remarks += [(None, pair) for pair in dict.fromkeys(_JSON_PAIR.findall(source.text))]
        remarks += [(None, f"mod {size}") for size in _REDUCTION.findall(source.text[-HEAD:])]
    for line, remark in remarks:
        if other := _other_field(remark[:HEAD], matrix):
            raise source.error(
                f"{brief(remark.strip())} says that the entries are {other}, and only GF(2) is "
                "supported. If they are over GF(2), remove those words",
                line,
            )


def _other_field(remark: str, matrix: bool) -> str | None:
    remark = _SUBSCRIPT.sub(lambda digits: "_" + normalize("NFKC", digits[0]), remark)
    remark = _LENGTH.sub(r"\1 ", remark)
    fields = [match["size"] for match in _FIELD.finditer(remark)]
    moduli = [match["size"] for match in _MODULUS.finditer(remark)]
    # Names such as F_1, F_2, F_3 only count the columns.
    if {"0", "1"} & {*fields, *moduli}:
        return None
    for size in fields:
        extension = int(re.split(r"\D", size)[0]).bit_count() == 1
        if size not in ("2", "2^1") and not (extension and (_BINARY.search(remark) or not matrix)):
            return f"over GF({size})"
    if not matrix:
        return None
    if (others := [size for size in moduli if size != "2"]) and not _ON_COLUMNS.search(remark):
        return f"of an alphabet of {others[0]}"
    word = _OTHER_ALPHABET.search(remark)
    return word[0].lower() if word else None


def naming_remarks(text: Text) -> list[tuple[int | None, str]]:
    """The titles, comments and names that may call the matrix a generator."""
    names = ["".join(name) for name in _NAMING.findall(text.source.text[:HEAD])]
    return [*text.titles, *text.comments, *text.endings, *((None, name) for name in names)]


def require_checks(source: Source, remarks: list[tuple[int | None, str]]) -> None:
    """Refuse a file that itself says that its rows generate the code."""
    for line, remark in remarks:
        if _GENERATOR.search(remark) or _GENERATOR_NAME.fullmatch(remark):
            raise source.error(
                f"{brief(remark)} suggests that the rows generate the code. Give --generator if "
                "they do, or --no-generator if they are parity checks",
                line,
            )


def require_one_matrix(text: Text) -> None:
    """Refuse named arrays, and blocks of rows under headings that name different matrices."""
    if len(text.names) > 1:
        raise _several(text.source, text.names[0], text.names[1], "put all rows in one array")
    # Brackets around all the rows make them one matrix, whatever the comments inside say.
    if text.arrays == 1 or not text.numbers:
        return
    first, last = text.numbers[0], text.numbers[-1]
    above: list[Line] = []
    worded = (Line(*row) for row in zip(text.numbers, text.lines, strict=True) if row[1] >= "A")
    headings = [line for line in worded if not any(map(text.is_data, words_of(line.text)))]
    endings = [line for line in text.endings if _PAULI.search(line.text)]
    for remark in sorted([*text.titles, *text.comments, *text.names, *headings, *endings]):
        if first < remark.number <= last and (earlier := _other_heading(remark, above)):
            start = earlier if earlier != remark else Line(first, text.lines[0])
            raise _several(text.source, start, remark, f"remove the words on line {remark.number}")
        if remark.number <= first or _names(remark.text):
            above.append(remark)


def _names(remark: str) -> set[str]:
    return {kind.upper() for kind in _PAULI.findall(remark)} or set(_MATRIX_NAME.findall(remark))


def _other_heading(remark: Line, above: list[Line]) -> Line | None:
    """If the remark starts a matrix, the heading of the one before, or else the remark itself."""
    names = _names(remark.text)
    if names and (earlier := next((h for h in reversed(above) if _names(h.text)), None)):
        return earlier if _names(earlier.text) != names else None
    if _PART.search(remark.text) and not _PAULI.search(remark.text):
        return None
    if names or _WHOLE.search(remark.text):
        return above[-1] if above else remark
    bare = above and all(_BARE_NAME.fullmatch(h.text) for h in (above[-1], remark))
    return above[-1] if bare else None


def require_one_group(grid: Grid) -> None:
    """Refuse columns or rows whose names speak of two matrices, and labels that start again."""
    sides = [name for name in grid.names if name.lower().replace("_", "") in ("hx", "hz")]
    if len(set(sides)) > 1:
        raise grid.error(f"{' and '.join(sides[:2])} are different matrices. {ONE_A_FILE}")
    for name in filter(_RIGHT_SIDE.fullmatch, grid.names if grid.width > 1 else ()):
        raise grid.error(f"column {name} is no part of the matrix. {ONE_A_FILE}")
    labels = grid.labels or (grid.column(0) if grid.width and grid.wordy(0) else [])
    kinds = [_PAULI.match(f"h{label}") or _PAULI.match(label) for label in labels]
    repeated = len(set(labels)) < len(labels)
    for i in range(1, len(labels)):
        one, other = kinds[0], kinds[i]
        typed = one and other and one[1].lower() != other[1].lower()
        grouped = repeated and labels[i] != labels[0] and _MATRIX_NAME.fullmatch(labels[i])
        restarted = i > 1 and labels[i] == labels[0] != labels[1] and labels[0] in ("0", "1")
        if typed or grouped or restarted:
            first, second = (Line(int(grid.lines[k]), labels[k]) for k in (0, i))
            raise _several(grid.source, first, second, "remove the labels")


def require_shape(source: Source, shape: tuple[int, ...]) -> None:
    """Refuse a JSON object that gives other sizes than its list has, as when that is flat."""
    for size in _JSON_SIZE.findall(source.text):
        if size not in map(str, shape):
            raise source.error(
                f"a size of {brief(size)} is announced, but the list is {shape[0]} x {shape[1]}: "
                "write a list of bits for each row"
            )


def _several(source: Source, first: Line, second: Line, remedy: str) -> Exception:
    places = " and ".join(f"{brief(h.text.strip())} on line {h.number}" for h in (first, second))
    return source.error(f"{places} start different tables. {ONE_A_FILE}. If it is one, {remedy}")
