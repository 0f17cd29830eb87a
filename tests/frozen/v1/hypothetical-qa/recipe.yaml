description: The bundled question answerer. MiniLM-L6 on TAT-QA train with generated
  assumptions, sized for two CPU cores.
pipeline: hypothetical-qa
encoder: cross-encoder/ms-marco-MiniLM-L6-v2
steps: 4000
encoder_options:
  hidden_dropout_prob: 0.0
  attention_probs_dropout_prob: 0.0
model: {}
batch_size: 12
encoder_learning_rate: 9.0e-05
head_learning_rate: 0.0007
warmup: 0.04
weight_decay: 0.01
freeze_embeddings: true
precision: auto
checkpoint_steps: 1000
seed: 0
format_version: 1
mix:
  arithmetic: 8
  comparison: 2
  lookup: 8
  span: 13
  written: 2
  imagined_arithmetic: 39
  imagined_comparison: 6
  imagined_lookup: 4
  imagined_written: 18
  labelled: 40
narrowed_share: 0.85
