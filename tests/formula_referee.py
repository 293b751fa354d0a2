"""Works out each formula of cases/formulas.txt in Fanfold and in LibreOffice, and compares.

usage: formula_referee.py FANFOLD

Where LibreOffice has an error, Fanfold must reject the row. A row with a blank date is
left out where that date is used, since Excel would count from 1900.
"""

import csv
import json
import math
import re
import subprocess
import sys
import tempfile
from datetime import date, datetime
from pathlib import Path

import openpyxl
from libreoffice import calculated

HERE = Path(__file__).parent
TYPES = {"a": "decimal", "b": "decimal", "n": "integer", "t": "text", "u": "text"}
TYPES |= {"d": "date", "e": "date", "at": "datetime", "ok": "boolean"}
ROWS = """\
9535.31,,1,ACME Company,"1,234.50",2024-01-31,2025-03-30,2024-01-31T13:05:09,true
-2.675,0,2,o'neil & co.,12,2024-02-29,2028-02-28,2024-03-01T00:00:00,false
0.125,8.00,3,Öko Foods,abc,2025-12-31,2025-12-31,2026-01-01T23:59:30,true
1234567.50,-0.50,7,two  words,(45),2026-01-04,2025-12-20,2026-01-04T06:30:00,
,12.30,0,,-7.5,2025-06-15,2025-07-14,2025-06-15T12:00:00,false
-0.45,-3,-2,x,,2023-01-01,2026-01-10,2023-01-02T00:45:00,true
,,,,,,,,
"""
READERS = {"decimal": float, "integer": int, "text": str, "boolean": "true".__eq__}
READERS |= {"date": date.fromisoformat, "datetime": datetime.fromisoformat}
NEWER = r"\b(IFS|SWITCH|CONCAT|TEXTJOIN|DAYS|ISOWEEKNUM)\("


def in_libreoffice(formulas, rows):
    book = openpyxl.Workbook()
    for number, row in enumerate(rows, 1):
        cells = {name: f"{letter}{number}" for letter, name in zip("ABCDEFGHI", TYPES)}
        values = [
            READERS[of](text) if text else None for of, text in zip(TYPES.values(), row)
        ]
        for formula in formulas:
            placed = re.sub(
                r"\[(\w+)\]", lambda name, cells=cells: cells[name[1]], formula
            )
            values.append(re.sub(NEWER, r"_xlfn.\1(", placed))
        book.active.append(values)
    found = calculated(book).active.iter_rows(min_col=len(TYPES) + 1, values_only=True)
    return list(zip(*found))


def in_fanfold(fanfold, formula, folder):
    """The value for each row, by its number; none for one that is rejected."""
    fields = [{"name": name, "type": of} for name, of in TYPES.items()]
    mapping = {
        "version": 1,
        "input": {"delimiter": ","},
        "records": [{"name": "row", "fields": [{"name": "id"}, *fields]}],
        "steps": [{"compute": {"name": "x", "value": formula}}],
    }
    (folder / "mapping.json").write_text(json.dumps(mapping))
    command = [fanfold, "convert", folder / "rows.csv", "-m", folder / "mapping.json"]
    command += ["--to", "json", "--on-reject", "continue"]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
    assert done.returncode == 0, f"{formula}: {done.stderr}"
    return {int(row["id"]): row["x"] for row in json.loads(done.stdout)}


def agree(ours, theirs):
    if isinstance(theirs, datetime):
        theirs = (theirs - datetime(1899, 12, 30)).days
    if isinstance(theirs, str) or theirs is None:
        return (ours or "") == (theirs or "")
    if isinstance(ours, str) and re.fullmatch(r"\d{4}-\d\d-\d\d", ours):
        ours = (date.fromisoformat(ours) - date(1899, 12, 30)).days
    is_number = isinstance(ours, (int, float))
    return is_number and math.isclose(ours, theirs, rel_tol=1e-12, abs_tol=1e-9)


def main(fanfold):
    lines = (HERE / "cases/formulas.txt").read_text(encoding="utf-8").splitlines()
    formulas = [line for line in lines if not line.startswith("#")]
    listed = (
        HERE.parent / "crates/mapping/src/expression/excel_functions.rs"
    ).read_text()
    for name in re.findall(r'function\(\s*"(\w+)"', listed):
        assert re.search(rf"\b{name}\(", "\n".join(formulas)), f"no formula has {name}"
    rows, faults, count = list(csv.reader(ROWS.splitlines())), [], 0
    with tempfile.TemporaryDirectory() as name:
        numbered = [
            f"{number},{line}\n" for number, line in enumerate(ROWS.splitlines())
        ]
        (Path(name) / "rows.csv").write_text("".join(numbered), encoding="utf-8")
        for formula, theirs in zip(formulas, in_libreoffice(formulas, rows)):
            ours = in_fanfold(fanfold, formula, Path(name))
            uses_date = re.search(r"\[(d|e|at)\](?![=<])", formula)
            for number, other in enumerate(theirs[:-1] if uses_date else theirs):
                is_error = isinstance(other, str) and other.startswith("#")
                count += 1
                if (number not in ours) if not is_error else (number in ours):
                    faults.append(
                        f"{formula}, row {number}: {ours.get(number, 'rejected')!r}, not {other!r}"
                    )
                elif not is_error and not agree(ours[number], other):
                    faults.append(
                        f"{formula}, row {number}: {ours[number]!r}, not {other!r}"
                    )
    if faults:
        sys.exit("\n".join(faults))
    print(f"{len(formulas)} formulas, with {count} values, agree with LibreOffice")


if __name__ == "__main__":
    main(*sys.argv[1:])
