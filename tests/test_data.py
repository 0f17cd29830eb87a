import functools
import http.server
import threading

import datasets
import pytest
from samples import FACTUAL, PARAGRAPHS, TABLE, write_reports

from hf_l2i.cli import main
from hf_l2i.data import build
from hf_l2i.dataset_scripts.tat_qa import TatQa
from hf_l2i.dataset_scripts.upstream import blob_id


def sizes(splits):
    return {name: len(rows) for name, rows in splits.items()}


@pytest.mark.parametrize(
    ("config", "expected"),
    [(None, {"validation": 1, "test": 1}), ("factual", {"validation": 5}), ("all", {"validation": 6, "test": 1})],
)
def test_builds_the_splits_that_are_there(data_dir, config, expected):
    assert (
        sizes(build("tat_hqa", data_dir, config)) == sizes(build("tat_hqa", data_dir / "tat_hqa", config)) == expected
    )


def test_a_hypothetical_row_has_its_real_type_and_its_factual_question(data_dir):
    row = build("tat_hqa", data_dir)["validation"][0]
    assert (row["table"], row["paragraphs"]) == (TABLE, PARAGRAPHS)
    assert (row["answer"], row["answer_type"], row["hypothetical"]) == (["300"], "arithmetic", True)
    assert (row["factual_uid"], row["factual_derivation"]) == ("change", "1,200-1,000")


def test_load_dataset_opens_the_folder_and_sees_changed_files(data_dir, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    load = functools.partial(datasets.load_dataset, cache_dir=tmp_path / "cache")
    for name in ("tat_qa", "tat_hqa"):
        assert main(["data", name, "--data-dir", str(data_dir)]) == 0
    assert sizes(load("tat_qa")) == {"train": 5, "validation": 2}
    assert sizes(load("tat_hqa")) == {"validation": 1, "test": 1}
    assert load("tat_hqa", "all")["validation"].features == build("tat_hqa", data_dir)["validation"].features
    write_reports(data_dir / "tat_qa/tatqa_dataset_train.json", FACTUAL[:3])
    assert main(["data", "tat_qa", "--data-dir", str(data_dir)]) == 0
    assert sizes(load("tat_qa")) == {"train": 3, "validation": 2}


def test_never_replaces_files_that_it_did_not_write(data_dir, tmp_path, capsys):
    command = ["data", "tat_qa", "--data-dir", str(data_dir), "--output"]
    assert main([*command, str(tmp_path / "out")]) == 0
    (tmp_path / "out/notes.txt").write_text("mine")
    for output in (data_dir / "tat_qa", tmp_path / "out"):
        before = sorted(output.iterdir())
        assert main([*command, str(output)]) == 2
        assert "did not write" in capsys.readouterr().err
        assert sorted(output.iterdir()) == before


def test_an_edited_readme_stays_but_for_its_list_of_files(data_dir, tmp_path, run):
    options, readme = ["--data-dir", data_dir, "--output", tmp_path / "out"], tmp_path / "out/README.md"
    assert run("data", "tat_hqa", *options)[0] == run("data", "tat_qa", *options)[0] == 0
    edited = readme.read_text().replace("license: cc-by-4.0", "license: other  # Mine.") + "\nMy café.\n"
    readme.write_bytes(content := edited.replace("\n", "\r\n").encode("cp1252"))
    assert run("data", "tat_qa", *options)[0] == 0
    assert readme.read_bytes() == content
    write_reports(data_dir / "tat_qa/tatqa_dataset_train.json", FACTUAL[:3])
    assert run("data", "tat_qa", *options)[0] == 0
    assert all(words in readme.read_text(encoding="utf-8") for words in ("license: other", "My café."))
    assert sizes(datasets.load_dataset(str(readme.parent), cache_dir=tmp_path / "cache"))["train"] == 3
    assert "another data set" in run("data", "tat_hqa", *options)[2]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "has none of the files"),
        ('[{"table":', "is not valid JSON"),
        ("{}", "list of reports"),
        ("[]", "no rows"),
        ('[{"questions": []}]', "lacks the field 'table'"),
        ('[{"table": {"table": ["ab"]}, "questions": []}]', "a row is a str"),
    ],
)
def test_a_missing_or_malformed_file_names_its_cause(tmp_path, capsys, content, message):
    if content:
        (tmp_path / "tatqa_dataset_dev.json").write_text(content)
    assert main(["data", "tat_qa", "--data-dir", str(tmp_path), "--output", str(tmp_path / "out")]) == 2
    assert message in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


@pytest.fixture
def upstream(data_dir, tmp_path, monkeypatch):
    """Serve the made-up files on loopback, in place of the real ones."""
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=data_dir)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        monkeypatch.setattr(TatQa, "UPSTREAM", f"http://127.0.0.1:{server.server_port}/")
        monkeypatch.setattr(datasets.config, "DOWNLOADED_DATASETS_PATH", tmp_path / "downloads")
        yield lambda path, checksum: monkeypatch.setattr(TatQa, "FILES", {"train": (path, checksum)})
        server.shutdown()


def test_a_download_is_checked(upstream, data_dir):
    path = "tat_qa/tatqa_dataset_train.json"
    upstream(path, "0" * 40)
    with pytest.raises(ValueError, match="wrong checksum"):
        build("tat_qa", None)
    upstream(path, blob_id(data_dir / path))
    assert sizes(build("tat_qa", None)) == {"train": 5}


def test_a_failed_download_names_its_address(upstream):
    upstream("gone.json", "0" * 40)
    with pytest.raises(ConnectionError, match=r"Could not download http://127\.0\.0\.1:\d+/gone\.json"):
        build("tat_qa", None)


def test_the_checksum_is_gits(tmp_path):
    (tmp_path / "hello").write_bytes(b"hello\n")
    assert blob_id(tmp_path / "hello") == "ce013625030ba8dba906f756967f9e9ca394464a"
