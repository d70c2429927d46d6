import pytest
from hypothesis import given
from hypothesis import strategies as st

from aspectlens import AspectlensError
from aspectlens.insights.key_points.assignment import POINT_KINDS
from aspectlens.insights.key_points.points_file import Entry, read_points, to_yaml
from aspectlens.text.cleanup import readable

TEXTS = (st.text(max_size=30) | st.sampled_from(["no", "null", "1.10", "- a: #b"])).map(readable)
WORDS = TEXTS.filter(bool)
ENTRIES = st.builds(
    Entry,
    WORDS,
    st.sampled_from(POINT_KINDS),
    st.lists(WORDS, min_size=1, max_size=3).map(tuple),
    TEXTS,
    st.booleans(),
)


@pytest.fixture(scope="module")
def reread(tmp_path_factory):
    path = tmp_path_factory.mktemp("points") / "points.yaml"

    def read(content, encoding="utf-8"):
        path.write_bytes(content.encode(encoding))
        return read_points(path)

    return read


def test_a_file_of_format_1_is_read(fixtures):
    file = read_points(fixtures / "format-1" / "points.yaml")
    assert file.product_names == ("zumo",)
    assert file.entries == (
        Entry("Login trouble", "problem", ("I can't log in", "unable to sign in"), "account"),
        Entry("Login trouble", "problem", ("it keeps logging me out",)),
        Entry("Too many ads", "problem", ("too many ads",), drop=True),
        Entry("Dark mode", "request", ("please add a dark mode",), "looks"),
        Entry("Easy to use", "praise", ("Easy to use",)),
    )


@given(st.lists(ENTRIES, max_size=3), st.lists(WORDS, max_size=2))
def test_what_is_written_is_read(reread, entries, names):
    file = reread(to_yaml(entries, names))
    assert (list(file.entries), list(file.product_names)) == (entries, names)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_as_people_type_it(reread, encoding):
    lines = [
        "Points:",
        "  - Title: Café’s   closed",
        "    Kind: Problems",
        "    topic: ~",
        "    drop: No",
        "    quotes: the café was shut",
    ]
    [entry] = reread("\r\n".join(lines), encoding).entries
    assert entry == Entry("Café’s closed", "problem", ("the café was shut",))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "it is empty"),
        ("format: 1\ntopics: [price]", "no 'points:'"),
        ("format: 2\nlater: 1\npoints: []", "line 1.*upgrade aspectlens"),
        ("points:\n- Slow", "line 2.*'- title:'"),
        ("points:\n- kind: praise", "line 2.*must have a title"),
        ("points:\n- title: Slow\n  kind: verdict", "line 2.*problem, request, praise"),
        ("points:\n- title: Slow\n  kind: problem\n  drop: later", "line 4.*true or false"),
        ("points:\n- title: Slow\n  kind: problem\n  qoutes: a", "line 4.*'qoutes' is no field"),
        ("points:\n- title: Slow\n  kind: problem\n  title: Late", "line 4.*given twice"),
        ("points:\n- title: Slow\n  kind: problem\n  quotes:\n  - a: b", "line 5.*holds a colon"),
        ("points:\n- title: Login: slow\n  kind: problem", "line 2.*not valid YAML"),
    ],
)
def test_a_fault_is_named_with_its_line(reread, content, message):
    with pytest.raises(AspectlensError, match=message):
        reread(content)
