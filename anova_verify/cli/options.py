"""The options that commands share. Loading this imports nothing heavy."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from anova_verify.cli.parameters import option
from anova_verify.model.errors import InputError

if TYPE_CHECKING:
    from anova_verify.algebra.table import Table
    from anova_verify.formats.source import Source
    from anova_verify.model.family import Family

DEFAULT_OUT = Path("anova-verify-out")
FAMILY, FILES, SEARCH = "The family of polynomials, or a table", "Reading files", "The search"


Json = Annotated[bool, option("Print one JSON object a line.", "--json")]
Header = Annotated[
    bool | None, option("Does the first row name the columns?", "--header/--no-header", panel=FILES)
]
FirstVariable = Annotated[
    Literal[0, 1] | None, option("The number of the first variable in files.", panel=FILES)
]
AnswerColumn = Annotated[
    str | None,
    option("The answers' column: a name, or a number from 1.", metavar="COLUMN", panel=FILES),
]
Labels = Annotated[
    bool | None,
    option("Does the first column of --table hold names?", "--labels/--no-labels", panel=FILES),
]

_D = option("The number of variables.", "-d", metavar="D", panel=FAMILY)
D = Annotated[int, _D]
Degree = Annotated[int | None, option("The largest degree.", metavar="K", panel=FAMILY)]
Sparsity = Annotated[int | None, option("The most terms.", metavar="L", panel=FAMILY)]
Graph = Annotated[
    Path | None,
    option("Allow only the cliques of this graph as terms.", metavar="EDGELIST", panel=FAMILY),
]
Monomials = Annotated[
    Path | None, option("Allow only these terms, one a line.", metavar="FILE", panel=FAMILY)
]
TableFile = Annotated[
    Path | None,
    option(
        "Instead of a family: a row for each member, and a column for each query.",
        metavar="FILE",
        panel=FAMILY,
    ),
]

TimeLimit = Annotated[
    float | None, option("Stop with what is certified by then.", metavar="SECONDS", panel=SEARCH)
]
Jobs = Annotated[int | None, option("Cores to use. Default: all.", metavar="N", panel=SEARCH)]
Scheduler = Annotated[
    str | None, option("Send jobs to this Dask cluster.", metavar="ADDRESS", panel=SEARCH)
]


@dataclass(frozen=True)
class Files:
    """What settles how a file is read. None leaves it to the file."""

    header: Header = None
    transpose: Annotated[
        bool | None, option("Exchange rows and columns.", "--transpose/--no-transpose", panel=FILES)
    ] = None
    first_variable: FirstVariable = None

    def source(self, path: Path, **more: Any) -> "Source":
        from anova_verify.formats.source import Source

        return Source(path, **vars(self), **more)


@dataclass(frozen=True)
class Problem:
    """A family of polynomials, or else a table."""

    d: Annotated[int | None, _D] = None
    degree: Degree = None
    sparsity: Sparsity = None
    graph: Graph = None
    monomials: Monomials = None
    table: TableFile = None
    files: Files = Files()
    labels: Labels = None

    def __post_init__(self) -> None:
        if self.table and self.speaks_of_family:
            raise InputError(
                "--table does not go with -d, --degree, --sparsity, --graph or --monomials"
            )

    @property
    def speaks_of_family(self) -> bool:
        return {self.d, self.degree, self.sparsity, self.graph, self.monomials} != {None}

    def read(self) -> "Family | Table":
        if self.table is None:
            return self.family()
        from anova_verify.formats.answer_tables import read_table

        return read_table(self.files.source(self.table), labels=self.labels)

    def family(self) -> "Family":
        from anova_verify.model.family import Family

        terms = self.listed_terms()
        return Family(self._d(), degree=self.degree, sparsity=self.sparsity, **terms)

    def listed_terms(self) -> dict[str, Any]:
        """The keywords of `Family` that come from files."""
        from anova_verify.formats.lists import read_graph, read_sets

        terms, d = {}, self._d()
        if self.graph:
            terms["graph"] = read_graph(self.files.source(self.graph), d)
        if self.monomials:
            terms["monomials"] = read_sets(self.files.source(self.monomials), d)
        return terms

    def points_source(self, path: Path, answer: str | None = None) -> "Source":
        """Lists of terms count from 0 by default, and then a header beside them must do so too."""
        files = self.files
        if files.first_variable is None and (self.graph or self.monomials):
            files = replace(files, first_variable=0)
        return files.source(path, answer=answer)

    def _d(self) -> int:
        if self.d is None:
            raise InputError("give a family with -d D, or a table with --table FILE")
        return self.d


@dataclass(frozen=True)
class Search:
    out: Annotated[
        Path | None,
        option(
            f"Keep certificates here, and resume. Default: {DEFAULT_OUT}.",
            metavar="DIR",
            panel=SEARCH,
        ),
    ] = None
    time_limit: TimeLimit = None
    jobs: Jobs = None
    scheduler: Scheduler = None

    @contextmanager
    def running(self) -> Iterator[None]:
        """Print inside it: a certificate that is left unsaved is an error afterwards."""
        from anova_verify.runtime.run import running

        out = self.out or DEFAULT_OUT
        with running(**vars(replace(self, out=out))) as run:
            try:
                tempfile.TemporaryFile(dir=out).close()
            except OSError as error:
                raise InputError(f"cannot write to the folder {out}: {error.strerror}") from None
            yield
        if unsaved := sum(bool(a.rules) and a.certificate.path is None for a in run.answers):
            raise InputError(f"{unsaved} of the certificates could not be written to {out}")
