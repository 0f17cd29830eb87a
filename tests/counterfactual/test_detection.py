"""The pipeline: its mechanics on a random model, and its behaviour on the bundled one."""

import functools
import io
import json

import pytest
import transformers
from hypothesis import given, settings
from hypothesis import strategies as st
from sentence_samples import FAMILIES, HEDGED

import hf_l2i
from hf_l2i.counterfactual import pipeline_attn_cnn
from hf_l2i.counterfactual.finding import cleared

PIECES = [
    "Had we hedged,",
    "I wish",
    "café",
    "e\u0301",
    "🙂",
    "👩‍👩‍👧",
    "“",
    "”",
    "’",
    "—",
    "\r\n",
    " ",
    ". ",
    "<s>",
    "\ud83d",
]
TEXTS = st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=25).map("".join)


@pytest.fixture(scope="module")
def tiny(tiny_detector):
    return functools.cache(lambda *a, **k: hf_l2i.pipeline("counterfactual-detection", tiny_detector(*a, **k)))


def texts(result):
    return tuple(result[name] and result[name]["text"] for name in ("antecedent", "consequent"))


def assert_located(text, results):
    for result in json.loads(json.dumps(results)):
        for part in filter(None, (result, result["antecedent"], result["consequent"])):
            assert json.dumps(text[part["start"] : part["end"]]) == json.dumps(part["text"])
            assert result["start"] <= part["start"] <= part["end"] <= result["end"]


@pytest.mark.parametrize(("family", "span_head"), [*((f, "pointer") for f in FAMILIES), ("bert", "regression")])
@settings(max_examples=40)
@given(TEXTS, st.booleans())
def test_offsets_point_into_the_input(tiny, family, span_head, text, lines):
    assert_located(text, tiny(family, span_head=span_head, max_tokens=24)(text, lines=lines, threshold=0))


@pytest.mark.parametrize("text", ["", " \r\n\t", io.StringIO()])
def test_empty_input_gives_no_results(tiny, text):
    assert list(tiny().stream(text)) == []


def test_texts_and_streams_give_the_same_results(tiny):
    documents = [f"{HEDGED} We did not.", "", "Fine."]
    together = tiny()(documents)
    assert [len(results) for results in together] == [2, 0, 1]
    for document, results in zip(documents, together, strict=True):
        expected = [result | {"score": pytest.approx(result["score"], abs=1e-5)} for result in results]
        assert tiny()(document, batch_size=1) == list(tiny().stream(io.StringIO(document))) == expected


def test_a_blank_line_gives_a_result_that_is_never_counterfactual(tiny):
    results = tiny()("One. Two.\n\nThree", lines=True, threshold=0)
    assert [(r["text"], r["counterfactual"]) for r in results] == [("One. Two.", True), ("", False), ("Three", True)]


def test_the_libraries_own_pipeline_call_takes_the_options(tiny_detector):
    hf_l2i.register()
    detect = transformers.pipeline("counterfactual-detection", model=str(tiny_detector()), lines=True, threshold=0)
    assert [result["counterfactual"] for result in detect("One. Two.")] == [True]


def test_a_stream_is_read_only_a_little_ahead_of_its_results(tiny, monkeypatch):
    monkeypatch.setattr(pipeline_attn_cnn, "_CHUNK_CHARACTERS", 500)
    source = io.StringIO("The sun rose over the quiet harbour today. " * 100)
    leads = [source.tell() - result["end"] for result in tiny("bert").stream(source)]
    assert len(leads) == 100
    assert max(leads) < 700  # A chunk, the splitter's look ahead and a sentence.


@pytest.mark.parametrize(
    ("inputs", "options", "error", "message"),
    [
        (b"bytes", {}, TypeError, "not bytes"),
        (None, {}, TypeError, "not NoneType"),
        (["fine", 3], {}, TypeError, "not int"),
        (io.StringIO("text"), {}, TypeError, "stream"),
        ("text", {"threshold": 50}, ValueError, "between 0 and 1"),
        ("text", {"batch_size": 0}, ValueError, "at least 1"),
    ],
)
def test_bad_input_names_its_cause(tiny, inputs, options, error, message):
    with pytest.raises(error, match=message):
        tiny()(inputs, **options)


def test_a_model_without_a_detection_head_is_refused(tiny):
    with pytest.raises(ValueError, match="no detection head"):
        tiny(detection_head=False)(HEDGED)


def test_the_bundled_model_is_as_promised(detect):
    assert sum(weight.numel() for weight in detect.model.parameters()) <= 150e6
    assert detect.model.config.attention_cnn


def test_the_bundled_model_finds_the_spans_in_a_document(detect):
    text = f"🙂 Acme Inc. lost $1.5 million in the U.S. last year.\r\n{HEDGED} "
    text += "If it rains, we’ll close. I wish we’d known."
    results = detect(text)
    assert [texts(result) for result in results] == [
        (None, None),
        ("Had we hedged", "the loss would have been smaller"),
        (None, None),
        ("I wish we’d known", None),
    ]
    assert [result["counterfactual"] for result in results] == [False, True, False, True]
    assert list(results[0]) == ["text", "start", "end", "counterfactual", "score", "antecedent", "consequent"]
    assert_located(text, results)


def test_the_bundled_gate_clears_plain_facts_and_no_regret(detect):
    facts = ["Revenue rose 4% to $1.2 billion.", "The board approved a quarterly dividend."]
    regrets = [HEDGED, "We should've hedged.", "we shouldnt have sold", "If only we'd known.", "I wish it fit."]
    config = detect.model.config
    assert sorted(cleared(config, facts + regrets, config.threshold)) == [0, 1]


def test_the_bundled_model_tells_a_sensitivity_from_a_forecast(detect):
    past = "A 2% rise in diesel prices would have increased last year's freight costs by $3.1 million."
    future = "A rise in diesel prices could increase our freight costs."
    assert [result["counterfactual"] for result in detect(f"{past} {future}")] == [True, False]


def test_the_bundled_model_gives_one_result_in_any_batch(detect):
    [alone] = detect(HEDGED)
    padded = detect([HEDGED, f"{HEDGED[:-1]} that year."])[0]
    assert padded == [alone | {"score": pytest.approx(alone["score"], abs=1e-5)}]


def test_the_bundled_model_reads_to_the_end_of_a_long_sentence(detect, caplog):
    start = "We sold " + ", ".join(f"{count} tents in store {count + 7}" for count in range(100))
    [result] = detect(f"{start}, and if we had stocked more oars, we would have sold those too.")
    assert result["antecedent"]["text"].endswith("if we had stocked more oars")
    assert "windows" in caplog.text
