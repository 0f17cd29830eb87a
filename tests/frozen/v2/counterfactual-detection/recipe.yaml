description: counterfactual-base with financial sentences, a teacher's judgements,
  and a gate in front of the network.
pipeline: counterfactual-detection
encoder: FacebookAI/roberta-base
steps: 2400
encoder_options:
  hidden_dropout_prob: 0.1
  attention_probs_dropout_prob: 0.0
model:
  threshold: 0.45
first_stage: {}
start_from: ''
batch_size: 16
accumulation: 1
encoder_learning_rate: 0.0005
head_learning_rate: 0.0005
warmup: 0.05
weight_decay: 0.01
averaged_share: 0.6
freeze_embeddings: true
freeze_encoder: false
calibrate: true
precision: auto
checkpoint_steps: 600
seed: 0
format_version: 1
lora_rank: 16
frozen_layers: 0
hard_negatives: 0.3
other_negatives: 0.33
everyday_sentences: true
casual_share: 0.06
financial_sentences: true
teacher: counterfactual-teacher
teacher_share: 0.5
unlabelled_sentences: 600
gate_recall: 0.995
