"""The shared messages name the command line's options. Here they name the app's boxes."""

import re
from collections.abc import Iterator

from aspectlens.insights import notes
from aspectlens.insights.figures import Figures

_IN_THE_APP = {
    r"[Gg]ive --date-order(?: dmy or mdy)?": "Choose the “Order of dates” on the page Files",
    r"with --date-column": "under “Date” on the page Files",
    r"with --rating-column": "under “Rating” on the page Files",
    r"To edit them, start from 'aspectlens topics suggest'": "To change them, go to Edit topics",
    r"--text-column": "“Text”",
    r"--id-column": "“Id”",
    r"--question-column": "“Question column”",
    r"--question": "“Question”",
    r"--header-row": "“Header row”",
    r"--delimiter": "“Separator”",
    r"--encoding": "“Encoding”",
    r"--sheet": "“Sheet”",
    r"topics\[\d+\]: ": "",
    r" \(topics\[\d+\]\)": "",
}


def in_app_words(message: str) -> str:
    for pattern, words in _IN_THE_APP.items():
        message = re.sub(pattern, words, message)
    return message.replace(", Choose the", ", choose the")


class Notes:
    """Stands in for `insights.notes` in the report's templates."""

    def __getattr__(self, name: str) -> object:
        if not callable(shared := getattr(notes, name)):
            return shared

        def reworded(figures: Figures) -> Iterator[str]:
            return map(in_app_words, shared(figures))

        return reworded


def time_left(seconds: float | None) -> str:
    if seconds is None:
        return "working out the time left"
    if seconds < 55:
        return f"about {max(5 * round(seconds / 5), 5)} seconds left"
    hours, minutes = divmod(round(seconds / 60), 60)
    return f"about {f'{hours} h ' * bool(hours)}{minutes} min left"
