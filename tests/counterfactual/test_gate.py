import csv

import pytest
import torch
from sentence_samples import SPANS, write_rows
from transformers import AutoTokenizer

import hf_l2i
from hf_l2i.counterfactual.gate import cues, gate_logit
from hf_l2i.training.counterfactual.examples import EVERYDAY, Example, read_marked
from hf_l2i.training.counterfactual.gating import fit_gate, presumed_factual, threshold_for

PLAIN, FAINT, CUED = "Sales rose 4.5%.", "We had a good year.", "Had we hedged, we would have gained."
GATE = {"": 0.001, "had": 0.004, "had ... would": 0.5}


@pytest.fixture
def gated(encoders, tmp_path):
    """Its network calls everything counterfactual, so whatever is not was cleared."""
    model = hf_l2i.AttnCNNForCounterfactual.from_encoder(encoders("bert"), gate=GATE, gate_threshold=0.01)
    model.detection_head.bias.data += 20
    model.save_pretrained(tmp_path)
    AutoTokenizer.from_pretrained(encoders("bert")).save_pretrained(tmp_path)
    return hf_l2i.pipeline("counterfactual-detection", tmp_path)


def test_a_cleared_sentence_has_the_gates_score(gated):
    plain, faint, cued = gated(f"{PLAIN} {FAINT} {CUED}")
    assert (plain["score"], faint["score"]) == pytest.approx((0.001 / 1.001, 0.005 / 1.005), abs=1e-6)
    assert (plain["antecedent"], cued["counterfactual"]) == (None, True)


@pytest.mark.parametrize(("threshold", "found"), [(0.9, 1), (0.5, 1), (0.2, 2), (0.01, 3), (0, 3)])
def test_a_lower_threshold_opens_the_gate(gated, threshold, found):
    assert sum(own["counterfactual"] for own in gated(f"{PLAIN} {FAINT} {CUED}", threshold=threshold)) == found


def test_the_attention_picture_gives_the_verdict_of_detect(gated, run, tmp_path):
    assert run("attention", PLAIN, "--model", tmp_path, "--output", tmp_path / "page.html")[0] == 0
    assert "Not counterfactual, score 0.00" in (tmp_path / "page.html").read_text()


def test_a_submission_of_spans_goes_past_the_gate(gated, run, tmp_path):
    given, made = write_rows(tmp_path / "in.csv", [SPANS[0] | {"sentence": PLAIN}]), tmp_path / "out.csv"
    assert run("predict", "semeval_spans", given, "--model", tmp_path, "--output", made)[0] == 0
    [row] = csv.DictReader(made.read_text().splitlines())
    assert int(row["antecedent_endid"]) >= int(row["antecedent_startid"]) >= 0


def test_training_removes_the_gate(gated):
    # With `compute_loss_func`, `Trainer` keeps the labels from the model.
    batch = {"input_ids": torch.ones(2, 5, dtype=torch.long)}
    gated.model(**batch)
    assert gated.model.config.gate == GATE
    gated.model.train()(**batch)
    assert gated.model.config.gate is None


def test_other_words_cannot_hide_a_cue():
    assert gate_logit(GATE, f"{CUED[:-1]} and {'so on ' * 200}.") == gate_logit(GATE, CUED)
    assert cues("We’d lost 1,200.5") == cues("we'd lost 7")


@pytest.mark.parametrize(
    ("typed", "spelled"),
    [
        ("We should've sold.", "We should have sold."),
        ("It wouldve worked.", "It would have worked."),
        ("We could of won.", "We could have won."),
        ("We shouldnt have sold.", "We should not have sold."),
        ("We hadn’t hedged.", "We had not hedged."),
        ("We'd've won.", "We'd have won."),
        ("Weʼd be richer.", "We'd be richer."),
        ("It wo\xaduld\xa0sell.", "It would sell."),
        ("‘If only,’ he said.", "' If only, ' he said."),
    ],
)
def test_the_gate_reads_words_however_they_are_typed(typed, spelled):
    assert cues(typed) == cues(spelled)


def test_a_fitted_gate_passes_what_it_was_set_for():
    examples = read_marked(EVERYDAY)
    odds, positives = fit_gate(examples), [own.sentence for own in examples if own.counterfactual]
    cut = torch.tensor(threshold_for(odds, positives, 0.95)).logit().item()
    assert sum(gate_logit(odds, sentence) >= cut for sentence in positives) >= 0.95 * len(positives)
    assert gate_logit(odds, PLAIN) < gate_logit(odds, "I wish it.") and gate_logit(odds, "I wish it.") > cut


def test_unlabelled_sentences_unlearn_a_chance_cue():
    labelled = [Example("Lucky for us.", True)] * 10 + [Example("It rained.", False)] * 10
    unlabelled = presumed_factual([*["Lucky for us."] * 500, CUED])
    assert [example.sentence for example in unlabelled] == ["Lucky for us."] * 500
    before, after = (gate_logit(fit_gate(own), "Lucky for us.") for own in (labelled, labelled + unlabelled))
    assert after < before - 3
