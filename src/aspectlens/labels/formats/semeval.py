"""The XML of SemEval-2014, SemEval-2016 and MAMS."""

import re
from collections.abc import Iterable, Iterator
from functools import partial
from operator import add
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from aspectlens.files.record_json import parse_polarity
from aspectlens.labels.formats.spans import from_utf16, with_text
from aspectlens.records import Opinion, Review, Span
from aspectlens.text.search import locate

_LABEL_TAGS = ("aspectTerm", "aspectCategory", "Opinion")
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>'


def labelled_parts(root: Element) -> list[Element]:
    """The sentences in scope, but a review as a whole where labels stand on the whole of it."""
    parts: list[Element] = []
    for review in root.findall("Review") or [root]:
        is_whole = review is not root and review.find("Opinions") is not None
        parts += [review] if is_whole else filter(_is_in_scope, review.iter("sentence"))
    return parts


def _is_in_scope(sentence: Element) -> bool:
    return sentence.get("OutOfScope", "").upper() != "TRUE"


def parse_part(part: Element) -> Review:
    if part.tag == "sentence":
        return _parse_sentence(part)
    sentences = list(map(_parse_sentence, part.iter("sentence")))
    text = " ".join(sentence.text for sentence in sentences)
    opinions, start = [], 0
    for sentence in sentences:
        opinions += with_text(sentence, text, partial(add, start)).opinions
        start += len(sentence.text) + 1
    opinions += [_opinion(label, text) for label in part.findall("Opinions/Opinion")]
    return Review(text, opinions, id=part.get("rid"))


def _parse_sentence(sentence: Element) -> Review:
    text = sentence.findtext("text") or ""
    labels = [label for label in sentence.iter() if label.tag in _LABEL_TAGS]
    return Review(text, [_opinion(label, text) for label in labels], id=sentence.get("id"))


def _opinion(label: Element, text: str) -> Opinion:
    words = label.get("term") or label.get("target")
    target = None
    if words and (words != "NULL" or label.tag == "aspectTerm"):
        target = _target(text, words, int(label.attrib["from"]), int(label.attrib["to"]))
    return Opinion(
        target, topic=label.get("category"), polarity=parse_polarity(label.get("polarity"))
    )


def _target(text: str, words: str, start: int, end: int) -> Span | None:
    """The Turkish files count in UTF-16 units, and start at -1 what is not in the text."""
    if start == -1 and words not in text:
        return None
    first, last = from_utf16(text, start, end)
    is_in_units = text[start:end] != words == text[first:last]
    return Span.of(text, first, last) if is_in_units else locate(text, words, start, end)


def held_in_2016(review: Review) -> Review:
    review = with_text(review, _NOT_IN_XML.sub(" ", review.text))
    opinions = [
        Opinion(o.target, topic=o.topic and _NOT_IN_XML.sub(" ", o.topic), polarity=o.polarity)
        for o in review.opinions
        if o.target or o.topic or o.polarity
    ]
    return Review(review.text, opinions, review.id and _NOT_IN_XML.sub(" ", review.id))


def held_in_2014(review: Review) -> Review:
    """SemEval-2014 lists targets and topics apart, and requires a polarity of each."""
    review = held_in_2016(review)
    judged = [opinion for opinion in review.opinions if opinion.polarity]
    terms = [Opinion(o.target, polarity=o.polarity) for o in judged if o.target]
    topics = [Opinion(topic=o.topic, polarity=o.polarity) for o in judged if o.topic]
    return Review(review.text, [*terms, *topics], review.id)


def lines_of_2014(reviews: Iterable[Review]) -> Iterator[str]:
    yield from (_DECLARATION, "<sentences>")
    for review in reviews:
        sentence = _sentence(review)
        if terms := [opinion for opinion in review.opinions if opinion.target]:
            _add_labels(SubElement(sentence, "aspectTerms"), "aspectTerm", terms, "term")
        if topics := [opinion for opinion in review.opinions if opinion.topic]:
            _add_labels(SubElement(sentence, "aspectCategories"), "aspectCategory", topics, "term")
        yield _written(sentence)
    yield "</sentences>"


def lines_of_2016(reviews: Iterable[Review]) -> Iterator[str]:
    yield from (_DECLARATION, "<Reviews>")
    for review in reviews:
        whole, sentence = Element("Review", rid=review.id or ""), _sentence(review)
        SubElement(whole, "sentences").append(sentence)
        if review.opinions:
            _add_labels(SubElement(sentence, "Opinions"), "Opinion", review.opinions, "target")
        yield _written(whole)
    yield "</Reviews>"


def _sentence(review: Review) -> Element:
    sentence = Element("sentence", {} if review.id is None else {"id": review.id})
    SubElement(sentence, "text").text = review.text
    return sentence


def _add_labels(parent: Element, tag: str, opinions: list[Opinion], target_name: str) -> None:
    for opinion in opinions:
        fields = {target_name: None, "category": opinion.topic, "polarity": opinion.polarity}
        if span := opinion.target:
            fields |= {target_name: span.text, "from": str(span.start), "to": str(span.end)}
        elif tag == "Opinion":
            fields |= {target_name: "NULL", "from": "0", "to": "0"}
        SubElement(parent, tag, {name: value for name, value in fields.items() if value})


def _written(element: Element) -> str:
    indent(element, level=1)
    # A parser would take a bare carriage return for part of a line break, and shift the offsets.
    return "  " + tostring(element, "unicode").replace("\r", "&#13;")
