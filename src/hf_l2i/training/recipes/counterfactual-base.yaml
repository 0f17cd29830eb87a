description: A detector. RoBERTa-base with LoRA on both SemEval subtasks at once, sized for two CPU cores.
pipeline: counterfactual-detection
encoder: FacebookAI/roberta-base
encoder_options:
  hidden_dropout_prob: 0.1
  # The CNN would see the dropped weights.
  attention_probs_dropout_prob: 0.0
model:
  # For a calibrated score, F1 is best at a threshold of about half of itself.
  threshold: 0.45
steps: 2400
averaged_share: 0.6
batch_size: 16
encoder_learning_rate: 5.0e-4
head_learning_rate: 5.0e-4
warmup: 0.05
checkpoint_steps: 1200
lora_rank: 16
hard_negatives: 0.3
other_negatives: 0.33
everyday_sentences: true
casual_share: 0.06
calibrate: true
