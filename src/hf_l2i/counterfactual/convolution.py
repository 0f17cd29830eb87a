"""The CNN over attention weights (section 3.1 of the paper), under a mask so that padding changes nothing."""

import torch
from torch import nn

from .configuration_attn_cnn import AttnCNNConfig


class LinearBlock(nn.Sequential):
    def __init__(self, inputs: int, outputs: int, dropout: float) -> None:
        super().__init__(nn.Linear(inputs, outputs), nn.ReLU(), nn.Dropout(dropout))


class MaskedBatchNorm(nn.BatchNorm2d):
    """Batch normalisation over the unmasked cells, renormalised to the running statistics (Ioffe, 2017).

    Attention weights shrink as a sentence grows, so a batch of one length has statistics unlike those of inference.
    """

    running_mean: torch.Tensor
    running_var: torch.Tensor

    def forward(self, maps: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:  # type: ignore[override]
        if not self.training:
            return super().forward(maps)
        maps, cells = maps.float(), mask.float().sum()
        mean = (maps * mask).sum(dim=(0, 2, 3)) / cells
        centred = maps - mean[:, None, None]
        variance = (centred.square() * mask).sum(dim=(0, 2, 3)) / cells
        deviation = (variance + self.eps).sqrt()
        with torch.no_grad():
            self.running_mean.lerp_(mean.to(self.running_mean.dtype), self.momentum or 0.0)
            self.running_var.lerp_(variance.to(self.running_var.dtype), self.momentum or 0.0)
            running_deviation = (self.running_var.float() + self.eps).sqrt()
            stretch, shift = deviation / running_deviation, (mean - self.running_mean) / running_deviation
        scale, offset = self.weight * stretch / deviation, self.weight * shift + self.bias
        return (centred * scale[:, None, None] + offset[:, None, None]).to(self.weight.dtype)


class ConvolutionalBlock(nn.Module):
    def __init__(self, inputs: int, outputs: int, dropout: float) -> None:
        super().__init__()
        self.convolution = nn.Conv2d(inputs, outputs, kernel_size=3, padding=1, bias=False)
        self.norm = MaskedBatchNorm(outputs)
        self.dropout = nn.Dropout2d(dropout)

    def forward(self, maps: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        # Zeroed, the padding looks to the next convolution like the edge of an unpadded map.
        return self.dropout(self.norm(self.convolution(maps), mask).relu()) * mask


class AttentionCNN(nn.Module):
    def __init__(self, config: AttnCNNConfig) -> None:
        super().__init__()
        heads = config.last_layers * config.encoder_config.num_attention_heads
        widths = [heads] + [config.cnn_channels] * (config.cnn_blocks - 1)
        self.blocks = nn.ModuleList(
            ConvolutionalBlock(width, config.cnn_channels, config.head_dropout) for width in widths
        )
        self.linear_block = LinearBlock(2 * config.cnn_channels, config.attention_embedding_size, config.head_dropout)

    def forward(self, weights: torch.Tensor, present: torch.Tensor) -> torch.Tensor:
        """From `weights` [batch, heads, tokens, tokens] and `present` [batch, tokens] to the attention embedding."""
        mask = (present[:, None, :, None] & present[:, None, None, :]).to(weights.dtype)
        maps = weights * mask
        for block in self.blocks:
            maps = block(maps, mask)
        # Nothing is negative after a ReLU, so the zeroed padding is never a maximum that matters.
        mean = maps.sum(dim=(2, 3), dtype=torch.float32) / mask.sum(dim=(2, 3), dtype=torch.float32).clamp(min=1)
        return self.linear_block(torch.cat([mean.to(maps.dtype), maps.amax(dim=(2, 3))], dim=-1))
