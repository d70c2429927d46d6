"""Users' files as rows. A format is told by its content, as names often lie."""

from aspectlens.files.reading.delimited import read_delimited
from aspectlens.files.reading.json_rows import is_json, read_json
from aspectlens.files.reading.rows import ReadOptions, Rows
from aspectlens.files.reading.source import Source


def read_rows(source: Source, options: ReadOptions) -> Rows:
    # The two binary readers are imported on need: each adds to every start otherwise.
    if source.container == "xlsx":
        from aspectlens.files.reading.workbook import read_workbook

        return read_workbook(source, options)
    if options.sheet is not None:
        raise source.error("only an XLSX workbook has sheets. Leave out --sheet.")
    if source.container == "parquet":
        from aspectlens.files.reading.parquet import read_parquet

        return read_parquet(source)
    if source.container == "xls":
        raise source.error("it is an old .xls workbook, or has a password. Save it as plain .xlsx.")
    if source.suffix in (".xlsx", ".parquet"):
        raise source.error(
            f"it is damaged, or no {source.suffix} file. Export it again, or correct its name."
        )
    if not source.given_encoding and source.encoding != "utf-8":
        options.notify(f"Encoding: {source.encoding}. If letters look wrong, give --encoding.")
    return read_json(source) if is_json(source) else read_delimited(source, options)
