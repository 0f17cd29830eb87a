"""The headline metrics on validation, as `hf-l2i predict` answers, with the seconds that it took."""

from time import perf_counter

from hf_l2i.metrics import score_answers, score_detection, score_spans
from hf_l2i.submissions.semeval import official_offsets


def questions(splits, backend):
    from hf_l2i.loading import load_model
    from hf_l2i.submissions.prediction import predict_records

    model, processor = load_model("hypothetical-qa", None, backend)
    figures, start = {}, perf_counter()
    for title, records in ("TAT-HQA", splits["tat_hqa"]), ("TAT-QA", splits["tat_qa"]):
        answers = predict_records(model, processor, records, progress=False)
        scores = score_answers([{"answer": answer, "scale": scale} for answer, scale in answers], records)
        figures[f"{title} exact match on {len(records)}"] = scores["exact_match"]
        figures[f"{title} F1"] = scores["f1"]
    return figures, perf_counter() - start


def sentences(splits, backend):
    from hf_l2i.counterfactual.finding import find
    from hf_l2i.loading import load_model

    model, tokenizer = load_model("counterfactual-detection", None, backend)
    rows, start = (splits["detection"], splits["spans"]), perf_counter()
    detected = find(model, tokenizer, [row["sentence"] for row in rows[0]])
    pointed = find(model, tokenizer, [row["sentence"] for row in rows[1]], threshold=0)
    detection = score_detection([f.passes(model.config.threshold) for f in detected], [r["label"] for r in rows[0]])
    spans = score_spans([official_offsets(finding.spans) for finding in pointed], rows[1])
    return {
        f"Detection F1 on {len(detected):,}": detection["f1"],
        f"Span F1 on {len(pointed)}": spans["f1"],
        "Span exact match": spans["exact_match"],
    }, perf_counter() - start
