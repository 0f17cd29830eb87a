"""Fine-tune the detector on your own labelled sentences. docs/training.md has the file's format.

python examples/finetune_sentences.py TRAIN.jsonl VALIDATION.jsonl OUTPUT
"""

import argparse

from transformers import Trainer, TrainingArguments, set_seed

import hf_l2i

parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
parser.add_argument("train")
parser.add_argument("validation")
parser.add_argument("output")
parser.add_argument("--model", help="a folder or Hub id to start from (default: the bundled model)")
parser.add_argument("--epochs", type=int, default=3)
parser.add_argument("--learning-rate", type=float, default=1e-5)
parser.add_argument("--resume", action="store_true", help="go on from the last checkpoint in the output folder")
options = parser.parse_args()

set_seed(0)
pipeline = hf_l2i.pipeline("counterfactual-detection", options.model)
model, tokenizer = pipeline.model, pipeline.tokenizer
# The gate suits only the weights that it came with.
model.config.gate = None
model.get_input_embeddings().requires_grad_(False)
train = hf_l2i.SentenceDataset(options.train, model, tokenizer)
validation = hf_l2i.SentenceDataset(options.validation, model, tokenizer)

arguments = TrainingArguments(
    options.output,
    num_train_epochs=options.epochs,
    learning_rate=options.learning_rate,
    per_device_train_batch_size=8,
    gradient_accumulation_steps=2,
    eval_strategy="epoch",
    save_strategy="epoch",
    save_total_limit=2,
    load_best_model_at_end=True,
    metric_for_best_model="loss",
    dataloader_pin_memory=False,
)
trainer = Trainer(
    model,
    arguments,
    data_collator=train.collate,
    train_dataset=train,
    eval_dataset=validation,
    compute_metrics=validation.compute_metrics,
    processing_class=tokenizer,
)
trainer.train(resume_from_checkpoint=options.resume)
trainer.save_model()
trainer.save_metrics("eval", trainer.evaluate())
