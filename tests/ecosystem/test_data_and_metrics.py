import datasets
import pytest
from fresh_process import script
from huggingface_hub import RepoCard
from samples import FACTUAL, ROOT, write_reports

from hf_l2i.metrics import metric_path

NAMES = ("tat_hqa", "tat_qa", "semeval2020_task5")
METRICS = ("tat_qa", "tat_hqa", "semeval_detection", "semeval_spans")


def test_each_data_set_loads_by_its_bare_name(data_dir, tmp_path):
    write_reports(tmp_path / "later/tatqa_dataset_train.json", FACTUAL[:3])
    steps = f"""
        from datasets import load_dataset
        from hf_l2i.cli import main
        for name, split, size in zip({NAMES}, ("validation", "train", "test"), (1, 5, 3)):
            assert main(["data", name, "--data-dir", {str(data_dir)!r}]) == 0
            assert len(load_dataset(name)[split]) == size
        assert "antecedent" in load_dataset("semeval2020_task5", "spans")["train"].features
        assert main(["data", "tat_qa", "--data-dir", "later"]) == 0
        assert load_dataset("tat_qa").num_rows == {{"train": 3}}
    """
    script(tmp_path, steps)


@pytest.mark.skipif(not datasets.__version__.startswith("3."), reason="only datasets 3 runs scripts")
def test_the_scripts_load_directly(data_dir, tmp_path):
    later = write_reports(tmp_path / "later.json", FACTUAL[:3])
    (data_dir / "dev.json").write_text('[{"id": "a", "table": [["fees", "-3 ( 3 )"]], "qa": {"question": "fees?"}}]')
    steps = f"""
        import shutil, sys
        sys.modules["hf_l2i"] = None
        from datasets import load_dataset

        def load(name, *config):
            path = f"{ROOT}/dataset_scripts/{{name}}.py"
            return load_dataset(path, *config, data_dir={str(data_dir)!r}, trust_remote_code=True)

        assert load("tat_hqa", "all").num_rows == {{"validation": 6, "test": 1}}
        assert load("semeval2020_task5", "spans")["test"][1]["consequent"] == "we would be rich"
        assert load("finqa")["validation"][0]["table"] == [["fees", "-3"]]
        assert load("tat_qa").num_rows == {{"train": 5, "validation": 2}}
        shutil.copy({str(later)!r}, "{data_dir}/tat_qa/tatqa_dataset_train.json")
        assert load("tat_qa").num_rows == {{"train": 3, "validation": 2}}
    """
    script(tmp_path, steps)


def test_each_metric_loads_offline_without_the_package(tmp_path):
    paths = {name: metric_path(name) for name in METRICS}
    steps = f"""
        import sys
        sys.modules["hf_l2i"] = None
        import evaluate
        metrics = {{name: evaluate.load(path) for name, path in {paths}.items()}}
        answer = {{"answer": ["4"], "scale": "", "answer_type": "arithmetic", "answer_from": "table"}}
        offsets = dict(antecedent_startid=0, antecedent_endid=8, consequent_startid=-1, consequent_endid=-1)
        for name, row in zip(metrics, (answer, answer, 1, offsets | {{"sentence": "I wish so."}})):
            assert metrics[name].compute(predictions=[row], references=[row])["f1"] == 100
    """
    script(tmp_path, steps)


@pytest.mark.parametrize("name", METRICS)
def test_each_metric_has_a_card(name):
    card = RepoCard.load(f"{metric_path(name)}/README.md")
    assert "metric" in card.data.tags
    assert f"`{name}`" in card.text
