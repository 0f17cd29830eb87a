"""The configuration of `L2IForHybridQA`."""

from pathlib import Path
from typing import ClassVar

from ..portable.conventions import check_threshold
from ..portable.portable_config import PortableConfig


class L2IConfig(PortableConfig):
    """
    Args:
        encoder_config: Any BERT-like encoder's configuration, or its dict. BERT-base by default.
        reasoner: "program" decodes a program. "tagop" is the paper's: it tags evidence and picks one of ten operators.
        head_size: The width of the matching block and the heads.
        head_attention_heads: The attention heads of both.
        head_dropout: The dropout of the decoder and the fact vectors.
        matching_layers: How many times the matching block is applied. The paper has 3; 0 leaves it out.
        share_matching_layers: Whether those applications share their parameters, as in the paper.
        matching_self_attention: Whether self-attention follows each cross-attention, as in the paper.
        decoder_layers: The decoder's attention layers.
        max_changes: The most facts that one assumption may change. The paper has 1, and plain TAGOP 0.
        nested_changes: Whether a change may take several steps or none, refer to other facts, and apply to a whole row
            or column. The paper's may not.
        abstains: Whether the network may say that the question names something which the document lacks.
        recompute: Whether totals follow a changed fact unless the user says otherwise. In the paper they do not.
        contrastive_weight: The weight of TAGOP-CLO's objective in the loss, for the TAGOP reasoner. The paper has 0.1.
        threshold: The score below which the pipeline gives no answer.
        score_slope, score_shift: The calibration of the score, applied to its log-odds.
        grammar: What the program decoder points at. With "cells", the encoder reads the question and the labels
            together. "outline" points at rows and columns, knows the whole language, and reads them apart.
        linking_layers: With the outline, the attention layers that join the question to the labels.
        adapter_rank: With the outline, the rank of the encoder's adapters, which are all that is trained of it.
        doubt_weights: What each piece of evidence against a reading, by name, adds to the score's log-odds.
        deriving_pooling: What TAGOP's deriving head reads: the "first" token, as in the paper, or the mean of the
            "assumption". A small encoder's first token says almost nothing about the operator.
        whole_cells: Whether TAGOP tags and quotes a cell whole, even where the answer is a part of it.
        format_version: The version of the saved format.
    """

    model_type = "l2i"
    entry = Path(__file__).with_name("remote_l2i.py")
    entry_classes: ClassVar = {
        "AutoConfig": "L2IConfig",
        "AutoModel": "L2IForHybridQA",
        "AutoProcessor": "L2IProcessor",
        "pipeline": "HypotheticalQAPipeline",
    }
    pipeline_task = "hypothetical-qa"
    hub_task = "table-question-answering"
    keyword_only = ("grammar", "linking_layers", "adapter_rank", "doubt_weights", "deriving_pooling", "whole_cells")
    # `Trainer` can join batches only where they differ in one dimension.
    keys_to_ignore_at_inference: ClassVar = ["logits"]

    reasoner: str = "program"
    head_size: int = 192
    head_attention_heads: int = 4
    head_dropout: float = 0.1
    matching_layers: int = 3
    share_matching_layers: bool = True
    matching_self_attention: bool = True
    decoder_layers: int = 2
    max_changes: int = 4
    nested_changes: bool = True
    abstains: bool = True
    recompute: bool = True
    contrastive_weight: float = 0.0
    threshold: float = 0.0
    score_slope: float = 1.0
    score_shift: float = 0.0
    grammar: str = "cells"
    linking_layers: int = 3
    adapter_rank: int = 16
    doubt_weights: dict[str, float] | None = None
    deriving_pooling: str = "first"
    whole_cells: bool = True

    @property
    def has_outline(self) -> bool:
        return self.grammar == "outline"

    def check(self) -> None:
        """The model calls this, since `from_pretrained` changes settings after the constructor has run."""
        check_threshold(self.threshold)
        if self.reasoner not in ("program", "tagop"):
            raise ValueError(f"The reasoner must be program or tagop, not {self.reasoner!r}.")
        if self.reasoner == "tagop" and (self.max_changes > 1 or self.nested_changes or self.abstains):
            raise ValueError("The TAGOP reasoner needs max_changes of 0 or 1, and nested_changes and abstains off.")
        if self.grammar not in ("cells", "outline") or (self.has_outline and self.reasoner != "program"):
            raise ValueError("The grammar must be cells or, with the program reasoner, outline.")
        if self.deriving_pooling not in ("first", "assumption"):
            raise ValueError(f"deriving_pooling must be first or assumption, not {self.deriving_pooling!r}.")
        if self.adapter_rank < 1:
            raise ValueError("adapter_rank must be 1 or more.")
        if self.contrastive_weight and self.reasoner != "tagop":
            raise ValueError("contrastive_weight goes with the TAGOP reasoner.")
        for name in ("matching_layers", "decoder_layers", "linking_layers", "max_changes", "contrastive_weight"):
            if getattr(self, name) < 0:
                raise ValueError(f"{name} must be 0 or more.")
        if min(self.head_size, self.head_attention_heads) < 1 or self.head_size % self.head_attention_heads:
            raise ValueError("head_size must be a positive multiple of head_attention_heads.")
