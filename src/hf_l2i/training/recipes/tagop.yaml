description: TAGOP, trained on both kinds of question and then on hypothetical ones, whose numbers it may tag. For a GPU.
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
  whole_cells: false
freeze_embeddings: false
mix: {labelled: 1}
# Without TAT-HQA's train split: about the shares of its answer types (the paper's table 1), and a more even share of the
# deriving operators than its own, in which 86% are SWAP.
stand_in: {imagined_arithmetic: 84, imagined_comparison: 10, imagined_multi_span: 1.5, imagined_lookup: 4.5}
operators: {SWAP: 58, ADD: 9, MINUS: 9, MULTIPLY: 4, DIVISION: 3, PERCENT_INC: 7, PERCENT_DEC: 7, SWAP_MIN_NUM: 3}
# Section 4.1 gives a batch of 32, 4 accumulation steps and a rate of 5e-5. The authors' code divides the batch by the
# accumulation, and keeps that rate for the heads.
batch_size: 8
accumulation: 4
encoder_learning_rate: 1.5e-6
head_learning_rate: 5.0e-5
# The paper gives no lengths, and no settings for the first stage. Each stage here is about 50 epochs.
steps: 10000
checkpoint_steps: 800
first_stage:
  model: {matching_layers: 0, max_changes: 0, contrastive_weight: 0}
  # The authors' code trains it on both data sets together. These are about their shares.
  mix: {arithmetic: 28, comparison: 4, lookup: 11, span: 24, labelled: 33}
  steps: 30000
  encoder_learning_rate: 1.5e-5
  head_learning_rate: 5.0e-4
  freeze_encoder: false
