#!/usr/bin/env python3
"""Write a PDF's text with pdfplumber. To find its tables as well would take longer.

usage: pdfplumber_text.py IN OUT
"""

import sys

import pdfplumber

with pdfplumber.open(sys.argv[1]) as pdf, open(sys.argv[2], "w") as out:
    for page in pdf.pages:
        out.write(page.extract_text() + "\n")
        page.close()
