"""Writes examples/model.xlsx, the forecast of a made-up company. LibreOffice calculates the values that it saves."""

import subprocess
import tempfile
from pathlib import Path

from openpyxl import Workbook
from openpyxl.worksheet.datavalidation import DataValidation

YEARS = {"B": "FY2023A", "C": "FY2024A", "D": "FY2025A", "E": "FY2026E", "F": "FY2027E"}
# By row: the label, the three typed-in years, and the forecast. "{c}" is a formula's column, and "{p}" the one before.
ASSUMPTIONS = {
    7: ("Base growth", None, (0.10, 0.08)),
    8: ("Bull growth", None, (0.15, 0.12)),
    9: ("Bear growth", None, (0.02, 0.01)),
    11: ("Growth used", None, '=IF($B$3="Bull",{c}8,IF($B$3="Bear",{c}9,{c}7))'),
    15: ("Gross Margin %", (0.40, 0.41, 0.415), (0.42, 0.43)),
    16: ("SG&A % of sales", (0.22, 0.21, 0.205), (0.20, 0.19)),
    17: ("Tax rate", (0.25, 0.25, 0.25), (0.25, 0.25)),
}
INCOME = {
    5: ("Revenue", (8400, 9100, 10000), "={p}5*(1+Assumptions!{c}11)"),
    6: ("Cost of Sales", (5040, 5369, 5850), "={c}5*(1-Assumptions!{c}15)"),
    8: ("Gross Profit", (3360, 3731, 4150), "={c}5-{c}6"),
    12: ("SG&A", (1848, 1911, 2050), "={c}5*Assumptions!{c}16"),
    13: ("Depreciation", (260, 272, 288), (300, 315)),
    16: ("Operating Income", (1252, 1548, 1812), "={c}8-SUM({c}12:{c}13)"),
    20: ("Interest Expense", (148, 136, 128), (120, 110)),
    23: ("Pre-tax Income", (1104, 1412, 1684), "={c}16-{c}20"),
    26: ("Income Tax", (276, 353, 421), "=MAX({c}23,0)*Assumptions!{c}17"),
    28: ("Net Income", (828, 1059, 1263), "={c}23-{c}26"),
}


def fill(sheet, header_row, lines, number_format):
    sheet.column_dimensions["A"].width = 24
    for column, year in YEARS.items():
        sheet[f"{column}{header_row}"] = year
    for row, (label, history, forecast) in lines.items():
        if isinstance(forecast, str):
            forecast = forecast.format(c="E", p="D"), forecast.format(c="F", p="E")
        sheet[f"A{row}"] = label
        for column, value in zip(YEARS, (*(history or (None, None, None)), *forecast), strict=True):
            sheet[f"{column}{row}"] = value
            sheet[f"{column}{row}"].number_format = number_format


def main():
    book = Workbook()
    inputs, income = book.active, book.create_sheet("Income Statement")
    inputs.title, inputs["A1"], inputs["A3"], inputs["B3"] = "Assumptions", "Assumptions", "Scenario", "Base"
    inputs.add_data_validation(DataValidation("list", formula1='"Base,Bull,Bear"', sqref="B3"))
    income["A1"], income["A2"] = "Income Statement", "($ in thousands)"
    fill(inputs, 5, ASSUMPTIONS, "0.0%")
    fill(income, 4, INCOME, "#,##0")
    with tempfile.TemporaryDirectory() as folder:
        book.save(path := f"{folder}/model.xlsx")
        command = ["soffice", f"-env:UserInstallation={Path(folder).as_uri()}", "--headless", "--convert-to", "xlsx"]
        subprocess.run([*command, "--outdir", Path(__file__).parents[1] / "examples", path], check=True)


if __name__ == "__main__":
    main()
