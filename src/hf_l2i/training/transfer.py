"""Starts a model from an earlier run's weights, as both papers' second stages do."""

from typing import Any

from hf_l2i.loading import load_model


def transfer(model: Any, earlier: str) -> Any:
    """The base architecture carries over, and so does any head that both models have. Returns the earlier tokenizer."""
    source, preprocessor = load_model(model.config.pipeline_task, earlier)
    weights = source.state_dict()
    shapes = [
        {name: tensor.shape for name, tensor in state.items() if not _is_optional(name)}
        for state in (weights, model.state_dict())
    ]
    if shapes[0] != shapes[1]:
        raise ValueError(f"{earlier} has another encoder or base architecture than the recipe's.")
    model.load_state_dict(weights, strict=False)
    return getattr(preprocessor, "tokenizer", preprocessor)


def _is_optional(name: str) -> bool:
    parts = name.split(".")
    return parts[0] != "encoder" and any(part.endswith("_head") or part == "matching_block" for part in parts)
