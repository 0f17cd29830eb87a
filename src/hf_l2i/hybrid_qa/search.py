"""Beam search over the grammar. It lives outside the network, and reaches it through one function."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import torch

from .decoder import MASKED, Memory
from .grammar import Draft, Grammar
from .programs import Program
from .steps import ActionSpace

Decode = Callable[..., tuple[torch.Tensor, torch.Tensor]]

# A draft this much less likely than the best, in nats, is dropped.
_MARGIN = 7.0


@dataclass(frozen=True)
class Candidate:
    program: Program
    probability: float


def search(decode: Decode, memory: Memory, grammars: Sequence[Grammar], width: int) -> list[list[Candidate]]:
    """Each question's likeliest programs, best first. `decode` has the signature of `ProgramDecoder.forward`."""
    device = memory.tokens.device
    space = ActionSpace(grammars, memory.facts.shape[1], memory.tokens.shape[1])
    beams = [[(0.0, Draft())] for _ in grammars]
    finished: list[list[Candidate]] = [[] for _ in grammars]
    state = memory.tokens[:, :1].expand(-1, width, -1)
    while any(beams):
        inputs = space.inputs([[draft for _, draft in beam] for beam in beams], width)
        logits, state = decode(memory, state, **{name: tensor.to(device) for name, tensor in inputs.items()})
        steps = logits.log_softmax(dim=-1).masked_fill(logits <= MASKED, -math.inf).cpu()
        parents = torch.zeros(len(beams), width, dtype=torch.long)
        for example, beam in enumerate(beams):
            if not beam:
                continue
            totals = steps[example, : len(beam)] + torch.tensor([score for score, _ in beam])[:, None]
            scores, choices = totals.flatten().topk(width)
            best = max([scores[0].item(), *(math.log(done.probability) for done in finished[example])])
            beams[example] = []
            for score, choice in zip(scores.tolist(), choices.tolist(), strict=True):
                if not score > best - _MARGIN:
                    break
                parent, action = divmod(choice, space.size)
                draft = grammars[example].advance(beam[parent][1], space.unpadded(example, action))
                if draft.program:
                    finished[example].append(Candidate(draft.program, max(math.exp(score), 1e-300)))
                else:
                    parents[example, len(beams[example])] = parent
                    beams[example].append((score, draft))
        state = state.gather(1, parents.to(device)[..., None].expand_as(state))
    return [sorted(candidates, key=lambda candidate: -candidate.probability) for candidates in finished]
