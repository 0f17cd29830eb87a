"""CNRL's table 3 and its ablations, on the validation splits."""

from intervals import difference, figure, mean

from hf_l2i.counterfactual.finding import find
from hf_l2i.data import load_splits
from hf_l2i.loading import load_model
from hf_l2i.metrics import score_spans
from hf_l2i.submissions.semeval import official_offsets

_HIT, _FALSE_ALARM, _MISS = 3, 2, 1


def tables(data_dir, runs_dir):
    for subtask, grade, statistic, names in (
        ("detection", _outcomes, _f1, ("cnrl-detection", "no-cnn-detection")),
        ("spans", _span_f1s, mean, ("cnrl-spans", "no-cnn-spans", "no-transfer")),
    ):
        rows = list(load_splits("semeval2020_task5", data_dir, subtask)["validation"])
        graded = {name: grade(*load_model("counterfactual-detection", runs_dir / name), rows) for name in names}
        yield [
            ["System", f"F1 on {len(rows):,}", f"{names[0]} less this"],
            *(
                [name, figure(own, statistic), "" if name == names[0] else difference(graded[names[0]], own, statistic)]
                for name, own in graded.items()
            ),
        ]


def _outcomes(model, tokenizer, rows):
    findings = find(model, tokenizer, [row["sentence"] for row in rows])
    return [2 * own.passes(model.config.threshold) + row["label"] for own, row in zip(findings, rows, strict=True)]


def _f1(outcomes):
    hits, false_alarms, misses = ((outcomes == kind).sum(axis=-1) for kind in (_HIT, _FALSE_ALARM, _MISS))
    return 200 * hits / (2 * hits + false_alarms + misses)


def _span_f1s(model, tokenizer, rows):
    findings = find(model, tokenizer, [row["sentence"] for row in rows], threshold=0)
    pairs = zip(findings, rows, strict=True)
    return [score_spans([official_offsets(own.spans)], [row])["f1"] / 100 for own, row in pairs]
