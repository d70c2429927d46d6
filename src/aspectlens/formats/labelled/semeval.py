"""The XML of SemEval-2014, SemEval-2016 and MAMS."""

from xml.etree.ElementTree import Element

from aspectlens.formats.record_json import parse_polarity
from aspectlens.records import Opinion, Review
from aspectlens.text.search import locate

_LABEL_TAGS = ("aspectTerm", "aspectCategory", "Opinion")


def sentences_in_scope(root: Element) -> list[Element]:
    return [item for item in root.iter("sentence") if item.get("OutOfScope", "").upper() != "TRUE"]


def parse_sentence(sentence: Element) -> Review:
    text = sentence.findtext("text") or ""
    labels = [label for label in sentence.iter() if label.tag in _LABEL_TAGS]
    return Review(text, [_opinion(label, text) for label in labels], id=sentence.get("id"))


def _opinion(label: Element, text: str) -> Opinion:
    words = label.get("term") or label.get("target")
    target = None
    if words and words != "NULL":
        target = locate(text, words, int(label.attrib["from"]), int(label.attrib["to"]))
    return Opinion(
        target, topic=label.get("category"), polarity=parse_polarity(label.get("polarity"))
    )
