"""SetFitABSA on all-MiniLM-L6. `speed.py` runs this in an environment that has setfit."""

import json
import sys
import time
from pathlib import Path

import torch
from datasets import Dataset
from setfit import AbsaModel, AbsaTrainer, TrainingArguments

_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
_STEPS = 400  # of 16 pairs, for each of its two encoders; the heads then learn from every label


def train(labels: list[list], spacy_model: str, parts: list[str]) -> None:
    rows = [
        {"text": text, "span": text[a:b], "label": label, "ordinal": text.count(text[a:b], 0, a)}
        for text, a, b, label in labels
    ]
    model = AbsaModel.from_pretrained(_ENCODER, spacy_model=spacy_model)
    arguments = TrainingArguments(
        output_dir=f"{parts[0]}-steps",
        num_iterations=1,
        max_steps=_STEPS,
        body_learning_rate=1e-4,
        save_strategy="no",
        report_to="none",
    )
    AbsaTrainer(model, arguments, train_dataset=Dataset.from_list(rows)).train()
    model.save_pretrained(*parts)


def found_in(model: AbsaModel, texts: list[str]) -> list[list[tuple[int, int, str]]]:
    """The three steps of its `predict`, which itself gives no offsets."""
    documents, candidates = model.aspect_extractor(texts)
    aspects = model.aspect_model(documents, candidates)
    polarities = model.polarity_model(documents, aspects)
    return [
        [
            (document[span].start_char, document[span].end_char, str(polarity))
            for span, polarity in zip(spans, labels, strict=True)
        ]
        for document, spans, labels in zip(documents, aspects, polarities, strict=True)
    ]


def polarity_accuracy(model: AbsaModel, labels: list[list]) -> float:
    documents = list(model.aspect_extractor.nlp.pipe(text for text, *_ in labels))
    spans = [
        document.char_span(a, b, alignment_mode="expand")
        for document, (_, a, b, _) in zip(documents, labels, strict=True)
    ]
    given = model.polarity_model(documents, [[slice(span.start, span.end)] for span in spans])
    right = [str(answer) == label[-1] for [answer], label in zip(given, labels, strict=True)]
    return 100 * sum(right) / len(right)


def main() -> None:
    folder, spacy_model, job_file, answer_file = sys.argv[1:]
    job, parts = json.loads(Path(job_file).read_text()), [f"{folder}/aspect", f"{folder}/polarity"]
    if not Path(parts[1]).exists():
        train(job["labels"], spacy_model, parts)
    torch.set_num_threads(1)
    model = AbsaModel.from_pretrained(*parts, spacy_model=spacy_model)
    # It needs only the parts of speech.
    model.aspect_extractor.nlp.select_pipes(disable=["parser", "ner", "lemmatizer"])
    started = time.perf_counter()
    found = found_in(model, job["texts"])
    answer = {"found": found, "seconds": time.perf_counter() - started}
    if job["questions"]:
        answer["accuracy"] = polarity_accuracy(model, job["questions"])
    Path(answer_file).write_text(json.dumps(answer))


if __name__ == "__main__":
    main()
