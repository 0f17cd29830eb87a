description: A larger detector for others to learn from. LoRA on the upper half of RoBERTa-large.
extends: counterfactual-base
encoder: FacebookAI/roberta-large
steps: 1200
checkpoint_steps: 300
averaged_share: 0.4
encoder_learning_rate: 3.0e-4
frozen_layers: 12
hard_negatives: 0.25
other_negatives: 0.1
financial_sentences: true
