"""What the speeds are compared with, each in inputs a second, on torch in float32."""

from statistics import median

from timing import seconds


def roberta_large():
    sizes = {"hidden_size": 1024, "num_hidden_layers": 24, "num_attention_heads": 16, "intermediate_size": 4096}
    return _passes("roberta", 3, max_position_embeddings=514, **sizes)


def bert_base():
    return _passes("bert", 7)


def stock_pipeline(texts):
    import transformers

    from hf_l2i.loading import load_model

    model, tokenizer = load_model("counterfactual-detection", None)
    config = transformers.AutoConfig.for_model(**model.config.encoder_config.to_dict())
    classifier = transformers.AutoModelForSequenceClassification.from_config(config).eval()
    classifier.base_model.load_state_dict(model.encoder.state_dict())
    pipeline = transformers.pipeline("text-classification", model=classifier, tokenizer=tokenizer, device="cpu")
    pipeline("It rained.")
    # The better of two batch sizes, since it pads each batch to its longest.
    return len(texts) / min(seconds(pipeline, texts, batch_size=size, truncation=True) for size in (4, 32))


def _passes(family, count, **settings):
    """With random weights, at 512 tokens. The first pass only warms up."""
    import torch
    import transformers

    model = transformers.AutoModel.from_config(transformers.AutoConfig.for_model(family, **settings)).eval()
    tokens = torch.randint(5, 1000, (1, 512))
    with torch.inference_mode():
        return 1 / median([seconds(model, tokens) for _ in range(count + 1)][1:])
