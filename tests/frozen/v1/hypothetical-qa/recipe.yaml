description: The bundled question answerer. MiniLM-L6 on TAT-QA train and generated
  questions, sized for two CPU cores.
pipeline: hypothetical-qa
encoder: cross-encoder/ms-marco-MiniLM-L6-v2
steps: 9000
encoder_options:
  hidden_dropout_prob: 0.0
  attention_probs_dropout_prob: 0.0
model:
  threshold: 0.4
first_stage: {}
start_from: ''
batch_size: 12
accumulation: 1
encoder_learning_rate: 0.0001
head_learning_rate: 0.0007
warmup: 0.04
weight_decay: 0.01
averaged_share: 0.15
freeze_embeddings: true
freeze_encoder: false
calibrate: true
precision: auto
checkpoint_steps: 4500
seed: 0
format_version: 1
mix:
  arithmetic: 6
  comparison: 1.5
  lookup: 5
  span: 7.5
  written: 1.5
  invented: 4
  imagined_arithmetic: 23
  imagined_comparison: 3.5
  imagined_lookup: 2
  imagined_written: 14
  imagined_invented: 32
  labelled: 30
processor: {}
narrowed_share: 0.85
unanswerable_share: 0.08
