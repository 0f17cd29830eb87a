"""From a document and a question to the network's tensors."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NoReturn

import numpy as np
import torch
from transformers import PreTrainedTokenizerBase, ProcessorMixin

from ..portable.remote_code import copy_code
from .configuration_l2i import L2IConfig
from .document.documents import Document
from .document.facts import question_facts
from .document.reports import AnyDocument
from .language.glossary import Glossary
from .parsers.encoding.layout import Role, Segment, View, choose_view, segments
from .parsers.encoding.padding import rounded, stack
from .parsers.encoding.tokens import Encoding, Token
from .parsers.neural.feature_names import FACT_FEATURES, LINKS, TOKEN_FEATURES
from .parsers.neural.features import fact_features, fact_links, token_features
from .parsers.outline.encoding import OutlineEncoding, encode_outline

_LONGEST = {Role.QUESTION: 128, Role.NOTE: 16, Role.SENTENCE: 512}
_LONGEST_LABEL = 48
_SPECIAL = Segment(Role.SPECIAL, "", "")


class L2IProcessor(ProcessorMixin):
    """
    Args:
        tokenizer: The encoder's tokenizer.
        max_length: The most tokens in one input.
        max_text_length: How many of them may go to sentences.
        layout: "compact" leaves the cells' digits out. "flat" is the paper's, which the TAGOP reasoner needs.
            "outline" goes with the grammar of that name.
        lexicon: With the outline, the words of the training questions, the commonest first and separated by spaces.
            Typos are mended towards them, and a word outside them lowers the score.
    """

    tokenizer: PreTrainedTokenizerBase

    def __init__(
        self,
        tokenizer: PreTrainedTokenizerBase,
        max_length: int = 448,
        max_text_length: int = 160,
        layout: str = "compact",
        lexicon: str = "",
    ) -> None:
        if layout not in ("compact", "flat", "outline"):
            raise ValueError(f"The layout must be compact, flat or outline, not {layout!r}.")
        super().__init__(tokenizer)
        self.layout, self.lexicon = layout, lexicon
        self.max_length = max_length
        self.max_text_length = max_text_length

    def __call__(self, *args: Any, **kwargs: Any) -> NoReturn:
        """The inherited call would only tokenize, which gives inputs that the model cannot take."""
        raise TypeError("An L2IProcessor is not called: answer with the pipeline, or train with a QuestionDataset.")

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {"auto_map": {"AutoProcessor": f"{L2IConfig.entry.stem}.L2IProcessor"}}

    def save_pretrained(self, save_directory: Any, *args: Any, **kwargs: Any) -> Any:
        copy_code(L2IConfig.entry, save_directory)
        return super().save_pretrained(save_directory, *args, **kwargs)

    @classmethod
    def register_for_auto_class(cls, auto_class: Any = None) -> None:
        """Nothing to do, as the code is always saved."""

    def check_fits(self, config: L2IConfig) -> None:
        if config.reasoner == "tagop" and not self._is_flat:
            raise ValueError("The TAGOP reasoner tags the cells' own tokens, so its processor's layout must be flat.")
        if config.has_outline != (self.layout == "outline"):
            raise ValueError("The outline grammar and the processor's outline layout go only with each other.")
        if (positions := config.encoder_positions) < self.max_length:
            raise ValueError(f"The processor's max_length is past the encoder's limit of {positions} tokens.")

    def view(self, document: Document, question: str) -> View:
        """Choose the rows and sentences that bear on a question and fit the encoder."""
        length = len(_tokenized(self.tokenizer, question))
        if length > _LONGEST[Role.QUESTION]:
            raise ValueError(f"The question has {length} tokens, past the limit of {_LONGEST[Role.QUESTION]}.")
        budget = self.max_length - length - 4
        view = choose_view(
            document, question, lambda part: len(self._pieces(part)), budget, self.max_text_length, self._is_flat
        )
        if document.table.rows and not view.rows:
            raise ValueError(f"The table is too wide: one row and its headers exceed the limit of {budget} tokens.")
        return view

    def encode(self, document: Document, question: str, view: View | None = None) -> Encoding:
        view = view or self.view(document, question)
        parts = segments(document, view, self._is_flat)
        separator = Token(self.tokenizer.sep_token_id, _SPECIAL, 0, 0)
        tokens = [
            Token(self.tokenizer.cls_token_id, _SPECIAL, 0, 0),
            *self._tokens(Segment(Role.QUESTION, "q", question)),
            separator,
            *(token for part in parts if part.role != Role.SENTENCE for token in self._tokens(part)),
            separator,
            *(token for part in parts if part.role == Role.SENTENCE for token in self._tokens(part)),
        ]
        facts = [
            *(fact for index in sorted(row.index for row in view.rows) for fact in document.cells_in_row(index)),
            *(fact for part in sorted(view.sentences, key=lambda s: (s.paragraph, s.start)) for fact in part.facts),
            *question_facts(question),
        ]
        return Encoding(document, question, view, tuple(tokens), tuple(facts))

    def outline(self, document: AnyDocument, question: str, glossary: Glossary | None = None) -> OutlineEncoding:
        """What `encode` does, for the outline layout, which also takes a whole report."""
        return encode_outline(self.tokenizer, document, question, self.max_text_length, glossary)

    def pad(self, encodings: Sequence[Encoding], multiple: int = 1) -> dict[str, torch.Tensor]:
        """The inputs of `L2IForHybridQA.encode`."""
        batch = self._pad_ids(encodings, multiple)
        tokens = batch["input_ids"].shape[1]
        facts = rounded(max(len(encoding.facts) for encoding in encodings), multiple)
        return batch | {
            "token_features": stack(list(map(token_features, encodings)), [tokens, len(TOKEN_FEATURES)]),
            "fact_features": stack(list(map(fact_features, encodings)), [facts, len(FACT_FEATURES)]),
            "fact_links": stack(list(map(fact_links, encodings)), [facts, LINKS, tokens]),
        }

    def pad_roles(self, encodings: Sequence[Encoding], multiple: int = 1) -> dict[str, torch.Tensor]:
        """The inputs of `L2IForHybridQA.tag`."""
        batch = self._pad_ids(encodings, multiple)
        roles = [np.array([token.segment.role for token in encoding.tokens], np.int64) for encoding in encodings]
        return batch | {"roles": stack(roles, batch["input_ids"].shape[1:])}

    @property
    def _is_flat(self) -> bool:
        return self.layout == "flat"

    def _pad_ids(self, encodings: Sequence[Encoding], multiple: int) -> dict[str, torch.Tensor]:
        ids = [np.array([token.id for token in encoding.tokens], np.int64) for encoding in encodings]
        longest = max(map(len, ids))
        tokens = min(rounded(longest, multiple), max(longest, self.max_length))
        return {
            "input_ids": stack(ids, [tokens], self.tokenizer.pad_token_id),
            "attention_mask": stack([np.ones_like(row) for row in ids], [tokens]),
        }

    def _tokens(self, segment: Segment) -> list[Token]:
        offset = segment.offset
        return [Token(piece, segment, offset + start, offset + end) for piece, start, end in self._pieces(segment)]

    def _pieces(self, segment: Segment) -> list[tuple[int, int, int]]:
        return _tokenized(self.tokenizer, segment.text)[: _LONGEST.get(segment.role, _LONGEST_LABEL)]


@lru_cache(maxsize=50_000)
def _tokenized(tokenizer: PreTrainedTokenizerBase, text: str) -> list[tuple[int, int, int]]:
    """Each token's id and offsets. A cell that reads "[SEP]" is text like any other."""
    found = tokenizer(
        text, add_special_tokens=False, return_offsets_mapping=True, split_special_tokens=True, verbose=False
    )
    return [(piece, start, end) for piece, (start, end) in zip(found.input_ids, found.offset_mapping, strict=True)]
