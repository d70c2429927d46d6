"""The words whose vectors stand for a topic."""

from typing import NamedTuple

from aspectlens.papers.runtime.passages import word_forms

_MAX_WORDS_PER_PART = 8
# SemEval-2016 names the categories of its Chinese camera reviews in English.
_CHINESE = {
    "BATTERY": "电池",
    "CAMERA": "相机",
    "CPU": "处理器",
    "DISPLAY": "屏幕",
    "FOCUS": "对焦",
    "HARDWARE": "硬件",
    "KEYBOARD": "按键",
    "LENS": "镜头",
    "MEMORY": "内存",
    "MULTIMEDIA_DEVICES": "多媒体",
    "OS": "系统",
    "PHOTO": "照片",
    "PORTS": "接口",
    "POWER_SUPPLY": "电源",
    "SOFTWARE": "软件",
    "SUPPORT": "售后",
    "CONNECTIVITY": "连接",
    "DESIGN_FEATURES": "设计",
    "GENERAL": "总体",
    "MISCELLANEOUS": "其他",
    "OPERATION_PERFORMANCE": "性能",
    "PORTABILITY": "便携",
    "PRICE": "价格",
    "QUALITY": "质量",
    "USABILITY": "易用",
}


class TopicWords(NamedTuple):
    entity: tuple[str, ...]
    attribute: tuple[str, ...]

    def together(self) -> tuple[str, ...]:
        return self.entity if self.entity == self.attribute else self.entity + self.attribute


def topic_words(name: str, language: str) -> TopicWords:
    """The words of `ENTITY#ATTRIBUTE`. Any other name is its own entity and attribute."""
    entity, _, attribute = name.partition("#")
    return TopicWords(_words(entity, language), _words(attribute or entity, language))


def _words(part: str, language: str) -> tuple[str, ...]:
    spoken = _CHINESE.get(part.strip().upper(), part) if language == "zh" else part
    forms = [form for form in word_forms(spoken.replace("_", " ")) if form[0].isalnum()]
    return tuple(forms[:_MAX_WORDS_PER_PART] or [part])
