"""Generated questions on new made-up reports, in the families of wording that training never sees."""

import itertools
import random

from hf_l2i.hybrid_qa.inference import Query, predict
from hf_l2i.hybrid_qa.parsers.translating import run_sketch
from hf_l2i.training.hybrid_qa.generation.composing import Request, compose
from hf_l2i.training.hybrid_qa.generation.phrasing import held_out_families
from hf_l2i.training.hybrid_qa.generation.reports import draw_report

QUESTIONS = 200


def draws(family):
    for seed in itertools.count():
        rng = random.Random(f"benchmark {seed}")
        if example := compose(draw_report(rng), rng, Request(family=family)):
            yield example


def measure(qa, splits):
    for family in (None, *held_out_families()):
        examples = list(itertools.islice(draws(family), QUESTIONS))
        queries = [Query(qa.processor.encode(example.document, example.question)) for example in examples]
        pairs = zip(predict(qa.model, qa.processor, queries), examples, strict=True)
        right = [
            not found.objection and found.outcome.answer == run_sketch(example.sketch, example.document).answer
            for found, example in pairs
        ]
        yield f"Generated, held-out wording: {family}" if family else "Generated, wording as in training", right
