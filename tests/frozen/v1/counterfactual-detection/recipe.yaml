description: The bundled detector. RoBERTa-base with LoRA on both SemEval subtasks
  at once, sized for two CPU cores.
pipeline: counterfactual-detection
encoder: FacebookAI/roberta-base
steps: 3000
encoder_options:
  hidden_dropout_prob: 0.05
  attention_probs_dropout_prob: 0.0
model: {}
first_stage: {}
start_from: ''
batch_size: 16
accumulation: 1
encoder_learning_rate: 0.0005
head_learning_rate: 0.0005
warmup: 0.05
weight_decay: 0.01
averaged_share: 0.0
freeze_embeddings: true
freeze_encoder: false
calibrate: true
precision: auto
checkpoint_steps: 1000
seed: 0
format_version: 1
lora_rank: 16
frozen_layers: 3
hard_negatives: 0.22
other_negatives: 0.24
everyday_sentences: true
casual_share: 0.06
