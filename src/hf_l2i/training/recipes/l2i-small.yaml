description: The bundled question answerer. MiniLM-L6 on TAT-QA train with generated assumptions, sized for two CPU cores.
pipeline: hypothetical-qa
encoder: cross-encoder/ms-marco-MiniLM-L6-v2
encoder_options:
  # Dropout is slow on a CPU, and new assumptions at every draw regularise well enough.
  hidden_dropout_prob: 0.0
  attention_probs_dropout_prob: 0.0
steps: 4000
batch_size: 12
encoder_learning_rate: 9.0e-5
head_learning_rate: 7.0e-4
checkpoint_steps: 1000
narrowed_share: 0.85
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
  # TAT-HQA's own questions, if its train split is there.
  labelled: 40
