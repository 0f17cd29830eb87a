description: CNRL's span regression on BERT-base, fine-tuned from a detector. For a GPU.
extends: cnrl-detection
encoder: google-bert/bert-base-uncased
model: {detection_head: false, span_head: regression}
# About ten epochs.
steps: 2000
first_stage:
  model: {detection_head: true, span_head: none}
  steps: 3700
