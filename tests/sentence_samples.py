"""Made-up sentences in SemEval's formats, and tiny random encoders of each family to read them."""

import csv
import string

import torch
import transformers
from tokenizers.pre_tokenizers import ByteLevel

from hf_l2i.dataset_scripts.semeval2020_task5 import in_validation
from hf_l2i.dataset_scripts.semeval_files import OFFSETS

FAMILIES = ("bert", "roberta", "distilbert", "xlnet")
HEDGED = "Had we hedged, the loss would have been smaller."

_THINGS = [f"{count} {thing}" for thing in ("kayaks", "tents", "maps", "oars") for count in range(2, 14)]


def spans_row(sentence, antecedent, consequent=""):
    offsets = [
        offset
        for text in (antecedent, consequent)
        for offset in ((sentence.index(text), sentence.index(text) + len(text) - 1) if text else (-1, -1))
    ]
    texts = {"sentence": sentence, "antecedent": antecedent, "consequent": consequent or "{}"}
    return texts | dict(zip(OFFSETS, offsets, strict=True))


SPANS = [
    spans_row(f"Had we sold {thing}, we would be rich.", f"Had we sold {thing}", "we would be rich")
    if index % 3
    else spans_row(f'"I wish I had {thing}," she said.', f"I wish I had {thing}")
    for index, thing in enumerate(_THINGS)
]
DETECTION = [{"gold_label": 1, "sentence": row["sentence"]} for row in SPANS[:36]]
DETECTION += [{"gold_label": 0, "sentence": f"If it rains, we sell {thing}."} for thing in _THINGS]
assert {row["gold_label"] for row in DETECTION if in_validation(row["sentence"])} == {0, 1}


def write_rows(path, rows, **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", newline="", **{"encoding": "utf-8"} | options) as file:
        writer = csv.DictWriter(file, ["sentenceID", *rows[0]])
        writer.writeheader()
        writer.writerows({"sentenceID": 100 + index} | row for index, row in enumerate(rows))
    return path


def save_encoder(family, folder):
    characters = string.ascii_letters + string.digits + string.punctuation
    if family == "roberta":
        tokens = ["<s>", "<pad>", "</s>", "<unk>", "<mask>", *sorted(ByteLevel.alphabet()), ")."]
        tokenizer = transformers.RobertaTokenizer(vocab={t: i for i, t in enumerate(tokens)}, merges=[(")", ".")])
    elif family == "xlnet":
        tokens = ["<unk>", "<s>", "</s>", "<cls>", "<sep>", "<pad>", "<mask>", "<eod>", "<eop>", "▁", *characters]
        tokenizer = transformers.XLNetTokenizer(vocab=[(token, -1.0) for token in [*tokens, "▁we", "▁would"]])
    else:
        tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *characters, *(f"##{c}" for c in characters)]
        kind = transformers.BertTokenizer if family == "bert" else transformers.DistilBertTokenizer
        tokenizer = kind(vocab={t: i for i, t in enumerate([*tokens, "we", "would", "had", "if", "sold", "wish"])})
    sizes = {
        "distilbert": {"dim": 32, "n_layers": 3, "n_heads": 2, "hidden_dim": 64},
        "xlnet": {"d_model": 32, "n_layer": 3, "n_head": 2, "d_inner": 64},
    }.get(family, {"hidden_size": 32, "num_hidden_layers": 3, "num_attention_heads": 2, "intermediate_size": 64})
    torch.manual_seed(0)
    config = transformers.AutoConfig.for_model(family, vocab_size=len(tokenizer), initializer_range=0.1, **sizes)
    transformers.AutoModel.from_config(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return str(folder)
