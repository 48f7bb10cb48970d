import networkx
import pytest

from anova_verify.formats.lists import read_graph, read_points, read_sets
from anova_verify.formats.source import Source
from anova_verify.model.errors import InputError


@pytest.mark.parametrize(
    "text",
    [
        "001\n110\n",
        "Points\n0 0 1\n\n1 1 0",
        "(0, 0, 1)\n(1, 1, 0)\n",
        "a,b,c\n0,0,1\n1,1,0\n",
        "x0,x1,x2,answer\n0,0,1,\n1,1,0,\n",
        "\ufeffsep=;\r\nX2;X1;X0\r\n1;0;0\r\n0;1;1\r\n",
        ',x0,note,x1,x2\n7,0,"a, b\n# c",0,1\n8,1,,1,0\n',
        "Run,3,,,,,\nwho,when,where,why,x0,x1,x2\nAl,May,lab,test,0,0,1\nBo,May,lab,test,1,1,0\n",
        "x0 x1 x2\n0 0 1\nx0 x1 x2\n1 1 0\n",
    ],
)
def test_points(write, text):
    assert read_points(write(text), 3).tolist() == [[0, 0, 1], [1, 1, 0]]


@pytest.mark.parametrize(
    "text",
    [
        "{}\n2\n0 3\n",
        "\ufeffMy sets\r\n{ }\r\n\r\n{2}\r\n{3, 0}\r\n",
        "[[], [2], [0, 3]]",
        "∅\nx2\nx0*x3\n",
        "{}\nX2\nx0x3\n",
        "{},\n2,\n0,3\n",
    ],
)
def test_sets(write, text):
    assert read_sets(write(text), 4) == [(), (2,), (0, 3)]


@pytest.mark.parametrize(
    "text",
    [
        "0 1\n1 2\n",
        "source,target\n1,0\n1,2\n0,1\n",
        'note,from,to\n"ok, seen",0E+00,1\n,1,2.0\n',
        "```\n0 1\n1 2\n```\n",
        "0-1\n1 -- 2\n",
        "[(0, 1), (1, 2)]",
    ],
)
def test_graphs(write, text):
    graph = read_graph(write(text), 4)
    assert (list(graph.nodes), list(graph.edges)) == ([0, 1, 2, 3], [(0, 1), (1, 2)])


def test_an_edge_list_that_networkx_wrote(tmp_path):
    graph = networkx.petersen_graph()
    graph.edges[0, 1]["weight"] = 3
    networkx.write_edgelist(graph, tmp_path / "edges")
    assert set(read_graph(Source(tmp_path / "edges"), 10).edges) == set(graph.edges)


def test_an_empty_file_is_an_empty_list(write):
    assert read_points(write(""), 3).shape == (0, 3)
    assert read_sets(write("# none\n"), 3) == []


def test_a_repeated_set(write):
    path = write("0 1\n2\n1 0\n")
    assert read_sets(path, 3) == [(0, 1), (2,), (0, 1)]
    with pytest.raises(InputError, match=r"line 3: the set \[0, 1\] is on line 1 too"):
        read_sets(path, 3, distinct=True)


@pytest.mark.parametrize(
    ("read", "text", "message"),
    [
        (read_points, "001\n10\n", "line 2: the row has 2 bits, but line 1 has 3"),
        (read_points, "x0,x2,x3\n0,0,1\n", "line 1: the header must name each of x0 to x2"),
        (read_points, "x0,x1,x2\n0,,11\n", "line 2: x1 must be 0 or 1, not empty"),
        (read_points, "x0,x1,x2\n0,0,1,1\n", "line 2: the row has more cells"),
        (read_points, "some words\n", "has no points"),
        (read_sets, "0 1\n1 3\n", "line 2: variables are numbered 0 to 2, not '3'"),
        (read_sets, "0 -1\n", "not '-1'"),
        (read_sets, "0 1 1\n", "repeated"),
        (read_sets, "001\n", "not '001'"),
        (read_sets, "1\nx0\n", "for the constant term"),
        (read_graph, "0 1 2\n", "line 1: an edge is two"),
        (read_graph, "source,target\n,1\n1,2\n", "line 2: an edge is two"),
        (read_graph, "source,target\ninf,1\n1,2\n", "line 2: .* not 'inf'"),
        (read_graph, "a 1\n1 2\n", "line 1: .* not 'a'"),
        (read_graph, "a b\nb c\n", "has no edges"),
    ],
)
def test_a_bad_list_is_refused_with_its_line(write, read, text, message):
    with pytest.raises(InputError, match=message):
        read(write(text), 3)
