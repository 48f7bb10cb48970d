"""What a file says about its rows: their field, their role and their number."""

import re
from unicodedata import normalize

from anova_verify.formats.source import Source
from anova_verify.formats.text import HEAD, Text
from anova_verify.model.errors import brief

_SIZE = r"(?P<size>\d{1,40}(?:\s*(?:\^|\*\*)\s*\{?\w+|,\s*\d+(?=\)))?)(?!\.?\d)"
_FIELD = re.compile(
    rf"""(?: \b(?:GF|(?:Finite|Galois)\ ?Field) [\s_(\[{{]* | \b(?-i:F)\}}?_[({{]? | 𝔽_?\{{?
    | \bover\s+(?:the\ field\s+)?F\(? | \bfield\ (?:of|with)\ (?:size\ |order\ )?
    | \b(?:field|alphabet|characteristic)(?:[ _]?(?:size|order))? "?\s*[:=,;\t][\s"]*F?\(?
    | \b(?:field\ size|characteristic)\s+
    | "(?:q|char|(?:\w+_)?(?:field|gf|ring)(?:_\w+)?)"\s*:[\s"]*[FZ]?[_/]?
    ){_SIZE}""",
    re.IGNORECASE | re.VERBOSE,
)
_MODULUS = re.compile(
    rf"""(?: \b(?:p?mod(?:ulo|ulus)?|Zmod|Integers)"?[\s:=,;({{"]* | \bover\s+(?:Z|ℤ)[_/({{]*
    | \b(?:q|prime)"?[\s,]*(?::?=|[:,;\t])[\s,"]* | "(?:p|base|order)"\s*:[\s"]* | \b(?=\d+-ary)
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

_TRANSPOSED = re.compile(
    r'(?i:\btransposed\b)(?!"\s*:\s*false)|^[#%/ ]*H\w*(\^\{?T|\.T)[}:=, ]*$', re.MULTILINE
)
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


def require_upright(source: Source) -> None:
    """Refuse a file that calls its matrix transposed, unless the user has said how to take it."""
    if source.transpose is None and (found := _TRANSPOSED.search(source.text, 0, HEAD)):
        raise source.error(
            f"{brief(found[0].strip())} suggests that rows and columns are exchanged. Give "
            "--transpose if each column is a check, or --no-transpose if each row is",
            source.text.count("\n", 0, found.start()) + 1,
        )


def require_shape(source: Source, shape: tuple[int, ...]) -> None:
    """Refuse a JSON object that gives other sizes than its list has, as when that is flat."""
    for size in _JSON_SIZE.findall(source.text):
        if size not in map(str, shape):
            raise source.error(
                f"a size of {brief(size)} is announced, but the list is {shape[0]} x {shape[1]}: "
                "write a list of bits for each row"
            )
