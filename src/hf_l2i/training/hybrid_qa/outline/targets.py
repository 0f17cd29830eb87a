"""An example as the network is trained on it: with the view that prediction would retrieve, and nothing added."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import torch

from hf_l2i.hybrid_qa.configuration_l2i import L2IConfig
from hf_l2i.hybrid_qa.language.programs import ProgramError
from hf_l2i.hybrid_qa.parsers.decoding.steps import ActionSpace
from hf_l2i.hybrid_qa.parsers.encoding.padding import stack
from hf_l2i.hybrid_qa.parsers.neural.grammar import Unreachable
from hf_l2i.hybrid_qa.parsers.outline.batches import Batcher
from hf_l2i.hybrid_qa.parsers.outline.building import own_unit
from hf_l2i.hybrid_qa.parsers.outline.encoding import OutlineEncoding, encode_outline
from hf_l2i.hybrid_qa.parsers.outline.grammar import Draft, OutlineGrammar, Spelled
from hf_l2i.hybrid_qa.parsers.translating import translate
from hf_l2i.hybrid_qa.processing_l2i import L2IProcessor
from hf_l2i.portable.conventions import IGNORED

from ..examples import Example
from ..written.notation import ABSENT, Mention
from .choices import WordedExample, actions_of
from .spelling import answer_of, choices_of
from .variations import Variation


@dataclass(frozen=True)
class OutlineTargets:
    """`drafts` has the draft before each action, and then the finished one."""

    grammar: OutlineGrammar
    drafts: tuple[Draft, ...]
    actions: tuple[int, ...]
    assumption: tuple[tuple[int, int], ...] | None

    @property
    def encoding(self) -> OutlineEncoding:
        return self.grammar.encoding


def worded(example: Example) -> WordedExample:
    """From a sketch, as the label builder and the generator give it. Raises `Unreachable`."""
    document, question, sketch = example.document, example.question, example.sketch
    if sketch.absent:
        return WordedExample(document, question, None, (Mention(sketch.absent.start, sketch.absent.end, ABSENT),))
    try:
        program = translate(sketch, document, example.factual).program
    except ProgramError:
        raise Unreachable("does not run") from None
    return WordedExample(document, question, program, assumption=example.assumption)


def checked(example: WordedExample, processor: L2IProcessor, config: L2IConfig) -> tuple[Variation, OutlineTargets]:
    """Raises `Unreachable`, unless what the actions spell gives the program's answer."""
    try:
        plain = Variation(example.question, choices_of(example))
    except ProgramError:
        raise Unreachable("does not run") from None
    targets = targets_of(example, plain, processor, config)
    if example.program and isinstance(spelled := targets.drafts[-1].result, Spelled):
        unit = own_unit(spelled.program.answer) or example.program.unit
        wanted = answer_of(replace(example.program, unit=unit), example.document)
        if wanted is None or answer_of(spelled.program, example.document) != wanted:
            raise Unreachable("does not run" if wanted is None else "is spelled to another answer")
    return plain, targets


def targets_of(example: WordedExample, shown: Variation, processor: L2IProcessor, config: L2IConfig) -> OutlineTargets:
    """Raises `Unreachable`, or `ValueError` for a question that is too long."""
    length = processor.max_text_length
    encoding = encode_outline(
        processor.tokenizer, example.document, shown.question, length, None, shown.renamed, shown.hidden
    )
    grammar = OutlineGrammar(encoding, config.max_changes, config.abstains)
    actions, drafts = tuple(actions_of(shown.choices, encoding)), [Draft()]
    for action in actions:
        if drafts[-1].result or action not in grammar.allowed(drafts[-1]):
            raise Unreachable("is outside the grammar")
        drafts.append(grammar.advance(drafts[-1], action))
    is_factual = example.program is not None and not example.program.changes
    assumption = () if is_factual else example.assumption if shown.question == example.question else None
    return OutlineTargets(grammar, tuple(drafts), actions, assumption)


def collate(examples: Sequence[OutlineTargets], batcher: Batcher) -> dict[str, torch.Tensor]:
    """The inputs of `L2IForHybridQA.forward`, with labels."""
    grammars = [example.grammar for example in examples]
    batch = batcher(grammars)
    _, items, _, tokens = batch["fact_links"].shape
    space = ActionSpace(grammars, items, tokens)
    actions = [space.padded(index, example.actions) for index, example in enumerate(examples)]
    labels = stack(actions, [max(map(len, actions))], IGNORED)
    steps = space.inputs({index: example.drafts[:-1] for index, example in enumerate(examples)}, labels.shape[1])
    tags = torch.full((len(examples), tokens), IGNORED)
    for index, example in enumerate(examples):
        if example.assumption is not None:
            tags[index, 1 : example.encoding.question_length - 1] = 0
            tags[index, [place for pair in example.assumption for place in example.encoding.positions(*pair)]] = 1
    return batch | steps | {"labels": labels, "assumption_labels": tags}
