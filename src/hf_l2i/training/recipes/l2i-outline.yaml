description: The bundled question answerer. The outline grammar on MiniLM-L6, sized for two CPU cores.
pipeline: hypothetical-qa
encoder: sentence-transformers/all-MiniLM-L6-v2
encoder_options:
  # Dropout is slow on a CPU, and new wording at every draw regularises well enough.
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
processor:
  layout: outline
  max_text_length: 192
steps: 5600
batch_size: 16
encoder_learning_rate: 6.0e-4
head_learning_rate: 5.0e-4
averaged_share: 0.15
checkpoint_steps: 2800
seed: 1
first_stage:
  steps: 9000
  encoder_learning_rate: 7.0e-4
  head_learning_rate: 7.0e-4
  averaged_share: 0.1
  seed: 0
unanswerable_share: 0.03
calibrate: true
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
  # TAT-HQA's own questions, if its train split is there.
  labelled: 12
