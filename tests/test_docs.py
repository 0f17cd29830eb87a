import re

import pytest
from samples import ROOT

SNIPPETS = [
    pytest.param(snippet, id=f"{page.parent.name}/{page.name}")
    for page in sorted([*ROOT.glob("docs/*.md"), *ROOT.glob("src/**/*.md")])
    for snippet in re.findall(r"```python\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)
]


@pytest.mark.parametrize("snippet", SNIPPETS)
def test_a_snippet_runs_and_its_assertions_hold(snippet, tmp_path, monkeypatch):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    monkeypatch.chdir(tmp_path)
    assert "assert " in snippet
    exec(snippet, {})
