description: The bundled detector. RoBERTa-base with LoRA on both SemEval subtasks
  at once, sized for two CPU cores.
pipeline: counterfactual-detection
encoder: FacebookAI/roberta-base
steps: 2400
encoder_options:
  hidden_dropout_prob: 0.1
  attention_probs_dropout_prob: 0.0
model: {}
batch_size: 16
encoder_learning_rate: 0.0005
head_learning_rate: 0.0005
warmup: 0.05
weight_decay: 0.01
averaged_share: 0.6
freeze_embeddings: true
calibrate: true
precision: auto
checkpoint_steps: 1200
seed: 0
format_version: 1
start_from: ''
lora_rank: 16
frozen_layers: 0
hard_negatives: 0.3
other_negatives: 0.33
everyday_sentences: true
casual_share: 0.06
