"""The outline grammar: spelling programs, varying questions, and training on a tiny encoder."""

import json
import random
import re
from functools import partial

import pytest
import torch
from huggingface_hub import cached_assets_path
from samples import DOCUMENT, FACTUAL, HYPOTHETICAL, PARAGRAPHS, ROOT, TABLE
from transformers import AutoTokenizer, Trainer, TrainingArguments

import hf_l2i
from hf_l2i.hybrid_qa.document.documents import Document
from hf_l2i.hybrid_qa.document.periods import parse_period
from hf_l2i.hybrid_qa.language.parsing import parse_program
from hf_l2i.hybrid_qa.parsers.neural.grammar import Unreachable
from hf_l2i.hybrid_qa.parsers.outline.accounting import leftovers
from hf_l2i.hybrid_qa.parsers.outline.feature_names import MATCH_FEATURES
from hf_l2i.hybrid_qa.parsers.outline.features import Features
from hf_l2i.hybrid_qa.parsers.outline.grammar import MOST_ACTIONS, OutlineGrammar
from hf_l2i.hybrid_qa.parsers.outline.made_periods import is_next, parts_of
from hf_l2i.hybrid_qa.parsers.outline.outputs import is_vacuous
from hf_l2i.hybrid_qa.parsers.outline.symbols import Act
from hf_l2i.hybrid_qa.parsers.outline.typos import mended
from hf_l2i.onnx_backend import store
from hf_l2i.training.hybrid_qa.outline import sources
from hf_l2i.training.hybrid_qa.outline import variations as varying
from hf_l2i.training.hybrid_qa.outline.choices import WordedExample
from hf_l2i.training.hybrid_qa.outline.spelling import answer_of, choices_of
from hf_l2i.training.hybrid_qa.outline.targets import checked, targets_of
from hf_l2i.training.hybrid_qa.outline.variations import Variations
from hf_l2i.training.hybrid_qa.written.notation import read_marks

INCOME = hf_l2i.read_document(ROOT / "examples/income_statement.csv").document
TAUGHT = {
    "Revenue if paddles rise 50 in 2024?": ("[Total revenue, 2024] if [Paddles, 2024] += 50", 1550),
    "Kayaks for revenue of 2,000 in 2023?": ("solve [Kayaks, 2023] for [Total revenue, 2023] = 2000", 1550),
    "Average kayaks?": ("average([Kayaks, *])", 1000),
}
ROWS = [{"table": TABLE, "question": question, "program": program} for question, (program, _) in TAUGHT.items()]


def new_model(encoder):
    torch.manual_seed(0)
    settings = {"grammar": "outline", "head_size": 32, "linking_layers": 1, "matching_layers": 1, "head_dropout": 0}
    return hf_l2i.L2IForHybridQA.from_encoder(encoder, **settings)


@pytest.fixture(scope="module")
def outline_processor(tiny_encoder):
    return hf_l2i.L2IProcessor(AutoTokenizer.from_pretrained(tiny_encoder), layout="outline")


@pytest.fixture(scope="module")
def config(tiny_encoder):
    return new_model(tiny_encoder).config


@pytest.fixture(scope="module")
def taught(tiny_encoder, outline_processor, tmp_path_factory):
    """The folder of a tiny model that has learned `TAUGHT` by heart."""
    model, folder = new_model(tiny_encoder), tmp_path_factory.mktemp("outline")
    dataset = hf_l2i.QuestionDataset(ROWS, model, outline_processor)
    batch = dataset.collate(list(dataset))
    optimizer = torch.optim.Adam([own for own in model.train().parameters() if own.requires_grad], 5e-3)
    for _ in range(80):
        optimizer.zero_grad()
        model(**batch).loss.backward()
        optimizer.step()
    model.save_pretrained(folder)
    outline_processor.save_pretrained(folder)
    return folder


def example(marked, program, document=INCOME):
    question, mentions = read_marks(marked)
    return WordedExample(document, question, parse_program(program), mentions)


@pytest.mark.parametrize(
    ("question", "program", "answer"),
    [
        ("Sales growth in 2024?", "growth([Revenue, 2024], [Revenue, 2023])", 7.92),
        ("Gross margin in 2023?", "[gross margin, 2023]", 40),
        ("Gross profit at a 42% margin?", "[Gross profit, 2024] if [gross margin, 2024] = 42%", 772.8),
        ("Profit before restructuring?", "[Operating income, 2024] if exclude [Restructuring charges, 2024]", 323),
        ("Break-even sales?", "solve [Revenue, 2024] for [Operating income, 2024] = 0", 1555),
        ("Tax from 2022 to 2023?", "sum([Income tax, 2022..2023])", 107),
        ("How many years had sales over 1,600?", "count([Revenue, *] > 1600)", 2),
        ("Sales in 2025 if up 10%?", "[Revenue, 2025] if project 2025; [Revenue, 2025] += 10%", 2024),
        ("Effect of 20 less SG&A?", "[Net income, 2024] - reported([Net income, 2024]) if [SG&A, 2024] -= 20", 20),
    ],
)
def test_the_actions_spell_a_program_with_the_same_answer(question, program, answer, outline_processor, config):
    _, targets = checked(example(question, program), outline_processor, config)
    assert float(answer_of(targets.drafts[-1].result.program, INCOME)[0]) == answer


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("[Revenue, 2024] + [SG&A, 2024]", "sum([Revenue, 2024], [SG&A, 2024])"),
        ("[Revenue, 2024]", "[Revenue, 2024] in millions"),
        ("[Revenue, 2024]", "abs([revenue, FY24])"),
    ],
)
def test_one_meaning_has_one_spelling(one, other):
    assert choices_of(example("How much?", one)) == choices_of(example("How much?", other))


@pytest.mark.parametrize(
    ("program", "expected"),
    [
        ("[Rent, 2024] - [Rent, 2024]", True),
        ("average([Rent, 2024], [Rent, 2023], [Rent, 2024])", True),
        ("[Total, 2024] if [Rent, 2024] = [Rent, 2024]", True),
        ("[Rent, 2024] - reported([Rent, 2024]) if [Rent, 2024] = [Rent, 2023]", False),
        ("solve [Rent, 2024] for [Rent, 2024] = 5", False),
        ("[Rent, 2024] + 5 + 5", False),
    ],
)
def test_a_program_that_says_nothing_is_known(program, expected):
    assert is_vacuous(parse_program(program)) == expected


@pytest.mark.parametrize(
    ("period", "parts", "follows"),
    [("Q1 2024", ["Jan 2024", "Feb 2024", "Mar 2024"], False), ("Q2 2024", [], False), ("May 2024", [], True)],
)
def test_a_period_without_a_column_is_made_of_others_or_comes_next(period, parts, follows):
    document = Document([["", "Jan 2024", "Feb 2024", "Mar 2024", "Apr 2024"], ["Rent", "5", "6", "7", "9"]])
    wanted = parse_period(period)
    assert ([item.label for item in parts_of(wanted, document)], is_next(wanted, document)) == (parts, follows)


def rows_with(feature, document, question, processor):
    encoding = processor.outline(document, question)
    values = Features(encoding).matches[:, MATCH_FEATURES[feature]]
    return [item.label for item, value in zip(encoding.items, values, strict=True) if value]


def test_the_text_ties_a_one_off_item_to_its_row(outline_processor):
    table = [["", "2024"], ["Sales", "900"], ["Legal fees", "70"], ["Rent", "30"], ["Profit", "800"]]
    document = Document(table, ["Rent is fixed at 30.", "Legal fees include 45 for the patent dispute."])
    question = "Profit without the patent dispute?"
    assert rows_with("best_named_in_text", document, question, outline_processor) == ["Legal fees"]


def test_a_row_is_known_to_lack_the_period_that_is_asked(outline_processor):
    table = [["", "Q1 2024", "Q2 2024"], ["Rent", "5", "6"], ["Deposit", "9", ""]]
    assert rows_with("lacks_asked_period", Document(table), "Rent in Q2 2024?", outline_processor) == ["Deposit"]


def test_a_list_of_cells_has_their_scale(outline_processor, config):
    own = example("Sales in both years?", "list([Revenue, 2024], [Revenue, 2023])")
    _, targets = checked(own, outline_processor, config)
    assert answer_of(targets.drafts[-1].result.program, INCOME)[1] == "million"


def test_other_numbers_and_periods_stay_true_to_the_question(outline_processor, config):
    own = example("Kayaks in 2024 if they gained 175?", "[Kayaks, 2024] if [Kayaks, 2024] += 175", DOCUMENT)
    variations, seen = Variations([]), set()
    for seed in range(40):
        shown = variations.draw(own, choices_of(own), random.Random(seed), hides=False)
        year, gain = map(int, re.findall(r"\d+", shown.question))
        program = targets_of(own, shown, outline_processor, config).drafts[-1].result.program
        assert answer_of(program, DOCUMENT)[0] == {2024: 1200, 2023: 1000, 2022: 800}[year] + gain
        seen.add((year, gain))
    assert len({year for year, _ in seen}) == 3 < len(seen)


def test_a_number_that_the_question_lacks_is_not_taught():
    with pytest.raises(Unreachable, match="not in the question"):
        choices_of(example("Profit if sales rise?", "[Net income, 2024] if [Revenue, 2024] += 37"))


@pytest.mark.parametrize("seed", range(20))
def test_any_allowed_actions_come_to_an_end(seed, outline_processor):
    grammar = OutlineGrammar(outline_processor.outline(DOCUMENT, "Kayaks in 2024 if paddles rose 5%?"), 3, True)
    rng, draft = random.Random(seed), grammar.start()
    while not draft.result:
        draft = grammar.advance(draft, rng.choice(grammar.allowed(draft)))
        assert len(draft.actions) < 2 * MOST_ACTIONS


def test_a_varied_question_keeps_its_answer_or_names_the_hidden_row(outline_processor, config, monkeypatch):
    program = "[Total revenue, 2024] if [Kayaks, 2024] += 75"
    own = example("If {boat sales|Kayaks} gained 75 what is revenue in 2024?", program, DOCUMENT)
    monkeypatch.setattr(varying, "_OTHER_NUMBERS", 0)
    monkeypatch.setattr(varying, "_OTHER_PERIOD", 0)
    other = example("What did {oars|Paddles} make?", "[Paddles, 2024]", DOCUMENT)
    variations, questions = Variations((one, choices_of(one)) for one in (own, other)), set()
    for seed in range(60):
        shown = variations.draw(own, choices_of(own), random.Random(seed), hides=seed % 3 == 0)
        result = targets_of(own, shown, outline_processor, config).drafts[-1].result
        if seed % 3:
            assert answer_of(result.program, DOCUMENT) == (1575, "thousand")
        else:
            assert Act.ABSENT in shown.choices
            assert result.text == "boat sales"
        questions.add(shown.question)
    assert len(questions) > 1


def test_what_a_program_leaves_out_is_found(outline_processor, config):
    asked = example("Kayaks and paddles in 2024, in the bear case, plus 70%?", "[Kayaks, 2024]", DOCUMENT)
    _, targets = checked(asked, outline_processor, config)
    left = leftovers(targets.encoding, targets.grammar.features, targets.drafts[-1].pointed, "in the case plus and")
    assert (left.labels, left.unknown, left.numbers) == (("paddles",), ("bear",), ("70%",))


@pytest.mark.parametrize(
    ("question", "program", "names", "passed_over"),
    [
        ("What were EMEA sales?", "[Sales, 2024]", ("EMEA",), ()),
        ("What was net income?", "[Net operating income, 2024]", (), ("Net income",)),
        ("What was net operating income?", "[Net operating income, 2024]", (), ()),
    ],
)
def test_a_dropped_name_or_a_like_row_is_found(question, program, names, passed_over, outline_processor, config):
    rows = [["", "2024"], ["Sales", "90"], ["EMEA", "31"], ["Net operating income", "17"], ["Net income", "12"]]
    _, targets = checked(example(question, program, Document(rows)), outline_processor, config)
    left = leftovers(targets.encoding, targets.grammar.features, targets.drafts[-1].pointed, "what was net income")
    assert (left.names, left.passed_over) == (names, passed_over)


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("If kayaks incresed", "If kayaks increased"),
        ("Total padles", "Total paddles"),
        ("Advertising increases", "Advertising increases"),
        ("Canoes in Ontario", "Canoes in Ontario"),
    ],
)
def test_a_typo_is_mended_and_said(typed, read, outline_processor):
    question, warnings = mended(typed, DOCUMENT, "increased increase", outline_processor.tokenizer)
    assert (question, len(warnings)) == (read, typed != read)


def test_rows_with_programs_teach_the_whole_language(taught):
    qa = hf_l2i.pipeline("hypothetical-qa", taught)
    for question, (_, answer) in TAUGHT.items():
        result = qa(table=TABLE, question=question)
        assert result["answer"] == hf_l2i.calculate(TABLE, result["program"])["answer"] == answer


def test_the_stock_trainer_trains_and_scores_it(taught, outline_processor, tmp_path):
    model = hf_l2i.L2IForHybridQA.from_pretrained(taught)
    dataset = hf_l2i.QuestionDataset(ROWS, model, outline_processor)
    arguments = TrainingArguments(tmp_path, max_steps=1, use_cpu=True, per_device_eval_batch_size=2)
    trainer = Trainer(model, arguments, dataset.collate, dataset, dataset, compute_metrics=dataset.compute_metrics)
    trainer.train()
    assert trainer.evaluate().items() >= {"eval_exact_match": 100, "eval_program_accuracy": 100}.items()


def test_a_decline_offers_the_likeliest_program(taught):
    result = hf_l2i.pipeline("hypothetical-qa", taught)(table=TABLE, question="Average kayaks?", threshold=1)
    assert result["answer"] is None
    assert "It may mean: average([Kayaks, *])" in result["warnings"]


def test_a_doubt_lowers_the_score_by_its_weight(taught):
    qa = hf_l2i.pipeline("hypothetical-qa", taught)
    qa.processor.lexicon = "average"
    ask = partial(qa, table=TABLE, threshold=0)
    plain, odd = (ask(question=question)["score"] for question in ("Average kayaks?", "Average kayaks zyx?"))
    qa.model.config.doubt_weights = {"unknown_word": -20}
    assert ask(question="Average kayaks?")["score"] == plain
    assert ask(question="Average kayaks zyx?")["score"] < odd / 2


def test_only_the_encoders_adapters_train(taught, tiny_encoder):
    loaded, base = hf_l2i.L2IForHybridQA.from_pretrained(taught), new_model(tiny_encoder).encoder.state_dict()
    trained = {name for name, own in loaded.encoder.named_parameters() if own.requires_grad}
    moved = {name for name, own in loaded.encoder.state_dict().items() if not torch.equal(own, base[name])}
    assert moved == trained != set()


def test_the_data_sets_rows_teach_too(tiny_encoder, outline_processor):
    rows = [
        {"table": TABLE, "text": PARAGRAPHS} | {key: own[key] for key in own if key != "answer_from"} for own in FACTUAL
    ]
    dataset = hf_l2i.QuestionDataset(rows, new_model(tiny_encoder), outline_processor)
    assert (len(dataset), dataset.skipped) == (len(FACTUAL), [])


def test_the_onnx_back_end_gives_the_same_answers(taught, tmp_path, monkeypatch):
    monkeypatch.setattr(store, "cached_assets_path", partial(cached_assets_path, assets_dir=tmp_path))
    qa = hf_l2i.pipeline("hypothetical-qa", taught, backend="onnx")
    requests = [{"table": TABLE, "question": question} for question in TAUGHT]
    assert [result["answer"] for result in qa(requests)] == [answer for _, answer in TAUGHT.values()]
    exact = hf_l2i.pipeline("hypothetical-qa", taught)
    for request in (requests[0], requests[0] | {"text": PARAGRAPHS}, {"table": [["Rent", "5"]], "question": "a"}):
        assert qa(request)["score"] == pytest.approx(exact(request)["score"], abs=0.1)


def test_the_recipe_trains_a_model_that_runs(run, tiny_encoder, data_dir, tmp_path, monkeypatch):
    written = [example("What were {boats|Kayaks} in 2024?", "[Kayaks, 2024]", DOCUMENT)] * 3
    monkeypatch.setattr(sources, "written_examples", lambda *_: written)
    settings = [f"encoder={tiny_encoder}", "steps=2", "batch_size=2", "model.head_size=16", "mix.finqa=0"]
    settings += ["first_stage.steps=1"]
    overrides = [part for setting in (*settings, "precision=fp32") for part in ("--set", setting)]
    status, out, err = run("train", "l2i-outline", "--output", tmp_path / "run", "--data-dir", data_dir, *overrides)
    assert status == 0, err
    assert json.loads(out)["mix"]["worded"]
    qa = hf_l2i.pipeline("hypothetical-qa", tmp_path / "run")
    assert "boats" in qa.processor.lexicon.split()
    assert "answer" in qa(table=TABLE, question=HYPOTHETICAL[0]["question"])
