"""Dates such as "3 weeks ago", which a scraper copies from a page."""

import re
from datetime import date
from functools import lru_cache

from dateutil.relativedelta import relativedelta

# In English, Spanish, Portuguese, French, Italian and German.
_UNITS = {
    r"s|secs?|se[ck]ond\w*|sekund\w*|segundos?|moments?|m|min\w*": relativedelta(),
    r"h|hrs?|hours?|horas?|heures?|or[ae]|stunden?": relativedelta(),
    r"d|days?|d[ií]as?|jours?|giorn[oi]|tag(?:en)?": relativedelta(days=1),
    r"w|wks?|weeks?|semanas?|semaines?|settiman[ae]|wochen?": relativedelta(weeks=1),
    r"mos?|months?|m[eê]s(?:es|[ei])?|mois|monat(?:en)?": relativedelta(months=1),
    r"y|yrs?|years?|a[ñn]os?|ans?|ann[oi]|jahr(?:en)?": relativedelta(years=1),
}
_AMOUNT = r"(\d{1,3}) ?|(?:an?|one|un[aoe]?|uma?|eine[mr]|a few) "
_AGE = re.compile(
    rf"(?:edited |updated |reviewed |posted )?(hace |há |il y a |vor )?(?:about |over |almost )?"
    rf"(?:{_AMOUNT})(\w+)( ago| atrás| fa)?(?: on\b.*)?"
)
_DAYS_BACK = {"just now": 0, "today": 0, "yesterday": 1, "in the last week": 3, "last week": 7}


@lru_cache(maxsize=1_000)
def age_in(cell: str) -> relativedelta | None:
    """How long before the scraping, or None for a cell that gives no such time."""
    words = " ".join(cell[:60].lower().split())
    if words in _DAYS_BACK:
        return relativedelta(days=_DAYS_BACK[words])
    if (parts := _AGE.fullmatch(words)) and (parts[1] or parts[4]):
        for spellings, unit in _UNITS.items():
            if re.fullmatch(spellings, parts[3]):
                return unit * int(parts[2] or 1)
    return None


def counted_back(cell: str, scraped: date | None) -> str:
    """A relative date as an ISO day. Any other cell stays as it is."""
    age = age_in(cell)
    return cell if age is None or scraped is None else (scraped - age).isoformat()
