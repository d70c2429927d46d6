import pytest
from hypothesis import given
from hypothesis import strategies as st

from aspectlens import AspectlensError
from aspectlens.inference.topics.definitions import PRESETS, Topic, as_topics, to_yaml


@pytest.fixture(scope="module")
def load(tmp_path_factory):
    folder = tmp_path_factory.mktemp("topics")

    def load_topics(content, name="topics.txt"):
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return as_topics(folder / name)

    return load_topics


def test_a_topic_file_of_format_1_opens_whole(fixtures):
    description = "How fast and how reliably the order came"
    assert as_topics(fixtures / "format-1" / "topics.yaml") == (
        Topic("price"),
        Topic("FOOD#QUALITY"),
        Topic("delivery", "logistics", description, ("arrived two days late",)),
    )


@pytest.mark.parametrize(
    ("content", "name"),
    [
        ("price, value\ncafé#no\n", "topics.txt"),
        ("\ufeff# ours\r\n\r\n  price, value \r\ncafé#no", "topics.txt"),
        ("Topics:\rprice, value\rcafé#no\r", "topics"),
        ("price, value\ncafé#no\n".encode("utf-16"), "topics.txt"),
        ("price, value\ncafé#no\n".encode("cp1252"), "topics.txt"),
        ("- price, value\n- café#no\n", "topics.txt"),
        ("Topics:\n- Name: price, value\n  examples:\n- café#no # ours\n", "topics.YML"),
        ('{"topics": ["price, value", {"name": "café#no"}]}', "topics.json"),
        ('Topic;\n"price, value";\n;\ncafé#no;\n', "topics.csv"),
    ],
)
def test_names_come_verbatim_however_the_file_was_saved(load, content, name):
    assert load(content, name) == (Topic("price, value"), Topic("café#no"))


def test_yaml_does_not_turn_names_into_other_things(load):
    names = ["no", "1.10", "2024-01-01"]
    assert [topic.name for topic in load("- " + "\n- ".join(names))] == names


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("price\n\nstaff\nPrice\n", "line 4: 'Price' is a topic already.*line 1"),
        ("".join(f"topic {n}\n" for n in range(501)), "line 501: .*more than 500"),
        ("topics:\n  - price\n - staff\n", "line 3: it is not valid YAML"),
        ("- logistics\n  - delivery\n", "line 2: a name runs on"),
        ("topics:\n  - name: a\n    descripton: b\n", "line 3: 'descripton' is no field"),
        ("topics:\n  - name: a\n    name: b\n", "line 3: 'name' is given twice"),
        ("topics:\n  - a\n  - description: b\n", "line 3: .*must have a name"),
        ("topics:\n  - name: [a, b]\n", "line 2: .*name must be text"),
        ("format: 2\ntopics: [a]\n", "line 1: .*upgrade"),
        ("format: 1\ntopics: price\n", "line 2: a list of topics"),
        ("format: 1\ntopics: []\n", "names no topics"),
        ("topics: &a [*a]\n", "line 1: .*must be text"),
        ("[" * 5000, "line 1"),
        ("x" * 201, "line 1: .*over 200 characters"),
    ],
    ids=lambda value: value[:30],
)
def test_a_fault_names_its_line(load, content, message):
    with pytest.raises(AspectlensError, match=message):
        load(content)


def test_a_table_is_not_taken_for_a_list_of_names(load):
    with pytest.raises(AspectlensError, match="line 1: it has several columns"):
        load("name,description\nprice,What it costs\n", "topics.csv")


def test_presets_are_known_by_name():
    assert set(PRESETS) == {"restaurants", "hotels", "retail", "apps", "airlines", "employers"}
    assert all(topic.description for name in PRESETS for topic in as_topics(name.upper()))
    with pytest.raises(AspectlensError, match=r"neither a topic file nor a preset.*hotels"):
        as_topics("hotel")


WORDS = st.text("ab:#-'\"[{é😀 \n", max_size=12).map(lambda text: f"x{text}".strip())


@given(WORDS, WORDS, st.lists(WORDS, max_size=2).map(tuple))
def test_a_written_topic_reads_back(load, name, description, examples):
    topic = Topic(name, "", description, examples)
    assert load(to_yaml([topic]), "topics.yaml") == (topic,)
