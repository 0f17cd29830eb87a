"""The demo's tab for tables: its fields, and what each of them sets off."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import gradio as gr

from hf_l2i.scenarios import page as scenarios_page

from .demo_answers import CASES, RANK, SWEEP, Shown, asked, calculated, compared
from .demo_documents import ALL_TABLES, PASTE, UPLOAD, Choice, overview, table_list
from .demo_messages import DECIMAL_MARK, MORE, READ_AS, TABLE, refusal

EXAMPLE_TABLE = """\
(in thousands) | 2024 | 2023
Subscription revenue | 18,400 | 15,200
Consulting revenue | 4,150 | 4,600
Total revenue | 22,550 | 19,800
Salaries | 11,300 | 10,050
Marketing | 2,480 | 2,900
Total expenses | 13,780 | 12,950
Operating profit | 8,770 | 6,850"""
QUESTIONS = (
    "What would the percentage change in salaries from 2023 to 2024 be if salaries in 2024 were 12.06 million?",
    "In which year would marketing be the largest if marketing in 2024 rose by 25%?",
    "What was consulting revenue as a percentage of total revenue in 2024?",
)
DECIMAL_MARKS = ["automatic", "point", "comma"]
_OUTPUTS = "[Operating profit, 2024]\nMargin: [Operating profit, 2024] / [Total revenue, 2024] in %"
_CASES = "Downturn: [Subscription revenue, 2024] -= 10%\nPay rise: salaries in 2024 rise by 5%"
_SWEEP = "[Subscription revenue, 2024] += -10% to 10% by 5%"
STYLE = f"""{scenarios_page.STYLE}
.l2i.origin {{ color: #56606e; padding-bottom: 0 }}
#download {{ width: auto; align-self: flex-end }}
#answer .l2i td {{ overflow-wrap: normal; word-break: normal }}
#answer .l2i td:first-child {{ min-width: 13em }}
#answer .l2i .heading td {{ white-space: normal }}
"""
# One at a time, since events share documents and the model. None of them is a route for programs.
_EVENT: dict[str, Any] = {"concurrency_id": "tables", "api_visibility": "private"}


def tables_tab(page: gr.Blocks, qa: Any, asks_on_load: bool) -> None:
    """Without `asks_on_load`, opening the page asks nothing, so that it costs no request to a chat model."""
    with gr.Row():
        with gr.Column(scale=1, min_width=340):
            origin = gr.Radio([PASTE, UPLOAD], value=PASTE, label="Use", show_label=False)
            pasted = gr.Textbox(EXAMPLE_TABLE, label="Pasted table", lines=8, max_lines=14)
            with gr.Column(visible=False) as uploading:
                upload = gr.File(label="A filing's HTML, XLSX, CSV or Markdown", height=160, elem_id="upload")
                table = gr.Dropdown([ALL_TABLES], value=0, label=TABLE, info="Type to search the titles.")
            with gr.Accordion(MORE, open=False):
                paragraphs = gr.Textbox(label="Text that goes with the table", lines=3)
                decimal = gr.Radio(DECIMAL_MARKS, value="automatic", label=DECIMAL_MARK)
            examples = gr.Column()
        with gr.Column(scale=2):
            with gr.Tab("Question"):
                question, ask = _box("Question", "Ask", QUESTIONS[0], "What would net income be in 2024 if ...?")
                program, run = _box(READ_AS, "Run", "", "[Net income, 2024] if [Revenue, 2024] += 5%")
            with gr.Tab("Scenarios"):
                plan, compare = _scenario_fields()
            download = gr.DownloadButton("Download the workbook", interactive=False, size="md", elem_id="download")
            answer = gr.HTML(elem_id="answer", padding=False)
    with examples:
        gr.Examples(list(QUESTIONS), question, label="Questions for the example table")

    choice, results = [origin, pasted, upload, table, paragraphs, decimal], [answer, program, download]
    shows: dict[str, Any] = {"outputs": results, "show_progress_on": answer, **_EVENT}
    asking = [ask.click, question.submit, *([page.load] if asks_on_load else [])]
    gr.on(asking, _handler(partial(asked, qa)), [*choice, question], **shows)
    gr.on([run.click, program.submit], _handler(calculated), [*choice, program], **shows)
    compare.click(_handler(partial(compared, qa)), [*choice, *plan], **shows)

    boxes = [question, *(field for field in plan if isinstance(field, gr.Textbox))]
    switched = origin.change(_switch, [origin, *boxes], [pasted, examples, uploading, program, *boxes], **_EVENT)
    # The old file's table and program must not reach the new one.
    replaced = upload.change(lambda: (gr.update(choices=[ALL_TABLES], value=0), ""), None, [table, program], **_EVENT)
    opens: dict[str, Any] = shows | {"outputs": [answer, download, table], "trigger_mode": "always_last"}
    for listen in (switched.then, replaced.then, table.change, decimal.change):
        listen(_open, choice, **opens)


def _box(label: str, verb: str, value: str, placeholder: str) -> tuple[gr.Textbox, gr.Button]:
    is_program = label == READ_AS
    info = "How the question was understood. Edit it and run it again." if is_program else None
    with gr.Row(equal_height=True):
        box = gr.Textbox(value, label=label, info=info, placeholder=placeholder, lines=1, max_lines=6, scale=8)
        return box, gr.Button(verb, variant="secondary" if is_program else "primary", scale=1, min_width=80)


def _scenario_fields() -> tuple[list[Any], gr.Button]:
    outputs = gr.Textbox(_OUTPUTS, label="Figures to show, one a line", placeholder="[Net income, 2024]", lines=2)
    kind = gr.Radio([CASES, SWEEP, RANK], value=CASES, label="Kind of comparison", show_label=False)
    cases = gr.Textbox(
        _CASES, label="Cases, one a line", placeholder="Downturn: [Revenue, 2024] -= 5%, or in words", lines=2
    )
    sweeps = gr.Textbox(
        _SWEEP,
        label="One or two changes to sweep, one a line",
        placeholder="[Revenue, 2024] += -10% to 10% by 5%",
        lines=2,
        visible=False,
    )
    kind.change(lambda own: [gr.update(visible=own == k) for k in (CASES, SWEEP)], kind, [cases, sweeps], **_EVENT)
    return [outputs, kind, cases, sweeps], gr.Button("Compare", variant="primary")


def _switch(origin: str, *boxes: str) -> list[Any]:
    """Only the input in use is visible. The last program is cleared, and so are the example's texts for a file."""
    is_pasted, samples = origin == PASTE, (*QUESTIONS, _OUTPUTS, _CASES, _SWEEP)
    texts = ["" if box in samples and not is_pasted else gr.skip() for box in boxes]
    return [*(gr.update(visible=visible) for visible in (is_pasted, is_pasted, not is_pasted)), "", *texts]


def _open(*fields: Any) -> tuple[Any, ...]:
    """Shows a newly chosen document, in place of an answer that came from another."""
    choice, tables = Choice(*fields), gr.skip()
    try:
        if choice.origin == UPLOAD:
            tables = gr.update(choices=table_list(choice._replace(table=0).read()))
        html = choice.caption() + overview(choice.read())
    except (OSError, ValueError) as error:
        html = refusal(str(error))
    return html, _download(None), tables


def _handler(work: Callable[..., Shown]) -> Callable[..., Iterator[tuple[Any, ...]]]:
    """`work` takes the document, and the fields that follow those of `Choice`."""

    def handle(*fields: Any) -> Iterator[tuple[Any, ...]]:
        choice = Choice(*fields[: len(Choice._fields)])
        # Gradio's own error box would take a message for HTML.
        try:
            shown = work(choice.read(), *fields[len(choice) :])
        except (OSError, ValueError) as error:
            yield refusal(str(error)), gr.skip(), _download(None)
            return
        html = choice.caption() + shown.html
        yield html, gr.skip() if shown.program is None else shown.program, _download(None)
        if shown.write_workbook is None:
            return
        # Gradio takes its own copy of the file at the yield.
        with TemporaryDirectory() as folder:
            try:
                shown.write_workbook(path := Path(folder, "scenarios.xlsx"))
            except (OSError, ValueError) as error:
                yield html + refusal(f"There is no workbook. {error}"), gr.skip(), _download(None)
            else:
                yield html, gr.skip(), _download(path)

    return handle


def _download(path: Path | None) -> Any:
    return gr.update(value=str(path) if path else None, interactive=path is not None)
