from aspectlens.text.exports import unglued
from aspectlens.text.sentences import split_sentences


def test_glued_fields_are_parted_in_any_script_with_capitals():
    sentences = unglued(split_sentences("muy pequeñaÓptimo trato, маленькийХороший WhatsApp"))
    assert [" ".join(word.form for word in words) for words in sentences] == [
        "muy pequeña",
        "Óptimo trato , маленький",
        "Хороший WhatsApp",
    ]
