"""Sentences as tokens that remember their place in the original text."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import torch
from transformers import PreTrainedTokenizerBase

# Half-open character offsets.
Span = tuple[int, int]

# The training data is typed plainly and on one line, so other text is made to look the same.
_PLAIN = {"‘": "'", "’": "'", "ʼ": "'", "“": '"', "”": '"', "„": '"', "–": "-", "—": "--", "…": "..."}
_UNUSUAL = re.compile(
    rf"(?P<space>\s{{2,}}|[^\S ])|(?P<unseen>[\xad\u200b\u2060\ufeff])|[\ud800-\udfff{''.join(_PLAIN)}]"
)


@dataclass(frozen=True)
class Window:
    """As much of a sentence as the encoder reads at once. `spans` locate the tokens in it; special ones have None."""

    sentence: str
    input_ids: Sequence[int]
    spans: Sequence[Span | None]

    @property
    def extent(self) -> Span:
        located = [span for span in self.spans if span] or [(0, 0)]
        return located[0][0], located[-1][1]


def encode(tokenizer: PreTrainedTokenizerBase, sentences: Sequence[str], max_tokens: int) -> list[list[Window]]:
    """Each sentence's windows: one, or for a long sentence several that overlap by half."""
    if not sentences:
        return []
    texts, origins = zip(*map(plain_text, sentences), strict=True)
    batch = tokenizer(
        list(texts),
        return_offsets_mapping=True,
        return_special_tokens_mask=True,
        split_special_tokens=True,
        verbose=False,
    )
    encoded = []
    for index, (sentence, origin) in enumerate(zip(sentences, origins, strict=True)):
        spans = [
            (origin[start], origin[end - 1] + 1) if start < end else None
            for start, end in batch["offset_mapping"][index]
        ]
        whole = Window(sentence, batch["input_ids"][index], spans)
        encoded.append(_cut(whole, batch["special_tokens_mask"][index], max_tokens))
    return encoded


def pad(windows: Sequence[Window], pad_token_id: int, least: int = 0) -> dict[str, torch.Tensor]:
    """Padded on the right, whatever the tokenizer's habit, so that a token's position is its place in its window."""
    lengths = torch.tensor([len(window.input_ids) for window in windows])
    longest = max(int(lengths.max()), least)
    rows = [[*window.input_ids, *[pad_token_id] * (longest - len(window.input_ids))] for window in windows]
    return {"input_ids": torch.tensor(rows), "attention_mask": (torch.arange(longest) < lengths[:, None]).long()}


def plain_text(sentence: str) -> tuple[str, list[int]]:
    """The text that the tokenizer sees, and where in the sentence each of its characters came from."""
    pieces, origin = [], list[int]()
    position = len(sentence) - len(sentence.lstrip())
    stop = max(position, len(sentence.rstrip()))
    for match in _UNUSUAL.finditer(sentence, position, stop):
        replacement = " " if match["space"] else "" if match["unseen"] else _PLAIN.get(match[0], "\ufffd")
        pieces += [sentence[position : match.start()], replacement]
        origin += [*range(position, match.start()), *[match.start()] * len(replacement)]
        position = match.end()
    return "".join([*pieces, sentence[position:stop]]), [*origin, *range(position, stop)]


def _cut(whole: Window, special: list[int], max_tokens: int) -> list[Window]:
    if len(special) <= max_tokens:
        return [whole]
    first, stop = special.index(0), len(special) - special[::-1].index(0)
    room = max_tokens - (len(special) - (stop - first))
    windows = []
    for start in [*range(first, stop - room, room // 2), stop - room]:
        kept = [*range(first), *range(start, start + room), *range(stop, len(special))]
        windows.append(Window(whole.sentence, [whole.input_ids[i] for i in kept], [whole.spans[i] for i in kept]))
    return windows
