"""The demo, served by its command and used in a real browser."""

import re
import shutil
import subprocess
import sys
from pathlib import Path
from unittest.mock import Mock

import demo_steps
import pytest
from gradio_client import Client, handle_file
from playwright.sync_api import expect, sync_playwright
from samples import assert_refused

from hf_l2i.cli import demo_documents

WAIT = demo_steps.WAIT


def in_browser(address, folder):
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        elsewhere = []
        page.route(lambda url: not url.startswith(address), lambda r: (elsewhere.append(r.request.url), r.abort()))
        page.goto(address)
        page.set_default_timeout(WAIT)
        for steps in demo_steps.ALL:
            steps(page, folder)

        page.get_by_role("tab", name="Find counterfactuals").click()
        expect(page.locator("#found .antecedent").first).to_contain_text("Had the spring shipment", timeout=WAIT)
        page.get_by_role("tabpanel").locator("input[type=file]").last.set_input_files(folder / "filing.htm")
        expect(page.get_by_text("filing", exact=True)).to_be_visible(timeout=WAIT)
        page.get_by_role("button", name="Find", exact=True).click()
        expect(page.locator("#found h2")).to_have_text("Fuel", timeout=WAIT)
        assert not elsewhere


@pytest.fixture
def address():
    with subprocess.Popen([sys.executable, "-m", "hf_l2i", "demo"], stdout=subprocess.PIPE, text=True) as server:
        try:
            yield re.search(r"http://127\.0\.0\.1:\d+/", server.stdout.readline())[0]
        finally:
            server.terminate()


def test_the_demo_answers_and_highlights(address, tmp_path):
    """One test, since the server is slow to start. Without Chromium, only its routes are checked."""
    client = Client(address, verbose=False, analytics_enabled=False)
    fields = None, "", "", "automatic"
    assert "<dd>70</dd>" in client.predict("What were oars in 2024?", ",2024\nOars,70", *fields, api_name="/ask")
    assert "The table is empty" in client.predict("What were oars?", "", *fields, api_name="/ask")
    book = handle_file(demo_steps.WORKBOOK), "", "Assumptions", "automatic"
    assert "<dd>25%</dd>" in client.predict("What was the tax rate in FY2024A?", "", *book, api_name="/ask")
    assert "&lt;b&gt;" in client.predict("<b>Hello</b>.", api_name="/find")
    assert "<p>One.</p>\n<p>Two.</p>" in client.predict("One.\n\nTwo.", api_name="/find")
    (tmp_path / "filing.htm").write_text("<h1>Fuel</h1><p>Had we hedged, the loss would have been smaller.</p>")
    (tmp_path / "scan.txt").write_bytes(b"%PDF-1.7")
    filing, scan = (handle_file(tmp_path / name) for name in ("filing.htm", "scan.txt"))
    assert ">Had we hedged</span>" in client.predict("", filing, api_name="/find_in_file")
    assert ">scan.txt is a PDF" in client.predict("", scan, api_name="/find_in_file")
    if shutil.which("chromium"):
        in_browser(address, tmp_path)


def test_an_upload_is_read_once(monkeypatch):
    parse = Mock(wraps=demo_documents.parse_document)
    monkeypatch.setattr(demo_documents, "parse_document", parse)
    fields = demo_documents.UPLOAD, "", str(demo_steps.WORKBOOK)
    for table in (0, 2, 0, 2):
        demo_documents.Choice(*fields, table, "", "automatic").read()
    assert [call.kwargs.get("sheet") for call in parse.call_args_list] == [None, "Income Statement"]


def test_the_demo_names_its_extra(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "gradio", None)
    assert_refused(run("demo"), "hf-l2i[demo]")


def test_the_demo_takes_one_model_of_each_kind(run):
    folder = Path(__file__).parent / "frozen/v1/hypothetical-qa"
    assert_refused(run("demo", "--model", folder, "--model", folder), "at most once")
