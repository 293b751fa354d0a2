"""Prints a workbook's sheets as JSON, once LibreOffice agrees with each saved value.

usage: read_workbook.py FILE
"""

import json
import math
import sys

import openpyxl
from libreoffice import calculated


def sheet(own, saved, theirs):
    formulas = [
        cell for row in own.iter_rows() for cell in row if cell.data_type == "f"
    ]
    for cell in formulas:
        ours, other = (each[cell.coordinate].value for each in (saved, theirs))
        assert math.isclose(ours, other, abs_tol=1e-6), (cell.value, ours, other)
    return {
        "rows": [list(row) for row in saved.iter_rows(values_only=True)],
        "formats": [cell.number_format for cell in own[own.max_row - 1]],
        "formulas": len(formulas),
        "levels": [
            own.row_dimensions[row + 1].outline_level for row in range(own.max_row)
        ],
        "repeated": own.print_title_rows,
        "orientation": own.page_setup.orientation,
    }


def main(path):
    own, saved = (
        openpyxl.load_workbook(path, data_only=only) for only in (False, True)
    )
    theirs = calculated(own)
    sheets = {
        name: sheet(own[name], saved[name], theirs[name]) for name in own.sheetnames
    }
    print(json.dumps(sheets, default=str))


if __name__ == "__main__":
    main(*sys.argv[1:])
