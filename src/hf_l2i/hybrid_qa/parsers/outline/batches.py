"""Encoded questions as the network's tensors. Each label and sentence goes through the encoder once."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache

import numpy as np
import torch
from transformers import PreTrainedTokenizerBase

from ....portable.batching import by_length
from ...document.words import content_words
from ..encoding.padding import stack
from .encoding import LONGEST_SENTENCE
from .grammar import OutlineGrammar
from .items import Kind
from .pieces import pieces_of

# From token ids and their mask to a vector for each text and for each token.
ReadTexts = Callable[[torch.Tensor, torch.Tensor], tuple[torch.Tensor, torch.Tensor]]
_Keys = list[tuple[tuple[int, ...], tuple[int, ...]]]

_LONGEST_LABEL = 24
_TEXTS_A_BATCH, _TOKENS_A_TEXT = 64, 12


class Batcher:
    """
    Args:
        capacity: How many vectors are remembered. Past that, all are forgotten.
    """

    def __init__(self, tokenizer: PreTrainedTokenizerBase, read: ReadTexts, size: int, capacity: int = 100_000) -> None:
        self._tokenizer, self._read, self._size, self.capacity = tokenizer, read, size, capacity
        self._vectors: dict[tuple[int, ...], np.ndarray] = {}
        self._states: dict[tuple[int, ...], np.ndarray] = {}
        self._held = 0

    def __call__(self, grammars: Sequence[OutlineGrammar]) -> dict[str, torch.Tensor]:
        """The inputs of `L2IForHybridQA.link`."""
        keys = list(map(self._keys, grammars))
        self._read_new(grammars, keys)
        encodings = [grammar.encoding for grammar in grammars]
        tokens, items = max(len(own.tokens) for own in encodings), max(1, *(len(own.items) for own in encodings))
        ids = [np.array([token.id for token in own.tokens[: own.question_length]], np.int64) for own in encodings]
        word_ids, item_words = zip(*map(self._words, grammars), strict=True)
        length, words = max(map(len, ids)), max(1, *map(len, word_ids))
        features = [grammar.features for grammar in grammars]
        return {
            "input_ids": stack(ids, [length], self._tokenizer.pad_token_id),
            "attention_mask": stack([np.ones_like(row) for row in ids], [length]),
            "token_features": stack([own.tokens for own in features], [tokens, features[0].tokens.shape[1]]),
            "fact_features": stack([own.items for own in features], [items, features[0].items.shape[1]]),
            "fact_links": stack([own.links for own in features], [items, features[0].links.shape[1], tokens]),
            "item_states": stack(list(map(self._item_states, keys)), [items, 2, self._size]).float(),
            "text_states": stack(list(map(self._text_states, grammars)), [tokens, self._size]).float(),
            "word_ids": stack(word_ids, [words], self._tokenizer.pad_token_id),
            "item_words": stack(item_words, [items, words]),
        }

    def read_ahead(self, grammars: Sequence[OutlineGrammar]) -> None:
        """Encode the texts that are new. Many at once go faster, as they can be sorted by length."""
        self._read_new(grammars, map(self._keys, grammars))

    def _read_new(self, grammars: Sequence[OutlineGrammar], keys: Iterable[_Keys]) -> None:
        if self._held > self.capacity:
            self._vectors, self._states, self._held = {}, {}, 0
        labels = {key for own in keys for pair in own for key in pair}
        sentences: set[tuple[int, ...]] = set()
        for grammar in grammars:
            sentences.update(_ids(self._tokenizer, own.text, LONGEST_SENTENCE) for own in grammar.encoding.sentences)
        new = sorted((labels - self._vectors.keys()) | (sentences - self._states.keys()))
        tokenizer = self._tokenizer
        for batch in by_length([len(key) + 2 for key in new], _TEXTS_A_BATCH, _TOKENS_A_TEXT):
            rows = [np.array([tokenizer.cls_token_id, *new[i], tokenizer.sep_token_id], np.int64) for i in batch]
            shape = [max(map(len, rows))]
            read = self._read(stack(rows, shape, tokenizer.pad_token_id), stack(list(map(np.ones_like, rows)), shape))
            vectors, states = (tensor.half().cpu().numpy() for tensor in read)
            for row, key in enumerate(new[index] for index in batch):
                self._vectors[key] = vectors[row] * bool(key)
                if key in sentences:
                    self._states[key] = states[row, 1 : len(key) + 1].copy()
                self._held += 1 + len(key) * (key in sentences)

    def _keys(self, grammar: OutlineGrammar) -> _Keys:
        """Each item's label and context. A number in the text has only its sentence."""
        encoding, tokenizer = grammar.encoding, self._tokenizer
        return [
            (_ids(tokenizer, item.context, LONGEST_SENTENCE), ())
            if item.kind == Kind.TEXT_NUMBER
            else (_ids(tokenizer, label, _LONGEST_LABEL), _ids(tokenizer, item.context, _LONGEST_LABEL))
            for item, label in zip(encoding.items, encoding.labels, strict=True)
        ]

    def _item_states(self, keys: _Keys) -> np.ndarray:
        vectors = [self._vectors[key] for pair in keys for key in pair]
        return np.array(vectors, np.float16).reshape(-1, 2, self._size)

    def _text_states(self, grammar: OutlineGrammar) -> np.ndarray:
        encoding = grammar.encoding
        states = [self._states[_ids(self._tokenizer, own.text, LONGEST_SENTENCE)] for own in encoding.sentences]
        return np.concatenate([np.zeros((encoding.question_length, self._size), np.float16), *states])

    def _words(self, grammar: OutlineGrammar) -> tuple[np.ndarray, np.ndarray]:
        encoding = grammar.encoding
        places: dict[int, int] = {}
        pairs = [
            (index, places.setdefault(word, len(places)))
            for index, label in enumerate(encoding.labels)
            for word in (_first_pieces(self._tokenizer, label) if encoding.items[index].kind < Kind.NUMBER else ())
        ]
        item_words = np.zeros((len(encoding.items), len(places)), np.float32)
        item_words[[index for index, _ in pairs], [place for _, place in pairs]] = 1
        return np.array(list(places), np.int64), item_words


@lru_cache(maxsize=200_000)
def _ids(tokenizer: PreTrainedTokenizerBase, text: str, most: int) -> tuple[int, ...]:
    return tuple(piece.id for piece in pieces_of(tokenizer, text)[:most])


@lru_cache(maxsize=200_000)
def _first_pieces(tokenizer: PreTrainedTokenizerBase, label: str) -> tuple[int, ...]:
    """A word's later pieces, such as "##ing", mean little alone."""
    starts = {word.start for word in content_words(label) if word.stem.isalpha()}
    return tuple(piece.id for piece in pieces_of(tokenizer, label)[:_LONGEST_LABEL] if piece.start in starts)
