description: CNRL's detector, with all of RoBERTa-base trained on subtask 1. For a GPU.
pipeline: counterfactual-detection
encoder: FacebookAI/roberta-base
model: {span_head: none, max_tokens: 512}
freeze_embeddings: false
# The paper gives no rates, batch size or length. This is about five epochs.
steps: 3700
batch_size: 16
encoder_learning_rate: 2.0e-5
head_learning_rate: 2.0e-4
