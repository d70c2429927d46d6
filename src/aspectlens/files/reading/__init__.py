"""Users' files as rows. A format is told by its content, as names often lie."""

import re

from aspectlens.files.reading.delimited import read_delimited
from aspectlens.files.reading.json_rows import is_json, read_json
from aspectlens.files.reading.rows import ReadOptions, Rows
from aspectlens.files.reading.source import Source

_CONTROL_CODE = re.compile(rb"[\x00-\x08\x0e-\x1a\x1c-\x1e]")
_WEB_PAGE = re.compile(r"<(!doctype html|html|head|body|table|meta)\b|mime-version:", re.I)
# A review may open with a tag too, but with one of those that dress up a text.
_XML = re.compile(r"<\?xml|<(?!(?:p|div|span|b|i|em|strong|ul|ol|br|h\d)\b)\w[^<>]*>\s*<\w", re.I)


def read_rows(source: Source, options: ReadOptions) -> Rows:
    # The two binary readers are imported on need: each adds to every start otherwise.
    if source.container in ("xlsx", "xls"):
        from aspectlens.files.reading.workbook import read_workbook

        return read_workbook(source, options)
    if options.sheet is not None:
        raise source.error("only a workbook has sheets. Leave out --sheet.")
    if source.container == "parquet":
        from aspectlens.files.reading.parquet import read_parquet

        return read_parquet(source)
    _refuse_other_formats(source)
    if not source.given_encoding and source.encoding != "utf-8":
        options.notify(f"Encoding: {source.encoding}. If letters look wrong, give --encoding.")
    return read_json(source) if is_json(source) else read_delimited(source, options)


def _refuse_other_formats(source: Source) -> None:
    """Their lines would pass for reviews."""
    head = source.head(4096).decode(source.encoding, "replace").lstrip("\ufeff \t\r\n")
    if _WEB_PAGE.match(head) or (head.startswith("<") and "<html" in head.lower()):
        raise source.error(
            "it is an HTML page, not a table. Open it in a spreadsheet program, "
            "and save it as .xlsx or CSV."
        )
    if _XML.match(head):
        raise source.error(
            "it is XML, not a table. Export the reviews as CSV or JSON, or open it in a "
            "spreadsheet program and save it as .xlsx. For SemEval's XML, run aspectlens convert."
        )
    if source.suffix in (".xlsx", ".ods", ".parquet"):
        raise source.error(
            f"it is damaged, or no {source.suffix} file. Export it again, or correct its name."
        )
    is_binary = len(_CONTROL_CODE.findall(head.encode(errors="replace"))) > 2 + len(head) / 25
    if head.startswith("%PDF") or (is_binary and not source.given_encoding):
        raise source.error(
            "this is a binary file, not text. Give CSV, TSV, a workbook, JSON, JSON Lines, Parquet "
            "or plain text; for UTF-16 without a byte-order mark, add --encoding utf-16-le."
        )
