"""The whole recipe, on made-up data and tiny encoders."""

import gzip
import json
import shutil
from dataclasses import replace
from itertools import product

import pytest
from tokenizers import Tokenizer, models, pre_tokenizers, processors

torch = pytest.importorskip("torch", reason="needs the train extra")
transformers = pytest.importorskip("transformers", reason="needs the train extra")

import aspectlens
from aspectlens.inference.folder import read_folder
from aspectlens.inference.loading import load_model
from recipes import one_pass, sources
from recipes.__main__ import main
from recipes.config import MODEL_LABELLED, Config
from recipes.corpus import read_corpus
from recipes.multilingual import sources as foreign
from recipes.paraphrases import read_paraphrases
from recipes.point_labels import as_review, review_key, written_examples

OPINIONS = "{0} food but bad wine {1}####[['food', 'food', 'positive', '{0}'], ['wine', 'wine', 'negative', 'bad']]\n"  # noqa: E501
REVIEWS = [f"the wine {number} was bad. Good food, dev 1!" for number in range(60)]
KINDS = "data,problem_report,feature_request\n"
SCHEME = "## bar\n@ food | menu | meals | What is eaten\n@ wine | menu | drinks | What is drunk\n"


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)


def toy_set(data, name, good):
    for path in sources.set_files(data, name):
        split = path.stem[:3]
        if name == sources.INTENT_SET:
            rows = (f"my card {split} {n} is late again,late {n % 2}\n" for n in range(6))
            write(path, "text,category\n" + "".join(rows))
        elif name.startswith("minibar"):
            write(path, KINDS + "".join(f"{good} app {split} {n},1,{n % 2}\n" for n in range(6)))
        else:
            lines = [OPINIONS.format(good, f"{split} {n}") for n in range(4)]
            write(path, "".join([*lines, OPINIONS.format(good, "everywhere")]))


def toy_data(data):
    for name in sources.TRAINED_SETS + sources.OTHER_SETS:
        toy_set(data, name, "good")
    texts = "".join(json.dumps({"text": text}) + "\n" for text in REVIEWS)
    for domain in sources.UNLABELLED:
        write(sources.unlabelled_file(data, domain), gzip.compress(texts.encode()))


def toy_labels(labels):
    written = "".join(OPINIONS.format("good", f"written {n}") for n in range(34))
    write(labels / "products.txt", written)
    write(
        labels / "schemes" / "bars.txt",
        "".join(f"{SCHEME}{written}{OPINIONS.format('fine', n)}" for n in range(6)),
    )
    write(
        labels / "paraphrases" / "bars.txt",
        "## bar\nP | bad wine | wine | sour; corked\nG | good food | food | tasty; fine dish\n",
    )
    write(
        labels / "points" / "written" / "answers.txt", "?B {P the [wine]}\n{HB Cons}: {P [wine]}\n"
    )
    lines = "".join(f"{{P [vino] malo {n}}}\n" for n in range(30))
    write(labels / "points" / "languages" / "es.txt", f"{lines}?Q {{HB Contras}}\n")
    real, names = [], []
    for text in REVIEWS:
        end = text.index(".")
        place = {"review": review_key(text), "start": 0, "end": end}
        real.append(place | {"asks": None, "points": [["problem", 0, end, [[4, 8]]]]})
        names.append(place | {"topic": "wine", "title": "bad wine"})
    for name, rows in (("real", real), ("names", names)):
        write(labels / "points" / name / "1.jsonl", "".join(json.dumps(row) + "\n" for row in rows))


@pytest.fixture
def config(fixtures, tmp_path):
    torch.manual_seed(0)
    sizes = {"hidden_size": 18, "intermediate_size": 16, "max_position_embeddings": 128}
    shape = transformers.BertConfig(
        vocab_size=16, num_hidden_layers=4, num_attention_heads=2, **sizes
    )
    encoder = tmp_path / "encoder"
    transformers.BertModel(shape).save_pretrained(encoder)
    shutil.copy(fixtures / "format-1" / "model" / "tokenizer.json", encoder)
    toy_data(tmp_path / "data")
    toy_labels(tmp_path / "labels")
    folders = (tmp_path / name for name in ("data", "work", "labels"))
    encoders = dict.fromkeys(("encoder", "teacher", "quote_encoder"), str(encoder))
    return Config(*folders, name="toy", scale=0.001, **encoders)


def with_pieces_as_of_many_languages(encoder, folder):
    special = ["<s>", "<pad>", "</s>", "<unk>"]
    pieces = [*special, "▁", "▁good", "▁food", "▁bad", "▁wine", "▁bueno", *"aeon1", "<mask>"]
    tokenizer = Tokenizer(models.Unigram([(piece, -1.0) for piece in pieces], unk_id=3))
    tokenizer.add_special_tokens(special)
    tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
    tokenizer.post_processor = processors.BertProcessing(("</s>", 2), ("<s>", 0))
    tokenizer.save(str(shutil.copytree(encoder, folder) / "tokenizer.json"))
    return str(folder)


def run(config, *more):
    names = ("work", "labels", "name", "encoder", "teacher", "quote_encoder", "scale")
    options = [f"--{name.replace('_', '-')}={getattr(config, name)}" for name in names]
    options += more
    main([str(config.data), "-o", str(config.work.parent / "model"), *options])
    return config.work.parent / "model"


def test_one_command_makes_a_model_with_every_head_and_goes_on_only_with_its_inputs(
    config, monkeypatch
):
    folder = run(config)
    review = aspectlens.load(folder).analyze("good food", topics=["food"], question="Cons")
    assert (review.model, review.status) == ("toy", "ok")
    assert load_model(folder).quote_vectors(["good food", "bad wine"]).shape == (2, 18)
    manifest = json.loads((folder / "manifest.json").read_bytes())
    assert {"kinds", "topics"} <= set(manifest["capabilities"])
    assert manifest["from"] == {"name": config.encoder}
    learnt = {source["name"]: source["sentences"] for source in manifest["training_data"]}
    assert learnt.keys() == {*sources.TRAINED_SETS, "model-labelled", "unlabelled"}
    assert learnt["phone"] == 4

    monkeypatch.delattr(one_pass, "train_teacher")
    assert json.loads((run(config) / "manifest.json").read_bytes()) == manifest
    write(config.labels / "more.txt", OPINIONS.format("good", "more"))
    with pytest.raises(SystemExit, match="other inputs: model-labelled data"):
        run(config)


def test_going_on_from_a_model_names_it_in_the_manifest(config, tmp_path):
    first = run(config).rename(tmp_path / "first")
    second = run(replace(config, work=tmp_path / "again", name="next"), f"--from={first}")
    manifest = json.loads((second / "manifest.json").read_bytes())
    assert manifest["from"] == {"name": "toy", "digest": read_folder(first).digest()}
    assert read_folder(second).graph != read_folder(first).graph


def test_the_multilingual_model_learns_from_translations_and_native_sets(config, tmp_path):
    for name in foreign.TRAINED_SETS + foreign.NEVER_TRAINED_SETS:
        toy_set(config.data, name, "bueno")
    for domain, language in product(foreign.PARALLEL_DOMAINS, foreign.LANGUAGES):
        texts = (f"good food {language} {domain} {n}" for n in range(2))
        lines = [f"{text}####[['food', 'food', 'positive']]\n" for text in texts]
        held_out = "good food but bad wine everywhere" if language == "en" else "traducido"
        write(foreign.parallel_file(config.data, domain, language), "".join([*lines, held_out]))
    write(sources.unlabelled_file(config.data, foreign.CHINESE), gzip.compress(b'{"text": "a"}'))
    english = run(config).rename(tmp_path / "english")
    encoder = with_pieces_as_of_many_languages(config.encoder, tmp_path / "multilingual")
    second = replace(config, work=tmp_path / "again", encoder=encoder)
    folder = run(second, "--multilingual", f"--from={english}")
    manifest = json.loads((folder / "manifest.json").read_bytes())
    learnt = {source["name"]: source["sentences"] for source in manifest["training_data"]}
    assert learnt["m-absa"] == 2 * len(foreign.PARALLEL_DOMAINS) * (len(foreign.LANGUAGES) - 1)
    assert manifest["language"] == "mul"
    assert learnt.keys() >= {*foreign.TRAINED_SETS, *sources.TRAINED_SETS}
    assert load_model(folder).quote_vectors(["good food"]).shape == (1, 18)


def test_held_out_sentences_are_in_no_pool(config):
    write(config.data.parent / "cases" / "some.jsonl", json.dumps({"text": "GOOD FOOD: dev 1"}))
    corpus = read_corpus(config)
    learnt = {" ".join(example.words) for pool in corpus.labelled for example in pool.examples}
    assert "good food but bad wine tra 0" in learnt
    assert not any("everywhere" in sentence for sentence in learnt)
    dev = {" ".join(example.words) for example in corpus.dev["points"]}
    unlabelled = {sentence.removesuffix(" .") for sentence in corpus.unlabelled["apps"]}
    assert dev and not dev & (learnt | unlabelled)
    assert len(unlabelled) == len(REVIEWS) - len(dev)


def test_a_missing_input_says_where_to_get_it(config):
    sources.set_files(config.data, "phone", "train")[0].unlink()
    sources.unlabelled_file(config.data, "hotels").unlink()
    wanted = r"(?s)datasets download phone.*hotels\.jsonl\.gz.*github\.com/megagonlabs/SubjQA"
    with pytest.raises(SystemExit, match=wanted):
        run(config)


def test_a_label_with_no_text_is_an_error(config):
    row = {"review": "0" * 12, "start": 0, "end": 3, "asks": None, "points": []}
    write(config.labels / "points" / "real" / "2.jsonl", json.dumps(row))
    with pytest.raises(SystemExit, match="1 of the 61 labelled sentences"):
        run(config)


def test_written_points_are_read_from_their_markup(tmp_path):
    write(tmp_path / "answers.txt", "?W Ok, {R cheaper [refills]} and {G the [staff] are kind}\n")
    [example] = written_examples(tmp_path / "answers.txt")
    found = [(o.kind, o.quote.text, o.target.text) for o in as_review(example).opinions]
    assert example.marker == "wishes"
    assert found == [
        ("request", "cheaper refills", "refills"),
        ("praise", "the staff are kind", "staff"),
    ]


def test_the_stored_labels_can_be_read():
    assert all(map(written_examples, MODEL_LABELLED.glob("points/written/*.txt")))
    assert all(map(written_examples, MODEL_LABELLED.glob("points/languages/*.txt")))
    assert all(
        len(group.quotes) > 1 for domain in read_paraphrases(MODEL_LABELLED) for group in domain
    )
