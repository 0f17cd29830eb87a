"""Tables 4 and 5, figure 4 and appendix D of "Learning to Imagine", on the validation splits."""

from statistics import fmean

import contrast
import shares
from intervals import difference, figure

from hf_l2i.data import load_splits
from hf_l2i.hybrid_qa.inference import predict, query_for
from hf_l2i.loading import load_model
from hf_l2i.metrics import score_answer
from hf_l2i.records import with_documents
from hf_l2i.submissions.tat_qa import submitted
from hf_l2i.training.hybrid_qa.operator_groups import gold_changes, operator_group

_STAGE, _BUNDLED = "tagop/first_stage", "bundled"
_SYSTEMS = (_STAGE, "tagop", "tagop-clo", "l2i-t", "l2i-paper", "no-matching", "l2i-longer", _BUNDLED)
_CONTRASTS = [("tagop-clo", "tagop"), ("l2i-paper", "tagop"), ("l2i-paper", "tagop-clo")]
_CONTRASTS += [("l2i-paper", "l2i-t"), ("l2i-paper", "no-matching"), ("l2i-longer", "l2i-paper")]


def tables(data_dir, runs_dir):
    everything = list(load_splits("tat_hqa", data_dir, "all")["validation"])
    hypothetical, changes = [record for record in everything if record["hypothetical"]], gold_changes(everything)
    factual = list(load_splits("tat_qa", data_dir)["validation"])
    folders = {name: None if name == _BUNDLED else runs_dir / name for name in _SYSTEMS}
    found = {name: _answered(folder, hypothetical) for name, folder in folders.items()}
    exact = {name: [score for score, _, _ in own] for name, own in found.items()}

    yield [
        ["System", f"Exact match on {len(hypothetical)}", "F1"],
        *([name, figure(exact[name]), figure([f1 for _, f1, _ in own])] for name, own in found.items()),
    ]
    yield [["Systems", "Difference"], *([f"{a} - {b}", difference(exact[a], exact[b])] for a, b in _CONTRASTS)]
    shown = {name: exact[name] for name in ("tagop", "l2i-t", "l2i-paper", "l2i-longer", _BUNDLED)}
    yield _by_group([record["answer_type"] for record in hypothetical], shown)
    yield _by_group([operator_group(changes.get(record["uid"])) for record in hypothetical], shown)
    kept = {name: [own[0] for own in _answered(folders[name], factual)] for name in (_STAGE, "l2i-paper")}
    yield [*_by_group([record["answer_type"] for record in factual], kept), _by_group(["all"] * len(factual), kept)[1]]
    gold = [changes.get(record["uid"]) for record in hypothetical]
    yield [
        ["System", "Questions with one change", "Operator", "Target"],
        *([name, *_accuracies(found[name], gold)] for name in ("l2i-paper", "no-matching", "l2i-longer")),
    ]
    yield shares.table(everything)
    yield contrast.table(hypothetical, runs_dir, (_STAGE, "tagop", "tagop-clo"))


def _answered(folder, records):
    """Each record's exact match, F1 and predicted changes, as `hf-l2i predict` answers."""
    model, processor = load_model("hypothetical-qa", folder)
    queries = [
        query_for(processor, document, record["question"], recompute=model.config.recompute, force_answer=True)
        for record, document in with_documents(records)
    ]
    return [
        (
            *score_answer(*submitted(own.outcome), record["answer"], record["scale"], record["answer_type"]),
            own.chosen.sketch.changes if own.chosen and own.chosen.sketch else (),
        )
        for own, record in zip(predict(model, processor, queries, progress=True), records, strict=True)
    ]


def _by_group(groups, systems):
    rows = [["Questions", "Size", *systems]]
    for name in sorted(set(groups)):
        places = [index for index, group in enumerate(groups) if group == name]
        rows.append([name, str(len(places)), *(f"{100 * fmean(s[i] for i in places):.1f}" for s in systems.values())])
    return rows


def _accuracies(found, gold):
    pairs = [
        (own, wanted[0])
        for (_, _, own), wanted in zip(found, gold, strict=True)
        if operator_group(wanted) not in ("unknown", "several")
    ]
    operators = [[step.op for change in own for step in change.steps] == [wanted.steps[0].op] for own, wanted in pairs]
    targets = [[change.target for change in own] == [wanted.target] for own, wanted in pairs]
    return str(len(pairs)), figure(operators), figure(targets)
