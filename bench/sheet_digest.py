#!/usr/bin/env python3
"""Print the SHA-256 of the values in a workbook's first sheet, which has no shared strings.

usage: sheet_digest.py FILE
"""

import hashlib
import re
import sys
import zipfile

VALUE = re.compile(rb"<v>([^<]*)|<t>([^<]*)")

if __name__ == "__main__":
    digest = hashlib.sha256()
    with zipfile.ZipFile(sys.argv[1]) as book:
        for value in VALUE.finditer(book.read("xl/worksheets/sheet1.xml")):
            digest.update((value[2] or repr(float(value[1])).encode()) + b",")
    print(digest.hexdigest())
