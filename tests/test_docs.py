import re

import pytest
from samples import ROOT

import hf_l2i
from hf_l2i.hybrid_qa.answering.display import working

SNIPPETS = [
    pytest.param(snippet, id=f"{page.parent.name}/{page.name}")
    for page in sorted([*ROOT.glob("docs/*.md"), *ROOT.glob("model_cards/*.md"), *ROOT.glob("src/**/*.md")])
    for snippet in re.findall(r"```python\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)
]

# In a block marked "l2i FILE", each line is a program, an arrow, and the answer as it is shown.
PROGRAMS = [
    pytest.param(file, *map(str.strip, line.rsplit("->", 1)), id=line.rsplit("->", 1)[0].strip())
    for page in sorted([ROOT / "README.md", *ROOT.glob("docs/*.md")])
    for file, block in re.findall(r"```l2i (\S+)\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)
    for line in block.splitlines()
]


@pytest.mark.parametrize(("file", "program", "shown"), PROGRAMS)
def test_a_program_gives_the_answer_beside_it(file, program, shown):
    assert working(hf_l2i.calculate(hf_l2i.read_document(ROOT / file), program))[0] == ("Answer", shown)


@pytest.mark.parametrize("snippet", SNIPPETS)
def test_a_snippet_runs_and_its_assertions_hold(snippet, tmp_path, monkeypatch):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    monkeypatch.chdir(tmp_path)
    assert "assert " in snippet
    exec(snippet, {})


@pytest.mark.parametrize("page", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=lambda page: page.name)
def test_a_pages_links_lead_somewhere(page):
    for path, anchor in re.findall(r"]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.+)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]
