import shutil

import pytest
import transformers
from transformers import AutoTokenizer

import hf_l2i
from hf_l2i.loading import load_model

QA, DETECTION = "hypothetical-qa", "counterfactual-detection"


@pytest.mark.parametrize("task", [QA, DETECTION])
def test_a_tokenizer_with_tokens_that_the_model_lacks_is_refused(task, tiny_folder, tiny_detector, tmp_path):
    folder = tiny_folder if task == QA else shutil.copytree(tiny_detector(), tmp_path / "detector")
    model, _ = load_model(task, folder)
    tokenizer = AutoTokenizer.from_pretrained(folder)
    tokenizer.add_tokens(["ebitdar"])
    tokenizer.save_pretrained(folder)
    for load in (load_model, transformers.pipeline):
        with pytest.raises(ValueError, match="tokenizer does not fit"):
            load(task, str(folder))
    model.resize_token_embeddings(len(tokenizer), pad_to_multiple_of=64)
    model.save_pretrained(folder)
    assert hf_l2i.pipeline(task, folder).model.get_input_embeddings().num_embeddings % 64 == 0


def test_another_models_smaller_tokenizer_is_refused(tiny_model, tiny_folder):
    tiny_model.resize_token_embeddings(5000, mean_resizing=False)
    tiny_model.save_pretrained(tiny_folder)
    with pytest.raises(ValueError, match="the encoder has 5,000"):
        hf_l2i.pipeline(QA, tiny_folder)
