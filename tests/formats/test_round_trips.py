"""Random data, written by the tools that users have, reads back the same."""

import gzip
import io
import json
import pprint
import sys

import numpy as np
import pandas as pd
import pytest
import scipy.io
import scipy.sparse

from anova_verify.formats.lists import read_graph, read_points, read_sets
from anova_verify.formats.matrices import read_matrix
from anova_verify.formats.plans import read_sheet
from anova_verify.formats.source import Source
from anova_verify.formats.truth_tables import read_tables

# Either side of where numpy wraps floats (18, 24), reprs (22) and integers (36), and pprint (26).
WIDTHS = [3, 8, 19, 23, 25, 27, 36, 37, 48, 72, 130]


def saved(save, *arguments, **options):
    file = io.BytesIO()
    save(file, *arguments, **options)
    return file.getvalue()


def printed(array):
    with np.printoptions(threshold=sys.maxsize):
        yield from (str(array), repr(array), str(array * 1.0), repr(array.astype(np.uint16)))
    yield from listed(array.tolist())
    yield saved(np.save, array)
    yield saved(np.savez_compressed, H=array)
    yield saved(scipy.io.savemat, {"H": array})
    yield saved(np.savetxt, array, header="saved by numpy")
    yield gzip.compress(saved(np.savetxt, array, fmt="%d", delimiter=","))


def listed(items):
    yield from (json.dumps(items), json.dumps(items, indent=2), json.dumps({"items": items}))
    yield from (pprint.pformat(items), "items = " + pprint.pformat(items, compact=True))


def framed(frame):
    for separator in ",;\t":
        yield frame.to_csv(sep=separator, lineterminator="\r\n")
        yield frame.to_csv(sep=separator, index=False)
    yield from (frame.to_string(), frame.to_csv(quoting=1), frame.to_csv(sep="\t").encode("utf-16"))
    yield from (frame.to_json(orient=form) for form in ("columns", "records", "split"))
    yield saved(lambda file: frame.to_excel(file, engine="openpyxl"))


@pytest.fixture
def sources(tmp_path):
    def each(*groups):
        for number, content in enumerate(content for group in groups for content in group):
            path = tmp_path / str(number)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
            yield Source(path)

    return each


@pytest.mark.parametrize("width", WIDTHS)
def test_matrices_and_points(sources, width):
    random = np.random.default_rng(width)
    matrix = random.integers(0, 2, (random.integers(2, 13), width))
    sparse = scipy.sparse.csr_array(matrix)
    texts = [*printed(matrix), *framed(pd.DataFrame(matrix)), *listed((matrix == 1).tolist())]
    texts += [*listed(["".join(map(str, row)) for row in matrix]), repr(list(map(list, matrix)))]
    texts += [saved(scipy.sparse.save_npz, sparse), saved(scipy.io.savemat, {"H": sparse})]
    for source in sources(texts):
        assert np.array_equal(read_points(source, width), matrix), source.text
    for source in sources(texts, [saved(scipy.io.mmwrite, form) for form in (matrix, sparse)]):
        # An object of objects with no more columns than rows needs the flag.
        source.transpose = False if len(matrix) >= width else None
        found = read_matrix(source)
        assert np.array_equal(scipy.sparse.coo_array(found).toarray(), matrix), source.text


@pytest.mark.parametrize("d", WIDTHS)
def test_sheets(sources, d):
    random = np.random.default_rng(d)
    rows = random.integers(0, 2, (random.integers(2, 13), d + 1))
    frame = pd.DataFrame(rows, columns=[*(f"x{i + d % 2}" for i in range(d)), "answer"])
    mixed = frame.iloc[:, random.permutation(d + 1)]
    commented = saved(np.savetxt, mixed, header=" ".join(mixed.columns))
    for source in sources(printed(rows), framed(mixed), framed(mixed == 1), [commented]):
        sheet = read_sheet(source, d)
        assert np.array_equal(np.column_stack([sheet.points, sheet.answers]), rows), source.text


@pytest.mark.parametrize("d", range(2, 9))
def test_sboxes(sources, d):
    box = np.random.default_rng(d).permutation(2**d)
    table = pd.DataFrame({"x": range(2**d), "S(x)": box})
    texts = [pd.Series(box).to_csv(), table[::-1].to_csv(index=False), str(list(map(hex, box)))]
    for source in sources(printed(box), printed(box.reshape(4, -1)), texts):
        (outputs,) = read_tables(source).boxes
        assert np.array_equal((1 << np.arange(d)) @ outputs, box), source.text


@pytest.mark.parametrize("d", WIDTHS)
def test_sets_and_edges(sources, d):
    random = np.random.default_rng(d)
    sets = [sorted(random.permutation(d)[: random.integers(d + 1)].tolist()) for _ in range(9)]
    products = ["*".join(f"x{i}" for i in item) for item in sets if item] + ["x0*x1"]
    for source in sources(listed(sets), [pprint.pformat(list(map(set, sets)))]):
        assert read_sets(source, d) == list(map(tuple, sets)), source.text
    for source in sources(listed(products), [" + ".join(products)]):
        assert read_sets(source, d) == [*map(tuple, filter(None, sets)), (0, 1)], source.text
    edges = np.array([random.permutation(d)[:2] for _ in range(d)])
    for source in sources(printed(edges), framed(pd.DataFrame(edges, columns=["from", "to"]))):
        found = read_graph(source, d).edges
        assert set(map(frozenset, found)) == set(map(frozenset, edges.tolist())), source.text
