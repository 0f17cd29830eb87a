"""Changes to real workbooks, answered here and by LibreOffice: python benchmarks/workbooks.py FOLDER_OF_WORKBOOKS

Each case multiplies a typed-in number that a formula names. It asks for one of the formulas that LibreOffice then
moves, or for any formula if none moves. A silent difference fails the run.
In LibreOffice, RAND() and Data Tables are given their saved values: the first so that answers can be compared, and
the second because they leave their trial values in other cells. It needs `soffice`, from Debian's libreoffice-calc.
"""

import argparse
import math
import random
import re
import shutil
import subprocess
import sys
import tempfile
import warnings
from collections import Counter
from pathlib import Path
from xml.sax.saxutils import escape

from openpyxl import load_workbook
from openpyxl.formula import Tokenizer
from openpyxl.worksheet.formula import DataTableFormula

import hf_l2i
from hf_l2i.hybrid_qa.calculator.sheet_cells import display_factor, fact_at
from hf_l2i.hybrid_qa.document.addresses import Address, AddressIndex, parse_range

OUTCOMES = ("equal", "declined", "different, and says why", "silently different")

# Reads lines of "open FILE", "set CELL VALUE", "calculate", "watch CELL" and "multiply CELL FACTOR".
# The last writes the watched values.
MACRO = """
Sub Main(folder As String)
  Dim watched(100000) As Object, hidden(0) As New com.sun.star.beans.PropertyValue
  hidden(0).Name = "Hidden" : hidden(0).Value = True
  Open folder & "/steps.txt" For Input As #1
  Open folder & "/values.txt" For Output As #2
  ' Left unhandled, an error would wait for a click that never comes.
  On Error GoTo Finish
  Do While Not EOF(1)
    Line Input #1, entry
    parts = Split(entry, Chr(9))
    If parts(0) = "open" Then
      book = StarDesktop.loadComponentFromURL(ConvertToURL(folder & "/" & parts(1)), "_blank", 0, hidden())
      count = 0
    ElseIf parts(0) = "calculate" Then
      book.calculateAll()
    Else
      cell = book.Sheets.getByName(parts(1)).getCellByPosition(CLng(parts(3)) - 1, CLng(parts(2)) - 1)
      If parts(0) = "watch" Then
        watched(count) = cell : count = count + 1
      ElseIf parts(0) = "set" Then
        cell.Value = Val(parts(4))
      Else
        old = cell.Value
        cell.Value = old * Val(parts(4))
        For i = 0 To count - 1
          If watched(i).getError() = 0 And watched(i).FormulaResultType2 = 1 Then
            Print #2, Str(watched(i).Value)
          Else
            Print #2, "nan"
          End If
        Next
        cell.Value = old
      End If
    End If
  Loop
Finish:
  If Err <> 0 Then Print #2, "Stopped at " & entry & ": " & Error$
  Close
  StarDesktop.terminate()
End Sub
"""


def inputs_and_formulas(path):
    """Read by openpyxl, so that the package's own view of the formulas does not choose the cases."""
    with warnings.catch_warnings(action="ignore"):
        book = load_workbook(path, read_only=True)
        cells = {
            Address(sheet.title, cell.row, cell.column): cell
            for sheet in book.worksheets
            for row in sheet.iter_rows()
            for cell in row
            if cell.value
        }
    numbers = AddressIndex(address for address, cell in cells.items() if cell.data_type == "n")
    formulas = [address for address, cell in cells.items() if cell.data_type == "f"]
    texts = ((address, cells[address].value) for address in formulas if isinstance(cells[address].value, str))
    areas = {parse_range(token.value, address.sheet) for address, text in texts for token in Tokenizer(text).items}
    inputs = sorted({cell for area in areas if area for cell in numbers.within(area)})
    fixed = [address for address in formulas if cells[address].value == "=RAND()"]
    for address in (address for address in formulas if isinstance(cells[address].value, DataTableFormula)):
        fixed += AddressIndex(cells).within(parse_range(cells[address].value.ref, address.sheet))
    saved = load_workbook(path, read_only=True, data_only=True)
    fixed = {cell: saved[cell.sheet].cell(cell.row, cell.column).value for cell in fixed}
    return inputs, [cell for cell in formulas if cell not in fixed], fixed


def run_libreoffice(steps, paths):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        # It is given copies, since it leaves a lock file beside whatever it opens.
        for path in paths:
            shutil.copyfile(path, folder / path.name)
        office = ["soffice", f"-env:UserInstallation={folder.as_uri()}", "--headless"]
        subprocess.run([*office, "--terminate_after_init"], check=True)
        module = (
            '<script:module xmlns:script="http://openoffice.org/2000/script" script:name="Module1">{}</script:module>'
        )
        (folder / "user/basic/Standard/Module1.xba").write_text(module.format(escape(MACRO)))
        (folder / "steps.txt").write_text("".join("\t".join(map(str, step)) + "\n" for step in steps), "utf-8")
        subprocess.run([*office, f'macro:///Standard.Module1.Main("{folder}")'], check=True, timeout=1800)
        return iter(list(map(float, (folder / "values.txt").read_text().splitlines())))


def same(one, other, margin=1e-7):
    return math.isclose(one, other, rel_tol=1e-7, abs_tol=margin) or (math.isnan(one) and math.isnan(other))


def judge(source, program, output, expected):
    """The outcome and its reason. `expected` is NaN where LibreOffice gives an error or a text."""
    try:
        result = hf_l2i.calculate(source, program)
    except ValueError as error:
        return "declined", str(error)
    if result["answer"] is None:
        return ("equal", "an error in both") if math.isnan(expected) else ("declined", result["warnings"][-1])
    fact = fact_at(output, source.document)
    expected *= float(display_factor(fact, source.document))
    if isinstance(result["answer"], list):
        is_equal = same({"TRUE": 1, "FALSE": 0}.get(result["answer"][0], math.nan), expected)
    else:
        unrounded = next((change["new"] for change in result["changes"] if change["id"] == fact.id), float(fact.value))
        is_equal = same(unrounded, expected) and same(result["answer"], expected, margin=0.00501)
    if hf_l2i.calculate(source, result["program"])["answer"] != result["answer"]:
        return "silently different", f"{result['program']} gives another answer"
    if is_equal:
        return "equal", ""
    # The warning about typed-in figures says what a spreadsheet program would give, so that is checked too.
    stated = re.search(r"would be (-?[0-9.]*[0-9])", " ".join(result["warnings"]))
    if stated and not same(float(stated[1]), expected):
        return "silently different", f"{stated[1]} by the formulas here, {expected} there"
    if stated:
        return "different, and says why", "a typed-in figure followed"
    return "silently different", f"{result['answer']} here, {expected} there"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--cases", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    rng, paths = random.Random(arguments.seed), sorted(arguments.folder.resolve().glob("*.xlsx"))
    steps, plans = [], {}
    for index, path in enumerate(paths):
        inputs, formulas, fixed = inputs_and_formulas(path)
        changes = [
            (rng.choice(inputs), rng.choice([2, round(rng.uniform(0.5, 0.99), 2), round(rng.uniform(1.01, 1.5), 2)]))
            for _ in range(index, arguments.cases, len(paths))
        ]
        plans[path] = formulas, changes
        steps += [("open", path.name), *(("set", *cell, value) for cell, value in fixed.items()), ("calculate",)]
        steps += [*(("watch", *cell) for cell in formulas), ("multiply", *inputs[0], 1)]
        steps += [("multiply", *cell, factor) for cell, factor in changes]
    values, total = run_libreoffice(steps, paths), Counter()
    for path, (formulas, changes) in plans.items():
        source, counts, reasons = hf_l2i.read_document(path), Counter(), Counter()
        before = {cell: next(values) for cell in formulas}
        for cell, factor in changes:
            after = {cell: next(values) for cell in formulas}
            output = rng.choice([cell for cell in formulas if not same(after[cell], before[cell])] or formulas)
            outcome, reason = judge(source, program := f"{output} if {cell} *= {factor}", output, after[output])
            counts[outcome] += 1
            if outcome == "silently different":
                reason = f"{program}: {reason}"
            reasons[outcome, re.sub(r"the answer needs .* but that cell", "a cell", reason, flags=re.IGNORECASE)] += 1
        print(f"{path.name}: " + ", ".join(f"{counts[outcome]} {outcome}" for outcome in OUTCOMES), flush=True)
        for (outcome, reason), count in reasons.most_common():
            if reason:
                print(f"    {count} {outcome}: {reason}")
        total += counts
    print("All: " + ", ".join(f"{total[outcome]} {outcome}" for outcome in OUTCOMES))
    sys.exit(1 if total["silently different"] else 0)


if __name__ == "__main__":
    main()
