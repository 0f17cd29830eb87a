import re
import tomllib

import pytest
from samples import ROOT

HATCH = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["tool"]["hatch"]


@pytest.mark.parametrize("name", ["dataset_scripts", "model_cards"])
def test_a_top_level_folder_is_real_and_is_packaged(name):
    assert (ROOT / name).is_dir() and not (ROOT / name).is_symlink()
    assert not any((ROOT / "src/hf_l2i" / name / path.name).is_file() for path in (ROOT / name).iterdir())
    assert HATCH["build"]["targets"]["wheel"]["force-include"][name] == f"hf_l2i/{name}"
    assert name in HATCH["build"]["targets"]["sdist"]["only-include"]


def test_the_reference_that_a_chat_model_reads_is_packaged_from_the_manual():
    packaged = HATCH["build"]["targets"]["wheel"]["force-include"]["docs/language-reference.md"]
    assert packaged == "hf_l2i/chat_parser/language-reference.md" and not (ROOT / "src" / packaged).exists()


def test_a_package_index_gets_a_readme_without_relative_links():
    text = (ROOT / "README.md").read_text(encoding="utf-8")
    for rule in HATCH["metadata"]["hooks"]["fancy-pypi-readme"]["substitutions"]:
        text = re.sub(rule["pattern"], rule["replacement"], text)
    assert re.findall(r"]\((?!https?:|#).*", text) == []
    assert "(`docs/training.md`)" in text
