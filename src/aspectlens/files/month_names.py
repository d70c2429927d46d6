"""Dates whose month is spelt in another language than English."""

from collections import defaultdict
from functools import cache

import regex

from aspectlens.text.lexicon import without_accents

# January to December. Any beginning of three letters or more that fits one month also counts.
_MONTHS = """
    enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre
    janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro dezembro
    janvier février mars avril mai juin juillet août septembre octobre novembre décembre
    gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre dicembre
    gener febrer març abril maig juny juliol agost setembre octubre novembre desembre
    januar februar märz april mai juni juli august september oktober november dezember
    jänner feber mrz apr maj jun jul augusti sept okt nov des
    januari februari maart april mei juni juli augustus september oktober november december
    jan feb mrt apr mei jun jul ags setiembre okt nov des
    januari februari maret april mei juni juli agustus september oktober november desember
    ocak şubat mart nisan mayıs haziran temmuz ağustos eylül ekim kasım aralık
    stycznia lutego marca kwietnia maja czerwca lipca sierpnia września października
        listopada grudnia
    styczeń luty marzec kwiecień maj czerwiec lipiec sierpień wrzesień październik listopad grudzień
    ledna února března dubna května června července srpna září října listopadu prosince
    января февраля марта апреля мая июня июля августа сентября октября ноября декабря
    январь февраль март апрель май июнь июль август сентябрь октябрь ноябрь декабрь
    січня лютого березня квітня травня червня липня серпня вересня жовтня листопада грудня
    يناير فبراير مارس أبريل مايو يونيو يوليو أغسطس سبتمبر أكتوبر نوفمبر ديسمبر
    जनवरी फ़रवरी मार्च अप्रैल मई जून जुलाई अगस्त सितंबर अक्टूबर नवंबर दिसंबर
"""
_SHORTEST_ABBREVIATION = 3
_SPELT = regex.compile(
    r"(?:(?<![\d:])(?P<day>\d\d?)(?:er|[.º°])?[\s/-]*(?:de )?)?(?<![\p{L}\p{M}])(?:d')?"
    r"(?P<month>[\p{L}\p{M}]+)\.?(?P<joint>[\s,،/-]*)(?:del? )?"
    r"(?P<year>\d{4}|\d\d(?![a-z]*,? \d{4}))(?!\d)"
)
_VIETNAMESE = regex.compile(r"(?:(\d\d?) )?(?:tháng|thg) (\d\d?),? (?:năm )?(\d{4})")


def foreign_day(cell: str) -> tuple[int, int, int] | None:
    """The year, month and day of "15 de marzo de 2024" or "Rezension vom 3. März 2024"."""
    cell = cell.replace("İ", "i").lower()
    if parts := _VIETNAMESE.search(cell):
        return int(parts[3]), int(parts[2]), int(parts[1] or 1)
    for parts in _SPELT.finditer(cell, overlapped=True):
        name, year = without_accents(parts["month"]), int(parts["year"])
        # "Gen 2020" and "set 24" are more often no dates, so they must have a day or stand alone.
        is_alone = len(parts[0]) == len(cell) and (year > 99 or parts["joint"] == "-")
        if parts["day"] or is_alone or (year > 99 and name in _names()):
            months = _names().get(name) or _abbreviations().get(name, set())
            if len(months) == 1:
                century = 0 if year > 99 else 1900 if year > 70 else 2000
                return century + year, min(months), int(parts["day"] or 1)
    return None


@cache
def _names() -> dict[str, set[int]]:
    return {without_accents(name): {n % 12 + 1} for n, name in enumerate(_MONTHS.split())}


@cache
def _abbreviations() -> dict[str, set[int]]:
    months: dict[str, set[int]] = defaultdict(set)
    for name, month in _names().items():
        for length in range(_SHORTEST_ABBREVIATION, len(name)):
            months[name[:length]] |= month
    return dict(months)
