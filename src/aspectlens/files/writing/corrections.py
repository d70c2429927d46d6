"""A table that a person has worked on is copied aside before anything replaces it."""

import shutil
import zipfile
from contextlib import suppress
from itertools import count
from pathlib import Path

from aspectlens.errors import AspectlensError, Notify
from aspectlens.files.reading.saved import SavedTable
from aspectlens.files.reading.source import Source
from aspectlens.files.writing import TABLE_SUFFIXES, WORKBOOK_DATE
from aspectlens.files.writing.atomic import replacing

_OUR_STAMP = f">{WORKBOOK_DATE}T00:00:00Z</dcterms:modified>".encode()


def keep_corrections(output: Path, notify: Notify) -> None:
    """Copies the output to a free name beside it, if replacing it could lose someone's work."""
    is_table = output.suffix.lower() in TABLE_SUFFIXES and output.is_file()
    if not (is_table and output.stat().st_size and (reason := _reason_to_keep(output))):
        return
    names = (f"{output.stem}.checked{f'-{n}' * (n > 1)}{output.suffix}" for n in count(1))
    copy = next(path for path in map(output.with_name, names) if not _is_taken(path))
    with replacing(copy) as path:
        shutil.copy2(output, path)
    notify(f"{output} {reason}, so it was first copied to {copy}")


def _is_taken(path: Path) -> bool:
    return path.is_symlink() or path.exists()


def _reason_to_keep(output: Path) -> str | None:
    source = Source(str(output), output)
    try:
        saved = SavedTable(source)
        if saved.has_checked_reviews():
            return "has checked reviews"
    except AspectlensError:
        # A slip of the hand can make a corrected table unreadable. Other files are not ours.
        is_ours = source.container == "xlsx" or b"review_text" in source.head(4096)
        return "cannot be read, and may hold corrections" if is_ours else None
    if saved.is_results and source.container == "xlsx" and not _is_as_we_wrote_it(output):
        return "was edited"
    return None


def _is_as_we_wrote_it(workbook: Path) -> bool:
    """Any other program puts the time of saving in place of our fixed date."""
    with zipfile.ZipFile(workbook) as archive, suppress(KeyError):
        return _OUR_STAMP in archive.read("docProps/core.xml")
    return False
