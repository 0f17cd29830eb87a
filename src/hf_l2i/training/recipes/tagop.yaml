description: TAGOP, trained on TAT-QA and then on hypothetical questions, whose numbers it may tag. For a GPU.
pipeline: hypothetical-qa
encoder: FacebookAI/roberta-large
processor: {layout: flat, max_length: 512, max_text_length: 256}
model:
  reasoner: tagop
  head_size: 1024
  head_attention_heads: 8
  matching_layers: 0
  max_changes: 0
  nested_changes: false
  abstains: false
  recompute: false
freeze_embeddings: false
mix: {labelled: 1}
# The paper's section 4.1.
batch_size: 32
accumulation: 4
encoder_learning_rate: 5.0e-5
head_learning_rate: 5.0e-5
# The paper gives no lengths, and no settings for the first stage. Each stage here is about 50 epochs.
steps: 2400
checkpoint_steps: 200
first_stage:
  model: {matching_layers: 0, max_changes: 0, contrastive_weight: 0}
  # About their shares of TAT-QA.
  mix: {arithmetic: 42, comparison: 6, lookup: 17, span: 35}
  steps: 5000
  encoder_learning_rate: 1.5e-5
  head_learning_rate: 5.0e-4
  freeze_encoder: false
