description: The bundled question answerer. The outline grammar on MiniLM-L6, sized
  for two CPU cores.
pipeline: hypothetical-qa
encoder: sentence-transformers/all-MiniLM-L6-v2
steps: 5600
encoder_options:
  hidden_dropout_prob: 0.0
  attention_probs_dropout_prob: 0.0
model:
  grammar: outline
  head_size: 256
  head_attention_heads: 8
  matching_layers: 1
  adapter_rank: 32
  max_changes: 6
  threshold: 0.5
first_stage:
  steps: 9000
  encoder_learning_rate: 0.0007
  head_learning_rate: 0.0007
  averaged_share: 0.1
  seed: 0
  mix:
    worded: 56
    finqa: 5.5
    lookup: 4.5
    span: 7
    imagined_arithmetic: 13.5
    imagined_comparison: 2
    imagined_invented: 3
start_from: ''
batch_size: 16
accumulation: 1
encoder_learning_rate: 0.0006
head_learning_rate: 0.0005
warmup: 0.04
weight_decay: 0.01
averaged_share: 0.15
freeze_embeddings: true
freeze_encoder: false
calibrate: true
precision: auto
checkpoint_steps: 2800
seed: 1
format_version: 1
mix:
  worded: 60
  finqa: 4
  arithmetic: 6
  comparison: 1.5
  lookup: 5
  span: 9
  imagined_arithmetic: 10.5
  imagined_comparison: 1.5
  imagined_lookup: 1
  imagined_invented: 1.5
  labelled: 12
processor:
  layout: outline
  max_text_length: 192
narrowed_share: 0.0
unanswerable_share: 0.03
vary_mentions: true
stand_in: {}
operators: {}
