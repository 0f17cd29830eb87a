"""What TAGOP-CLO's objective asks for, and how far each system meets it, on TAT-HQA's validation questions."""

import random

import torch
from torch.nn import functional

from hf_l2i.loading import load_model
from hf_l2i.records import with_documents


def table(records, runs_dir, names):
    paired = [record for record in records if record["factual_question"]]
    rows = [["System", "Cosine to its own factual question", "To a random one", f"Own is nearer, of {len(paired)}"]]
    for name in names:
        own, other = _cosines(*load_model("hypothetical-qa", runs_dir / name), paired)
        rows.append([name, f"{own.mean():.3f}", f"{other.mean():.3f}", f"{100 * (own > other).float().mean():.1f}"])
    return rows


@torch.inference_mode()
def _cosines(model, processor, records):
    def pooled(encoding):
        return model._states(**processor.pad_roles([encoding]))[0].amax(dim=0)

    hypothetical, factual = [], []
    for record, document in with_documents(records):
        encoding = processor.encode(document, record["question"])
        hypothetical.append(pooled(encoding))
        factual.append(pooled(processor.encode(document, record["factual_question"], encoding.view)))
    rivals = factual, random.Random(0).sample(factual, len(factual))
    return [functional.cosine_similarity(torch.stack(hypothetical), torch.stack(own)) for own in rivals]
