"""Has LibreOffice work out a workbook's formulas."""

import subprocess
import tempfile
from pathlib import Path

import openpyxl


def calculated(workbook):
    """The workbook's values. Those that were saved with its formulas are dropped first."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        workbook.save(folder / "book.xlsx")
        profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
        command = ["soffice", profile, "--headless", "--convert-to", "xlsx"]
        command += ["--outdir", folder / "out", folder / "book.xlsx"]
        subprocess.run(command, check=True, capture_output=True)
        return openpyxl.load_workbook(folder / "out" / "book.xlsx", data_only=True)
