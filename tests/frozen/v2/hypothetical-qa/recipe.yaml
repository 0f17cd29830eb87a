description: The outline grammar on MiniLM-L6, with written questions, TAT-QA and
  FinQA. Sized for two CPU cores.
pipeline: hypothetical-qa
encoder: sentence-transformers/all-MiniLM-L6-v2
steps: 9000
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
first_stage: {}
start_from: ''
batch_size: 16
accumulation: 1
encoder_learning_rate: 0.0007
head_learning_rate: 0.0007
warmup: 0.04
weight_decay: 0.01
averaged_share: 0.1
freeze_embeddings: true
freeze_encoder: false
calibrate: true
precision: auto
checkpoint_steps: 3000
seed: 0
format_version: 1
mix:
  worded: 56
  finqa: 5.5
  arithmetic: 6
  comparison: 1.5
  lookup: 4.5
  span: 7
  imagined_arithmetic: 13.5
  imagined_comparison: 2
  imagined_lookup: 1
  imagined_invented: 3
  labelled: 12
processor:
  layout: outline
  max_text_length: 128
narrowed_share: 0.0
unanswerable_share: 0.03
vary_mentions: true
stand_in: {}
operators: {}
