"""A little ordinary input, which shows the quantiser where an encoder's activations run large."""

from typing import Any

from hf_l2i.counterfactual.windows import encode, pad
from hf_l2i.hybrid_qa.document.documents import Document
from hf_l2i.hybrid_qa.inference import batcher_of
from hf_l2i.hybrid_qa.parsers.outline.grammar import OutlineGrammar
from hf_l2i.hybrid_qa.processing_l2i import L2IProcessor

from .quantising import Sample

_SENTENCES = (
    "If the council had repaired the bridge in 2019, the detour would never have been needed.",
    '"We could have sold twice as many," she said, "had the parts arrived before March."',
    "Shares fell 4.2% on Tuesday, after the bank cut its forecast for the second time this year.",
    "I wish the battery lasted longer!",
    "Should patients who feel well stop the treatment, or would that raise the risk of a relapse?",
    "Without the subsidy (about $30 million a year), the line might have closed; nobody knows for sure.",
    "The minister will resign if the vote goes against him, according to two people close to the talks.",
    "Even if they'd known, it wouldn't have mattered - the contract was already signed",
)
_TABLE = [
    ["", "Year ended June 30", ""],
    ["(in thousands)", "2024", "2023"],
    ["Revenue:", "", ""],
    ["Products", "$8,120", "$7,455"],
    ["Services and other", "2,310", "2,045"],
    ["Total revenue", "10,430", "9,500"],
    ["Cost of sales", "(6,200)", "(5,890)"],
    ["Gross margin", "40.6%", "38.0%"],
]
_TEXT = ["Services revenue grew 13% because of new maintenance contracts. We had 412 employees at June 30, 2024."]
_QUESTIONS = (
    "What would the change in total revenue from 2023 to 2024 be if products in 2024 were $9.1 million instead?",
    "Suppose cost of sales fell by 5% and services doubled. What is the gross margin in FY24?",
    "Why did services revenue grow?",
    "In which year would the number of employees be larger, had 30 more been hired?",
)


def sample_inputs(model: Any, preprocessor: Any) -> Sample:
    config = model.config
    if isinstance(preprocessor, L2IProcessor):
        # The user's own limits might not fit the sample.
        processor, document = L2IProcessor(preprocessor.tokenizer), Document(_TABLE, _TEXT)
        if config.has_outline:
            grammars = [OutlineGrammar(processor.outline(document, question), 0, False) for question in _QUESTIONS]
            batch = batcher_of(model, processor)(grammars)
        else:
            batch = processor.pad([processor.encode(document, question) for question in _QUESTIONS])
    else:
        windows = [group[0] for group in encode(preprocessor, _SENTENCES, config.max_tokens)]
        batch = pad(windows, preprocessor.pad_token_id or 0)
    return {name: tensor.numpy() for name, tensor in batch.items()}
