"""Labels for the program decoder: the actions that spell a program."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch

from hf_l2i.hybrid_qa.configuration_l2i import L2IConfig
from hf_l2i.hybrid_qa.parsers.decoding.steps import ActionSpace
from hf_l2i.hybrid_qa.parsers.encoding.padding import rounded, stack
from hf_l2i.hybrid_qa.parsers.encoding.tokens import Encoding
from hf_l2i.hybrid_qa.parsers.neural.grammar import Draft, Grammar, Unreachable
from hf_l2i.hybrid_qa.parsers.sketches import Sketch
from hf_l2i.hybrid_qa.processing_l2i import L2IProcessor
from hf_l2i.portable.conventions import IGNORED

from .assumption_labels import assumption_labels


@dataclass(frozen=True)
class ProgramTargets:
    """An encoded question, with the draft before each step of its program and the action taken there."""

    grammar: Grammar
    drafts: tuple[Draft, ...]
    actions: tuple[int, ...]
    assumption: tuple[tuple[int, int], ...]

    @property
    def encoding(self) -> Encoding:
        return self.grammar.encoding


def spell(
    encoding: Encoding, sketch: Sketch, assumption: Sequence[tuple[int, int]], config: L2IConfig
) -> ProgramTargets:
    """Pair an encoding with its program and its assumption's character ranges. Raises `Unreachable`."""
    grammar = Grammar(encoding, config.max_changes, config.nested_changes, config.abstains)
    actions = tuple(grammar.actions(sketch))
    drafts = [Draft()]
    for action in actions:
        if action not in grammar.allowed(drafts[-1]):
            raise Unreachable("is outside the grammar")
        drafts.append(grammar.advance(drafts[-1], action))
    return ProgramTargets(grammar, tuple(drafts[:-1]), actions, tuple(assumption))


def collate(examples: Sequence[ProgramTargets], processor: L2IProcessor, multiple: int = 1) -> dict[str, torch.Tensor]:
    """The inputs of `L2IForHybridQA.forward`, with labels."""
    batch = processor.pad([example.encoding for example in examples], multiple)
    _, facts, _, tokens = batch["fact_links"].shape
    space = ActionSpace([example.grammar for example in examples], facts, tokens)
    actions = [space.padded(index, example.actions) for index, example in enumerate(examples)]
    labels = stack(actions, [rounded(max(map(len, actions)), multiple)], IGNORED)
    steps = space.inputs(dict(enumerate(example.drafts for example in examples)), labels.shape[1])
    return batch | steps | {"labels": labels, "assumption_labels": assumption_labels(examples, tokens)}
