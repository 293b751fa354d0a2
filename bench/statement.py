#!/usr/bin/env python3
"""Write the `pdf` benchmark file: a bank statement in Helvetica, with invented data.

usage: statement.py OUT PAGES
"""

import random
import sys
import zlib
from datetime import date, timedelta

ROWS_PER_PAGE = 50
KINDS = ["Card payment", "Transfer", "Direct debit", "Standing order"]
PAYEES = ["Alder Tools", "Brine Bay Marine", "Dunmere Dairy", "Farrow Glass Ltd"]
# In thousandths of the font's size. The others that are set flush right have 556.
WIDTHS = {",": 278, ".": 278, "-": 333, "i": 222, "l": 222, "t": 278, "r": 333}


def left(x: float, y: float, text: str, font: str = "Plain") -> str:
    return f"BT /{font} 9 Tf {x:.2f} {y} Td ({text}) Tj ET\n"


def right(x: float, y: float, text: str, font: str = "Plain") -> str:
    width = sum(WIDTHS.get(letter, 556) for letter in text) * 0.009
    return left(x - width, y, text, font)


def contents(pages: int) -> list[bytes]:
    chance, cents, drawn = random.Random(1), 500_000_000, []
    for page in range(pages):
        text = left(40, 800, "Statement of account", "Bold")
        text += left(480, 800, f"Page {page + 1}")
        for x, name in [(40, "Date"), (105, "Reference"), (175, "Details")]:
            text += left(x, 770, name, "Bold")
        for x, name in [(400, "Debit"), (470, "Credit"), (550, "Balance")]:
            text += right(x, 770, name, "Bold")
        text += "40 765 m 555 765 l S\n"
        for row in range(ROWS_PER_PAGE):
            y, amount = 750 - row * 14, chance.randint(-900_000, 900_000)
            cents += amount
            text += left(40, y, str(date(2020, 1, 1) + timedelta(page)))
            text += left(105, y, f"R{page * ROWS_PER_PAGE + row:07}")
            text += left(175, y, f"{chance.choice(KINDS)} {chance.choice(PAYEES)}")
            text += right(400 if amount < 0 else 470, y, f"{abs(amount) / 100:,.2f}")
            text += right(550, y, f"{cents / 100:,.2f}")
        drawn.append(zlib.compress(text.encode()))
    return drawn


def pdf(drawn: list[bytes]) -> bytes:
    font = "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica{} >>"
    fonts = f"/Font << /Plain {font.format('')} /Bold {font.format('-Bold')} >>"
    kids = " ".join(f"{3 + page * 2} 0 R" for page in range(len(drawn)))
    tree = f"/Kids [{kids}] /Count {len(drawn)} /MediaBox [0 0 595 842]"
    objects = [
        b"<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages {tree} /Resources << {fonts} >> >>".encode(),
    ]
    for content in drawn:
        own = len(objects) + 2
        objects.append(b"<< /Type /Page /Parent 2 0 R /Contents %d 0 R >>" % own)
        keys = b"<< /Filter /FlateDecode /Length %d >>" % len(content)
        objects.append(keys + b"\nstream\n" + content + b"\nendstream")
    file, places = bytearray(b"%PDF-1.4\n"), bytearray(b"0000000000 65535 f \n")
    for number, body in enumerate(objects, 1):
        places += b"%010d 00000 n \n" % len(file)
        file += b"%d 0 obj\n%b\nendobj\n" % (number, body)
    size, start = len(objects) + 1, len(file)
    file += b"xref\n0 %d\n%b" % (size, bytes(places))
    file += b"trailer << /Size %d /Root 1 0 R >>\n" % size
    return bytes(file + b"startxref\n%d\n%%%%EOF\n" % start)


if __name__ == "__main__":
    with open(sys.argv[1], "wb") as out:
        out.write(pdf(contents(int(sys.argv[2]))))
