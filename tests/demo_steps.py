"""What an analyst does on the demo's tab for tables. Each step starts where the last one ended."""

import re
from pathlib import Path

import openpyxl
from playwright.sync_api import expect

WAIT = 120_000
WORKBOOK = Path(__file__).parents[1] / "examples/model.xlsx"
LABEL = "<img src=x onerror=alert(1)> ${1+1} {{oars}}"
FILING = """<html><body>
<h2>Fleet &lt;img src=x&gt;</h2><table><tr><td></td><td>2024</td><td>2023</td></tr>
<tr><td>Boats</td><td>31</td><td>27</td></tr><tr><td>Trailers</td><td>14</td><td>12</td></tr></table>
<h2>Costs</h2><table><tr><td></td><td>2024</td><td>2023</td></tr>
<tr><td>Fuel</td><td>$1,250.50</td><td>$1,100.25</td></tr><tr><td>Rebates</td><td>(200.00)</td><td>(130.00)</td></tr>
<tr><td>Total</td><td>$1,050.50</td><td>$970.25</td></tr></table></body></html>"""


def box(page, label):
    return page.get_by_role("textbox", name=re.compile(f"^{label}"))


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def shows(page, content, inside=""):
    expect(page.locator(f"#answer {inside}").first).to_contain_text(content, timeout=WAIT)


def answers(page, answer):
    expect(page.locator("#answer dd").first).to_have_text(answer, timeout=WAIT)


def run(page, program):
    box(page, "Read as").fill(program)
    press(page, "Run")


def upload(page, path):
    if (clear := page.locator("#upload").get_by_label("Clear")).count():
        clear.click()
        shows(page, "Upload a file first")
    page.locator("#upload input[type=file]").set_input_files(path)


def pick(page, table):
    page.get_by_label("Table", exact=True).click()
    page.get_by_role("option", name=table).click()


def downloaded(page, folder):
    with page.expect_download() as download:
        press(page, "Download the workbook")
    download.value.save_as(folder / "saved.xlsx")
    return {row[0]: row[3:] for row in openpyxl.load_workbook(folder / "saved.xlsx", data_only=True).active.values}


def ask_and_correct(page, folder):
    expect(page.locator("#answer td.assumed")).to_have_text("11,300 12,060", timeout=WAIT)
    assert "if [Salaries, 2024] = " in box(page, "Read as").input_value()
    run(page, "[Operating profit, 2024] if [Salaries, 2024] += 100")
    answers(page, "8,670 thousand")
    assert downloaded(page, folder)["Salaries, 2024"] == (11300, 11400, 100)
    run(page, "[<b>Rent</b>, 2024]")
    shows(page, "<b>Rent</b>", ".warning")
    expect(page.get_by_text("Download the workbook")).to_be_disabled()


def compare_scenarios(page, folder):
    page.get_by_role("tab", name="Scenarios").click()
    box(page, "Cases, one a line").fill("<i>Cut</i>: [Marketing, 2024] -= 480\nRaise: salaries in 2024 rise by 10%")
    press(page, "Compare")
    shows(page, "<i>Cut</i>", "table")
    shows(page, "9,250", "table")
    shows(page, "7,640", "table")
    assert downloaded(page, folder)["Marketing, 2024"][:2] == (2480, 2000)
    for kind, figure in (("Sweep", "10,610"), ("Rank the inputs", "3,680")):
        page.get_by_role("radio", name=kind).check()
        press(page, "Compare")
        shows(page, figure, "table")
        expect(page.locator("#answer svg").first).to_be_visible()
    page.get_by_role("tab", name="Question").click()


def upload_files(page, folder):
    page.get_by_role("radio", name="Upload a file").check()
    shows(page, "Upload a file first")
    expect(box(page, "Pasted table")).to_be_hidden()
    expect(box(page, "Read as")).to_be_empty()

    (folder / "own.csv").write_text(f";2024;2023\n{LABEL};70;50\n")
    upload(page, folder / "own.csv")
    shows(page, "From own.csv")
    box(page, "Question").fill("What was the change in oars from 2023 to 2024?")
    press(page, "Ask")
    answers(page, "20")
    shows(page, LABEL, "table")

    (folder / "scan.png").write_bytes(b"\x89PNG\r\n\x1a\n\x00\x00")
    upload(page, folder / "scan.png")
    shows(page, "scan.png is a picture")


def pick_from_a_filing(page, folder):
    (folder / "report.htm").write_text(FILING)
    upload(page, folder / "report.htm")
    shows(page, "From report.htm, all 2 tables")
    run(page, "[Boats, 2024] + [Trailers, 2024]")
    answers(page, "45")
    pick(page, "1: Fleet <img src=x>")
    shows(page, "table 1: Fleet <img src=x>")
    pick(page, "2: Costs")
    shows(page, "table 2: Costs")
    run(page, "[Total, 2024] if [Rebates, 2024] *= 1.25")
    expect(page.locator("#answer ins")).to_have_text(["(250.00)", "$1,000.50"], timeout=WAIT)


def pick_from_a_workbook(page, folder):
    upload(page, WORKBOOK)
    shows(page, "From model.xlsx, all 2 tables")
    pick(page, "1: Assumptions")
    shows(page, "table 1: Assumptions")
    run(page, "[Tax rate, FY2026E]")
    answers(page, "25%")


def paste_beside_a_file_and_its_sheet(page, folder):
    page.get_by_role("radio", name="Paste a table").check()
    shows(page, "From the pasted table")
    box(page, "Pasted table").fill(";2024;2023\nOars;1,250;1,100")
    run(page, "[Oars, 2024]")
    answers(page, "1,250")
    shows(page, 'set "Decimal mark", under "More", to comma.', ".warning")
    page.get_by_role("button", name="More").click()
    page.get_by_role("radio", name="comma").check()
    expect(page.locator("#answer dd")).to_have_count(0, timeout=WAIT)
    press(page, "Run")
    answers(page, "1.25")
    box(page, "Pasted table").fill(";2024;2023\nOars;1,5;1.25")
    page.get_by_role("radio", name="automatic").check()
    shows(page, 'say which with "Decimal mark", under "More".', ".warning")


ALL = (
    ask_and_correct,
    compare_scenarios,
    upload_files,
    pick_from_a_filing,
    pick_from_a_workbook,
    paste_beside_a_file_and_its_sheet,
)
