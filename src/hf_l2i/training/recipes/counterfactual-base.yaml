description: The bundled detector. RoBERTa-base with LoRA on both SemEval subtasks at once, sized for two CPU cores.
pipeline: counterfactual-detection
encoder: FacebookAI/roberta-base
encoder_options:
  hidden_dropout_prob: 0.05
  # The CNN would see the dropped weights.
  attention_probs_dropout_prob: 0.0
steps: 3000
batch_size: 16
encoder_learning_rate: 5.0e-4
head_learning_rate: 5.0e-4
warmup: 0.05
checkpoint_steps: 1000
lora_rank: 16
frozen_layers: 3
hard_negatives: 0.22
other_negatives: 0.24
everyday_sentences: true
casual_share: 0.06
calibrate: true
