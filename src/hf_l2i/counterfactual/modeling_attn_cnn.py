"""CNRL's counterfactual detector (Patil and Baths, 2020), with pointers beside the paper's span regression."""

from dataclasses import dataclass
from typing import Any

import torch
from torch import nn
from torch.nn import functional
from transformers import AutoModel, initialization
from transformers.utils import ModelOutput

from ..portable.conventions import IGNORED
from ..portable.portable_model import PortableModel
from .configuration_attn_cnn import AttnCNNConfig
from .convolution import AttentionCNN, LinearBlock
from .heads import PointerHead, RegressionHead


@dataclass
class CounterfactualOutput(ModelOutput):
    """A field is None where the model lacks the head.

    Args:
        logits: [batch], the log-odds that a sentence is counterfactual.
        span_logits: [batch, tokens, 6], for the antecedent's start and end, the consequent's start and end, and lying
            inside the antecedent and inside the consequent.
        no_consequent_logits: [batch], the log-odds that a sentence has no consequent.
        span_fractions: [batch, 4], the regression head's offsets as fractions of the sentence's length.
        attentions: With `output_attentions`, each encoder layer's [batch, heads, tokens, tokens].
    """

    loss: torch.Tensor | None = None
    logits: torch.Tensor | None = None
    span_logits: torch.Tensor | None = None
    no_consequent_logits: torch.Tensor | None = None
    span_fractions: torch.Tensor | None = None
    attentions: tuple[torch.Tensor, ...] | None = None


class AttnCNNForCounterfactual(PortableModel):
    """Says whether a sentence is counterfactual and where its two spans are, in one pass of the encoder."""

    config_class = AttnCNNConfig
    config: AttnCNNConfig
    base_model_prefix = "attn_cnn"

    def __init__(self, config: AttnCNNConfig) -> None:
        config.check()
        super().__init__(config)
        # Only eager attention gives its weights.
        self.encoder = AutoModel.from_config(config.encoder_config, attn_implementation="eager")
        if hasattr(self.encoder, "pooler"):
            self.encoder.pooler = None
        token_size = config.last_layers * config.encoder_config.hidden_size
        combined_size = token_size + config.attention_cnn * config.attention_embedding_size
        self.attention_cnn = AttentionCNN(config) if config.attention_cnn else None
        self.feature_norm = nn.LayerNorm(combined_size)
        self.linear_block = LinearBlock(combined_size, config.head_size, config.head_dropout)
        self.detection_head = nn.Linear(config.head_size, 1) if config.detection_head else None
        self.pointer_head = PointerHead(config, token_size) if config.span_head == "pointer" else None
        self.regression_head = RegressionHead(config) if config.span_head == "regression" else None
        self.post_init()

    @classmethod
    def from_encoder(
        cls, name_or_path: str, encoder_options: dict[str, Any] | None = None, **settings: Any
    ) -> "AttnCNNForCounterfactual":
        """New heads on a pretrained encoder. `settings` go to `AttnCNNConfig`, `encoder_options` to the encoder's."""
        options = {"dtype": torch.float32, "attn_implementation": "eager", **(encoder_options or {})}
        encoder = AutoModel.from_pretrained(name_or_path, **options)
        model = cls(AttnCNNConfig(encoder_config=encoder.config, **settings))
        model.encoder.load_state_dict({k: v for k, v in encoder.state_dict().items() if not k.startswith("pooler.")})
        return model

    def _init_weights(self, module: nn.Module) -> None:
        if isinstance(module, RegressionHead):
            # An output that starts below zero would get no gradient through its ReLU.
            initialization.normal_(module.weight, std=0.01)
            initialization.constant_(module.bias, 0.5)
        elif isinstance(module, nn.Linear | nn.Conv2d):
            initialization.normal_(module.weight, std=0.6 * module.weight[0].numel() ** -0.5)
            if module.bias is not None:
                initialization.zeros_(module.bias)
        else:
            super()._init_weights(module)

    def forward(
        self,
        input_ids: torch.Tensor,
        attention_mask: torch.Tensor | None = None,
        token_type_ids: torch.Tensor | None = None,
        labels: torch.Tensor | None = None,
        span_labels: torch.Tensor | None = None,
        output_attentions: bool = False,
    ) -> CounterfactualOutput:
        """
        Args:
            input_ids, attention_mask, token_type_ids: [batch, tokens], as the encoder's tokenizer gives them.
            labels: [batch], 1 for counterfactual, 0 for not, a probability between them, or -100 for unknown.
            span_labels: [batch, 4], the antecedent's first and last place and the consequent's, or -100 for unknown.
                For pointers they are token positions, with -1 for no consequent; for regression they are fractions.
        """
        if self.training:
            # The gate would go on clearing what the network now learns to find.
            self.config.gate = None
        attention_mask = torch.ones_like(input_ids) if attention_mask is None else attention_mask
        present, last = attention_mask.bool(), self.config.last_layers
        encoded = self.encoder(
            input_ids=input_ids,
            attention_mask=attention_mask,
            output_hidden_states=True,
            output_attentions=output_attentions or self.attention_cnn is not None,
            **({} if token_type_ids is None else {"token_type_ids": token_type_ids}),
        )
        states = torch.cat(encoded.hidden_states[-last:], dim=-1)
        embeddings = [(states * present[..., None]).sum(dim=1) / present.sum(dim=1, keepdim=True).clamp(min=1)]
        if self.attention_cnn is not None:
            embeddings.append(self.attention_cnn(torch.cat(encoded.attentions[-last:], dim=1), present))
        features = self.linear_block(self.feature_norm(torch.cat(embeddings, dim=-1)))

        outputs: dict[str, Any] = {"attentions": encoded.attentions if output_attentions else None}
        losses = []
        if self.detection_head is not None:
            outputs["logits"] = logits = self.detection_head(features)[:, 0]
            if labels is not None:
                errors = functional.binary_cross_entropy_with_logits(
                    logits.float(), labels.clamp(min=0).float(), reduction="none"
                )
                losses.append(errors * (labels != IGNORED))
        if self.pointer_head is not None:
            pointers, absence = self.pointer_head(states, features, present)
            outputs |= {"span_logits": pointers, "no_consequent_logits": absence}
            if span_labels is not None:
                losses.append(self.pointer_head.loss(pointers, absence, present, span_labels))
        if self.regression_head is not None:
            outputs["span_fractions"] = fractions = self.regression_head(features)
            if span_labels is not None:
                losses.append(self.regression_head.loss(fractions, span_labels))
        return CounterfactualOutput(loss=torch.stack(losses).sum(dim=0).mean() if losses else None, **outputs)
