description: The bundled detector. counterfactual-base, then a second stage that adds financial sentences and a gate.
extends: counterfactual-base
seed: 1
steps: 1000
checkpoint_steps: 500
encoder_learning_rate: 4.0e-4
head_learning_rate: 2.0e-4
lora_rank: 8
financial_sentences: true
model_labelled_repeats: 3
gate_recall: 0.995
# counterfactual-base's own settings.
first_stage:
  seed: 0
  steps: 2400
  checkpoint_steps: 1200
  encoder_learning_rate: 5.0e-4
  head_learning_rate: 5.0e-4
  lora_rank: 16
  financial_sentences: false
  model_labelled_repeats: 1
  gate_recall: 0
