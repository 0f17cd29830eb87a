"""Learning to Imagine (Li et al., 2022), with a program decoder or with the paper's TAGOP."""

from dataclasses import dataclass
from typing import Any

import torch
from torch import nn
from torch.nn import functional
from transformers import AutoModel, initialization
from transformers.utils import ModelOutput

from ..portable.conventions import IGNORED
from ..portable.portable_model import PortableModel
from .configuration_l2i import L2IConfig
from .parsers.decoding.decoder import Memory, ProgramDecoder
from .parsers.encoding.layout import Role
from .parsers.matching import MatchingBlock
from .parsers.neural.feature_names import CLUES, POOLED_LINKS, ROW, TOKEN_FEATURES
from .parsers.neural.grammar import SIZES
from .parsers.outline.adapters import add_adapters, freeze_all_but_adapters, without_adapters
from .parsers.outline.feature_names import TOKEN_FEATURES as OUTLINE_TOKEN_FEATURES
from .parsers.outline.grammar import OUTLINE_SIZES
from .parsers.outline.linker import Linker, all_matches
from .parsers.similarity import directions, likeness
from .parsers.tagop.tagop_heads import Reading, TagLogit, TagOp, contrastive_loss


@dataclass
class L2IOutput(ModelOutput):
    """
    Args:
        logits: [batch, steps, actions], the scores of each step's actions. For TAGOP, [batch, tokens], the log-odds
            of being evidence.
        assumption_logits: [batch, tokens], the log-odds that a token is part of the assumption.
        actions: [batch, steps], the best action of each step. For TAGOP, [batch, 1], the operator.
    """

    loss: torch.Tensor | None = None
    logits: torch.Tensor | None = None
    assumption_logits: torch.Tensor | None = None
    actions: torch.Tensor | None = None


class L2IForHybridQA(PortableModel):
    """Chooses the changes that an assumption makes and the program that answers the question.

    The network takes and gives only tensors. `L2IProcessor` makes its inputs; the pipeline searches and executes.
    """

    config_class = L2IConfig
    config: L2IConfig
    base_model_prefix = "l2i"
    _supports_sdpa = True

    def __init__(self, config: L2IConfig) -> None:
        config.check()
        super().__init__(config)
        self.encoder = AutoModel.from_config(config.encoder_config)
        if config.reasoner == "tagop":
            self.tagop = TagOp(config)
        elif config.has_outline:
            self._add_outline_heads(config)
        else:
            self._add_program_heads(config)
        self.post_init()

    def _add_outline_heads(self, config: L2IConfig) -> None:
        add_adapters(self.encoder, config.adapter_rank)
        freeze_all_but_adapters(self.encoder)
        features = len(OUTLINE_TOKEN_FEATURES)
        self.token_features = nn.Linear(features, self.get_input_embeddings().embedding_dim, bias=False)
        self.linker = Linker(config)
        self.assumption_tagger = nn.Linear(config.head_size, 1)
        self.part_embedding = nn.Embedding(2, config.head_size)
        self.matching_block = MatchingBlock(config)
        self.decoder = ProgramDecoder(config, OUTLINE_SIZES)

    def _add_program_heads(self, config: L2IConfig) -> None:
        size = config.head_size
        # One more, for how similar a word is to the other side's.
        self.token_features = nn.Linear(len(TOKEN_FEATURES) + 1, self.get_input_embeddings().embedding_dim, bias=False)
        self.projection = nn.Sequential(nn.Linear(config.encoder_config.hidden_size, size), nn.LayerNorm(size))
        self.assumption_tagger = nn.Linear(size, 1)
        self.part_embedding = nn.Embedding(2, size)
        self.matching_block = MatchingBlock(config)
        self.fact_encoder = nn.Sequential(
            nn.Linear(POOLED_LINKS * size, 2 * size),
            nn.GELU(),
            nn.Dropout(config.head_dropout),
            nn.Linear(2 * size, size),
        )
        self.clue_encoder = nn.Sequential(nn.Linear(CLUES, size), nn.GELU(), nn.Linear(size, size), nn.LayerNorm(size))
        self.fact_norm = nn.LayerNorm(size)
        self.decoder = ProgramDecoder(config, SIZES)

    @classmethod
    def from_encoder(
        cls, name_or_path: str, encoder_options: dict[str, Any] | None = None, **settings: Any
    ) -> "L2IForHybridQA":
        """New heads on a pretrained encoder. `settings` go to `L2IConfig`, `encoder_options` to the encoder's."""
        encoder = AutoModel.from_pretrained(name_or_path, dtype=torch.float32, **(encoder_options or {}))
        model = cls(L2IConfig(encoder_config=encoder.config, **settings))
        model.encoder.load_state_dict(model.encoder.state_dict() | encoder.state_dict())
        return model

    @classmethod
    def from_pretrained(cls, *args: Any, **kwargs: Any) -> Any:
        loaded = super().from_pretrained(*args, **kwargs)
        model = loaded[0] if isinstance(loaded, tuple) else loaded
        if model.config.has_outline:
            # Loading makes every weight trainable again.
            freeze_all_but_adapters(model.encoder)
        return loaded

    def _init_weights(self, module: nn.Module) -> None:
        if module is getattr(self, "token_features", None):
            # The pretrained encoder starts out undisturbed.
            initialization.zeros_(self.token_features.weight)
        elif isinstance(module, nn.Linear):
            initialization.normal_(module.weight, std=0.6 * module.in_features**-0.5)
            initialization.constant_(module.bias, TagLogit.PRIOR if isinstance(module, TagLogit) else 0)
        elif isinstance(module, nn.Embedding):
            initialization.normal_(module.weight, std=0.3)
        elif isinstance(module, nn.GRU):
            for weight in module.parameters():
                initialization.uniform_(weight, -(module.hidden_size**-0.5), module.hidden_size**-0.5)
        else:
            super()._init_weights(module)

    def encode(
        self,
        input_ids: torch.Tensor,
        attention_mask: torch.Tensor,
        token_features: torch.Tensor,
        fact_features: torch.Tensor,
        fact_links: torch.Tensor,
        assumption_mask: torch.Tensor | None = None,
    ) -> Memory:
        """Read the input once. Without `assumption_mask`, the tagger's own guess feeds the matching block."""
        embeddings = self.get_input_embeddings()(input_ids)
        # `self.dtype` fails in the copies that `nn.DataParallel` makes, which list no parameters.
        token_features, fact_features, fact_links = (
            x.to(embeddings.dtype) for x in (token_features, fact_features, fact_links)
        )
        present = attention_mask.bool()
        in_question = token_features[..., TOKEN_FEATURES["role.question"]] > 0
        matches = fact_links[:, :, POOLED_LINKS:]
        matched = (matches > 0).to(matches.dtype)
        similarity = word_similarity(embeddings, token_features[..., TOKEN_FEATURES["has_meaning"]], in_question).to(
            matches.dtype
        )
        closest = torch.maximum(similarity.amax(dim=1), similarity.amax(dim=2))
        token_features = torch.cat([token_features, closest[..., None]], dim=-1)
        labels = fact_links[:, :, ROW:POOLED_LINKS].sum(dim=2)
        matches = torch.cat([matches, (labels @ similarity)[:, :, None]], dim=2)
        matched = torch.cat([matched, ((labels > 0).to(similarity.dtype) @ similarity).clamp(max=1)[:, :, None]], dim=2)
        inputs = {"inputs_embeds": embeddings + self.token_features(token_features)}
        inputs |= self._token_types(token_features[..., TOKEN_FEATURES["role"]][..., Role.NOTE :].sum(dim=-1) > 0)
        encoded = self._run_encoder(attention_mask=attention_mask, output_hidden_states=True, **inputs)
        tokens = self.projection(_all_layers(encoded))

        assumption_logits = self.assumption_tagger(tokens).squeeze(-1).float()
        assumption = (assumption_logits > 0 if assumption_mask is None else assumption_mask) & in_question
        tokens = self.matching_block(tokens + self.part_embedding(assumption.long()), assumption, present)

        parts = torch.stack([assumption, ~assumption], dim=-1).to(matches.dtype)
        named = torch.einsum("bnkl,blp->bnkp", matches, parts).flatten(2).clamp(max=1)
        clues = torch.cat([fact_features, named.to(fact_features.dtype)], dim=-1)
        pooled = torch.einsum("bnkl,blh->bnkh", fact_links[:, :, :POOLED_LINKS], tokens).flatten(2)
        facts = self.fact_norm(self.fact_encoder(pooled) + self.clue_encoder(clues) / 2)
        first = torch.arange(tokens.shape[1], device=tokens.device) == 0
        part_masks = torch.stack([in_question & ~assumption, assumption], dim=1) | first
        matched = matched.transpose(1, 2).contiguous()
        match_masks = (matched.amax(dim=2) > 0) | first
        return Memory(tokens, present, part_masks, facts, clues, matched, match_masks, assumption_logits)

    @torch.no_grad()
    def read_texts(self, input_ids: torch.Tensor, attention_mask: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        """With the outline: a unit vector for each label or sentence, and a state for each of its tokens."""
        with without_adapters():
            encoded = self.encoder(input_ids=input_ids, attention_mask=attention_mask, output_hidden_states=True)
        total = (encoded.last_hidden_state.float() * attention_mask[..., None]).sum(dim=1)
        return functional.normalize(total, dim=-1), _all_layers(encoded)

    def link(
        self,
        input_ids: torch.Tensor,
        attention_mask: torch.Tensor,
        token_features: torch.Tensor,
        fact_features: torch.Tensor,
        fact_links: torch.Tensor,
        item_states: torch.Tensor,
        text_states: torch.Tensor,
        word_ids: torch.Tensor,
        item_words: torch.Tensor,
    ) -> Memory:
        """What `encode` does, with the outline. Only the question goes through the encoder."""
        names, length = OUTLINE_TOKEN_FEATURES, input_ids.shape[1]
        embeddings, words = (self.get_input_embeddings()(ids) for ids in (input_ids, word_ids))
        token_features, fact_features, fact_links, item_states, text_states = (
            x.to(embeddings.dtype) for x in (token_features, fact_features, fact_links, item_states, text_states)
        )
        own_features = token_features[:, :length] * attention_mask[..., None]
        inputs = embeddings + self.token_features(own_features)
        encoded = self.encoder(inputs_embeds=inputs, attention_mask=attention_mask, output_hidden_states=True)
        states, meaningful = encoded.last_hidden_state, own_features[..., names["has_meaning"]]
        matches = all_matches(fact_links, embeddings, states, meaningful, words, item_words, item_states)
        tokens, items, clues = self.linker(
            _all_layers(encoded), text_states, token_features, item_states, fact_features, matches
        )

        in_question, in_text = (token_features[..., names[name]] > 0 for name in ("in_question", "in_text"))
        assumption_logits = self.assumption_tagger(tokens).squeeze(-1).float()
        asked, assumption = attention_mask.bool(), assumption_logits[:, :length] > 0
        matched = self.matching_block(tokens[:, :length] + self.part_embedding(assumption.long()), assumption, asked)
        tokens = torch.cat([torch.where(asked[..., None], matched, tokens[:, :length]), tokens[:, length:]], dim=1)
        matches = matches.transpose(1, 2).contiguous()
        # Free wording mixes the assumption with the rest, so the decoder sees the whole question in both parts.
        parts, present = in_question[:, None].expand(-1, 2, -1), in_question | in_text
        focus = in_question[:, None].expand(-1, matches.shape[1], -1)
        return Memory(tokens, present, parts, items, clues, matches, focus, assumption_logits)

    def tag(self, input_ids: torch.Tensor, attention_mask: torch.Tensor, roles: torch.Tensor) -> Reading:
        """What `encode` and the decoder do, for the TAGOP reasoner."""
        return self.tagop(self._states(input_ids, attention_mask, roles), attention_mask.bool(), roles)

    def forward(
        self,
        input_ids: torch.Tensor,
        attention_mask: torch.Tensor,
        token_features: torch.Tensor | None = None,
        fact_features: torch.Tensor | None = None,
        fact_links: torch.Tensor | None = None,
        previous_actions: torch.Tensor | None = None,
        slots: torch.Tensor | None = None,
        relations: torch.Tensor | None = None,
        allowed_actions: torch.Tensor | None = None,
        labels: torch.Tensor | None = None,
        assumption_labels: torch.Tensor | None = None,
        roles: torch.Tensor | None = None,
        tags: torch.Tensor | None = None,
        factual_inputs: torch.Tensor | None = None,
        item_states: torch.Tensor | None = None,
        text_states: torch.Tensor | None = None,
        word_ids: torch.Tensor | None = None,
        item_words: torch.Tensor | None = None,
    ) -> L2IOutput:
        """Score given answers. The inputs come from `QuestionDataset.collate`, which gives those that the model needs.

        With `labels` [batch, steps], the loss is their negative log-likelihood, which sums the paper's QA, tagging and
        operator losses. `assumption_labels` [batch, tokens] add the assumption tagger's. Both ignore -100.
        """
        given = assumption_labels == 1 if assumption_labels is not None and self.training else None
        if self.config.reasoner == "tagop":
            [known_roles] = _given(roles)
            output = self._score_tags(input_ids, attention_mask, known_roles, given, labels, tags, factual_inputs)
        else:
            features = _given(input_ids, attention_mask, token_features, fact_features, fact_links)
            if self.config.has_outline:
                memory = self.link(*features, *_given(item_states, text_states, word_ids, item_words))
            else:
                memory = self.encode(*features, assumption_mask=given)  # type: ignore[misc]
            steps = _given(previous_actions, slots, relations, allowed_actions)
            logits, _ = self.decoder(memory, memory.tokens[:, :1], *steps)
            output = {"logits": logits, "assumption_logits": memory.assumption_logits, "actions": logits.argmax(-1)}
            if labels is not None:
                output["loss"] = functional.cross_entropy(logits.transpose(1, 2), labels, reduction="sum") / len(labels)
        if labels is not None and assumption_labels is not None and "assumption_logits" in output:
            tagged = assumption_labels != IGNORED
            errors = functional.binary_cross_entropy_with_logits(
                output["assumption_logits"], (assumption_labels == 1).float(), reduction="none"
            )
            output["loss"] = output["loss"] + (errors * tagged).sum() / tagged.sum().clamp(min=1)
        return L2IOutput(**output)

    def _score_tags(
        self,
        input_ids: torch.Tensor,
        attention_mask: torch.Tensor,
        roles: torch.Tensor,
        assumption: torch.Tensor | None,
        labels: torch.Tensor | None,
        tags: torch.Tensor | None,
        factual_inputs: torch.Tensor | None,
    ) -> dict[str, torch.Tensor]:
        states, present = self._states(input_ids, attention_mask, roles), attention_mask.bool()
        reading = self.tagop(states, present, roles, assumption)
        output = {"logits": reading.evidence, "actions": reading.operator.argmax(-1, keepdim=True)}
        if reading.assumption is not None:
            output["assumption_logits"] = reading.assumption
        if labels is not None:
            output["loss"] = self.tagop.loss(reading, labels, *_given(tags))
            if factual_inputs is not None:
                factual = self._states(*factual_inputs.unbind(1))
                contrast = contrastive_loss(states, present, factual, factual_inputs[:, 1].bool())
                output["loss"] = output["loss"] + self.config.contrastive_weight * contrast
        return output

    def _states(self, input_ids: torch.Tensor, attention_mask: torch.Tensor, roles: torch.Tensor) -> torch.Tensor:
        """The paper's H (equation 2)."""
        types = self._token_types(roles > Role.QUESTION)
        return self._run_encoder(input_ids=input_ids, attention_mask=attention_mask, **types).last_hidden_state

    def _run_encoder(self, **inputs: Any) -> Any:
        encoded = self.encoder(**inputs)
        if self.training and (pooled := encoded.get("pooler_output")) is not None:
            # Nothing reads the pooler, but distributed training waits for a gradient for every weight.
            # Removing or freezing it would make saved weights and optimiser states unfit.
            encoded.last_hidden_state = encoded.last_hidden_state + 0 * pooled.mean()
        return encoded

    def _token_types(self, in_context: torch.Tensor) -> dict[str, torch.Tensor]:
        has_types = getattr(self.config.encoder_config, "type_vocab_size", 0) > 1
        return {"token_type_ids": in_context.long()} if has_types else {}


def _all_layers(encoded: Any) -> torch.Tensor:
    """The lower layers still know which word a token is, and single words decide the operators."""
    lower = encoded.hidden_states[:-1]
    return encoded.last_hidden_state + 2 * sum(lower) / len(lower)


def _given(*tensors: torch.Tensor | None) -> Any:
    if any(tensor is None for tensor in tensors):
        raise TypeError("The batch lacks inputs that this reasoner needs; make it with QuestionDataset.collate.")
    return tensors


def word_similarity(embeddings: torch.Tensor, meaningful: torch.Tensor, in_question: torch.Tensor) -> torch.Tensor:
    """[batch, labels' tokens, question's tokens], from 0 to 1."""
    words = directions(embeddings.detach()) * meaningful[..., None]
    return likeness((words * ~in_question[..., None]) @ (words * in_question[..., None]).transpose(1, 2))
