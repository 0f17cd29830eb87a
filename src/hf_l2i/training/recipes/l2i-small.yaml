description: The cells grammar on MiniLM-L6, with TAT-QA train and generated questions. Sized for two CPU cores.
pipeline: hypothetical-qa
encoder: cross-encoder/ms-marco-MiniLM-L6-v2
encoder_options:
  # Dropout is slow on a CPU, and new assumptions at every draw regularise well enough.
  hidden_dropout_prob: 0.0
  attention_probs_dropout_prob: 0.0
model:
  threshold: 0.4
steps: 9000
batch_size: 12
encoder_learning_rate: 1.0e-4
head_learning_rate: 7.0e-4
averaged_share: 0.15
checkpoint_steps: 4500
narrowed_share: 0.85
unanswerable_share: 0.08
calibrate: true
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
  # TAT-HQA's own questions, if its train split is there.
  labelled: 30
