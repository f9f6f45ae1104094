"""Sweeps as JSON and as CSV. Every version that was ever written must stay readable."""

from __future__ import annotations

import csv
import io
import json
import math
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .._text import decode
from ..errors import InvalidArgumentError
from . import cells, files
from .columns import ESTIMATES, NUMBERS, Row, has_estimate_columns, parameters_among, result_columns

if TYPE_CHECKING:
    from .sweep_result import Sweep

#: Version 2 adds the columns of the estimate.
FORMAT_VERSION = 2

_Fields = tuple[tuple[str, ...], list[Row], dict[str, Any], bool]

_VERSION = "format_version"
_SEPARATORS = ",;\t|"
_COMMA_NUMBER = re.compile(r"[-+]?\d+,\d+([eE][-+]?\d+)?")
_FROM_FULL_WIDTH = {code + 0xFEE0: code for code in b"+-.,0123456789"}
# How pandas reads, and then writes, a column without a heading.
_UNNAMED = re.compile(r"Unnamed: \d+(\.\d+)?")
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")


def to_json(sweep: Sweep) -> bytes:
    """Return strict JSON. A value that it lacks is ``{"python": "(1, 2)"}``."""
    document = {
        **files.header("sweep", _version_of(sweep), sweep.environment),
        "parameters": list(sweep.parameters),
        "interrupted": sweep.interrupted,
        "rows": [{name: _to_json(value) for name, value in row.items()} for row in sweep.rows],
    }
    return (json.dumps(document, indent=1, allow_nan=False) + "\n").encode()


def to_csv(sweep: Sweep) -> bytes:
    """Return one header and the rows. The version is a column, which survives a spreadsheet."""
    version = _version_of(sweep)
    known = [*sweep.parameters, *result_columns(sweep.parameters, version > 1).values()]
    notes = list(dict.fromkeys(name for row in sweep.rows for name in row if name not in known))
    text = io.StringIO()
    writer = csv.writer(text)
    names = [*known, _VERSION, *notes]
    writer.writerow(map(cells.to_cell, names))
    for row in sweep.rows:
        writer.writerow(map(cells.to_cell, map({**row, _VERSION: version}.get, names)))
    # Without the mark, spreadsheets take UTF-8 for the local encoding.
    return text.getvalue().encode("ascii" if text.getvalue().isascii() else "utf-8-sig")


def read(path: Path) -> _Fields:
    """Return the fields of a Sweep. Read either format, whatever the file's name."""
    data = path.read_bytes()
    try:
        text = _decode(data)
        return _from_json(text) if text.lstrip()[:1] in ("{", "[") else _from_csv(text)
    except (ValueError, csv.Error, RecursionError) as error:
        raise InvalidArgumentError(f"cannot load {path} as a sweep: {error}") from None


def _version_of(sweep: Sweep) -> int:
    # A sweep that was loaded from version 1 is saved as it came.
    return FORMAT_VERSION if has_estimate_columns(sweep.parameters, sweep.rows) else 1


def _decode(data: bytes) -> str:
    text, encoding = decode(data)
    # A few letters of a local code page fit many others too, and a wrong guess would change names.
    if not encoding.startswith("utf-"):
        lines = data.decode(errors="replace").partition("\N{REPLACEMENT CHARACTER}")[0]
        line = lines.count("\n") + 1
        raise ValueError(f"line {line} is not UTF-8 text; save it as 'CSV UTF-8'")
    return text


def _require_known(version: object) -> None:
    if not _is_number(version) or not version >= 1:  # type: ignore[operator]
        raise ValueError(f"{_VERSION} is {version!r}, where {FORMAT_VERSION} was expected")
    if version not in (1, FORMAT_VERSION):
        raise ValueError(
            f"it has format version {version}, and this pyacl_gather reads up to version "
            f"{FORMAT_VERSION}; upgrade pyacl_gather"
        )


def _is_number(value: object) -> bool:
    return type(value) is int or (type(value) is float and math.isfinite(value))


def _checked(row: Row, parameters: Sequence[str], with_estimates: bool) -> Row:
    """Return a row with every column, in which the times are numbers."""
    results = result_columns(parameters, with_estimates)
    whole = {**dict.fromkeys([*parameters, *results.values()]), **row}
    for result in NUMBERS + ESTIMATES * with_estimates:
        if (value := whole[results[result]]) is None:
            continue
        if not _is_number(value) or value < 0:
            raise ValueError(f"{results[result]} is {value!r}; write a plain number from 0 up")
        whole[results[result]] = int(value) if result == "samples" else float(value)
    if whole["error"] is None and None in (whole["device_us"], whole["host_us"]):
        raise ValueError("the row has neither its times nor an error")
    return whole


def _to_json(value: object) -> object:
    if _is_native_to_json(value):
        return value
    literal = cells.to_literal(value)
    plain = cells.from_literal(literal)
    return plain if _is_native_to_json(plain) else {"python": literal}


def _is_native_to_json(value: object) -> bool:
    return value is None or type(value) in (bool, str) or _is_number(value)


def _from_json(text: str) -> _Fields:
    document = json.loads(text)
    if not isinstance(document, dict) or document.get("format") != "pyacl_gather.sweep":
        raise ValueError("its format is not pyacl_gather.sweep; pass a file from Sweep.save()")
    _require_known(document.get(_VERSION))
    for field, kind in (("parameters", list), ("rows", list), ("environment", dict)):
        if not isinstance(document.get(field), kind):
            raise ValueError(f"{field} is missing, or not a {kind.__name__}")
    parameters, rows = list(map(str, document["parameters"])), []
    for number, saved in enumerate(document["rows"], 1):
        try:
            if not isinstance(saved, dict) or not saved.keys() >= set(parameters):
                raise ValueError("it does not have a value for every parameter")
            row = {
                name: cells.from_literal(str(item["python"]))
                if isinstance(item, dict) and "python" in item
                else item
                for name, item in saved.items()
            }
            rows.append(_checked(row, parameters, document[_VERSION] > 1))
        except ValueError as error:
            raise ValueError(f"row {number}: {error}") from None
    return (tuple(parameters), rows, document["environment"], bool(document.get("interrupted")))


def _from_csv(text: str) -> _Fields:
    separator, names, records = _split(text)
    # The version comes first, because a later one may have other columns.
    with_estimates = False
    for _, record in records:
        if re.fullmatch(r"\d+([.,]0*)?", record[_VERSION]):
            _require_known(version := int(re.split("[.,]", record[_VERSION])[0]))
            with_estimates |= version > 1
    for name in ("host_us", "device_us", "error"):
        if name not in names:
            raise ValueError(f"it has no column {name}")
    notes = _notes_among(names)
    parameters = parameters_among([name for name in names if name not in notes], with_estimates)
    results = result_columns(parameters)
    numbers = [record.get(results[result], "") for _, record in records for result in NUMBERS]
    has_decimal_comma = _has_decimal_comma(numbers, separator)
    rows = []
    for line, record in records:
        try:
            row = {
                name: (_read_note if name in notes else _read_cell)(name, cell, has_decimal_comma)
                for name, cell in record.items()
            }
            _require_known(row.pop(_VERSION))
            rows.append(_checked(row, parameters, with_estimates))
        except ValueError as error:
            raise ValueError(f"line {line}: {error}") from None
    environment = {name: rows[0][results[name]] for name in ("backend", "soc") if rows}
    return tuple(parameters), rows, environment, False


def _notes_among(names: list[str]) -> set[str]:
    """Return the columns without a heading, and those behind the last, unless that was moved."""
    headed = [name for name in names if not _UNNAMED.fullmatch(name)]
    last = headed.index(_VERSION)
    is_in_place = headed[last - 1] == "error" and "device_us" in headed[:last]
    return set(names) - set(headed[: last + 1] if is_in_place else headed)


def _split(text: str) -> tuple[str, list[str], list[tuple[int, dict[str, str]]]]:
    """Return the separator, the columns, and each line below the header with its number."""
    separator, header, lines = _find_header(text)
    lines = [(number, line) for number, line in lines if any(line) and line != header]
    columns = _name_columns(header, [line for _, line in lines])
    notes = _notes_among(list(columns.values()))
    least = max(place for place, name in columns.items() if name not in notes) + 1
    records = []
    for number, line in lines:
        if len(line) < least or any(line[len(header) :]):
            raise ValueError(f"line {number} does not have one cell under each heading")
        padded = line + [""] * len(header)
        records.append((number, {name: padded[place] for place, name in columns.items()}))
    return separator, list(columns.values()), records


def _find_header(text: str) -> tuple[str, list[str], list[tuple[int, list[str]]]]:
    """Return the separator, the header, and the numbered lines below it."""
    text += "\n\n"  # So the last line is empty, unless a quote has swallowed it.
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    for separator in _SEPARATORS:
        reader = csv.reader(
            io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True
        )
        lines = ((reader.line_num, [cell.strip() for cell in line]) for line in reader)
        if header := next((line for _, line in lines if _VERSION in line and len(line) > 1), None):
            start, below = reader.line_num, list(lines)
            if not below or below[-1][1]:
                number = below[-2][0] + 1 if len(below) > 1 else start + bool(below)
                raise ValueError(f"a quote in line {number} is never closed")
            return separator, header, below
    raise ValueError(f"no line has the column {_VERSION}; pass a file from Sweep.save()")


def _name_columns(header: list[str], lines: list[list[str]]) -> dict[int, str]:
    """Name the columns by place. Without a heading, an empty one or row numbers get no name."""
    columns: dict[int, str] = {}
    for place, cell in enumerate(header):
        if cell and not _UNNAMED.fullmatch(cell):
            columns[place] = name if isinstance(name := _read_note("", cell, False), str) else cell
            continue
        filled = [line[place] for line in lines if any(line[place : place + 1])]
        if filled and (columns or not all(map(str.isdecimal, filled))):
            columns[place] = cell or f"Unnamed: {place}"
    [(commonest, count)] = Counter(columns.values()).most_common(1)
    if count > 1:
        raise ValueError(f"it has {count} columns called {commonest}")
    return columns


def _has_decimal_comma(numbers: list[str], separator: str) -> bool:
    """Tell from the measured numbers. 1,234 alone could be either, so others must show which."""
    with_comma = [number for number in numbers if _COMMA_NUMBER.fullmatch(number)]
    with_point = [number for number in numbers if "." in number]
    if with_comma and with_point:
        raise ValueError(
            f"it has both {with_comma[0]} and {with_point[0]}; save numbers without thousands marks"
        )
    marked = with_comma or with_point
    is_unusual = separator == "," if with_comma else separator == ";"
    if marked and is_unusual and all(map(_THOUSANDS.fullmatch, marked)):
        raise ValueError(
            f"{marked[0]} may or may not have a thousands mark; save numbers without such marks, "
            "with commas between the cells and points in the numbers"
        )
    return bool(with_comma)


def _read_cell(name: str, cell: str, has_decimal_comma: bool) -> Any:
    if re.fullmatch(r"[-+]?\d[\d.,]*", narrow := cell.translate(_FROM_FULL_WIDTH)):
        cell = narrow
    if has_decimal_comma and _COMMA_NUMBER.fullmatch(cell):
        return float(cell.replace(",", "."))
    is_number = re.fullmatch(r"[-+]?\d[\d.,' \xa0\u202f]*", cell)
    try:
        value = cells.from_cell(cell)
    except ValueError:  # Someone's remark in brackets, which `save` would have put in str().
        value = cell
    if is_number and (isinstance(value, str) or (has_decimal_comma and "." in cell)):
        raise ValueError(f"{name} is {cell!r}; save numbers without thousands marks")
    return value


def _read_note(name: str, cell: str, has_decimal_comma: bool) -> Any:
    """Return a number, a truth value or what `save` has written as such, and any other as text."""
    try:
        value = _read_cell(name, cell, has_decimal_comma)
    except ValueError:
        return cell
    is_plain = isinstance(value, int | float) and not re.match(r"[(+]|0\d", cell)
    return value if is_plain or cells.to_cell(value) == cell else cell
