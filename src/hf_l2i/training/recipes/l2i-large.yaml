description: The default design on RoBERTa-large, with TAT-HQA's train split. For a GPU.
extends: l2i-small
encoder: FacebookAI/roberta-large
encoder_options: {hidden_dropout_prob: 0.1, attention_probs_dropout_prob: 0.1}
model: {head_size: 512, head_attention_heads: 8}
steps: 30000
batch_size: 32
encoder_learning_rate: 1.5e-5
head_learning_rate: 3.0e-4
checkpoint_steps: 2500
narrowed_share: 0.2
