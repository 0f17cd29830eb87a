"""A web page for both models, served to this computer only."""

import os
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

# Gradio reads this when it is imported.
os.environ["GRADIO_ANALYTICS_ENABLED"] = "False"

import gradio as gr

from hf_l2i.hybrid_qa.answering.picture import STYLE, picture, text
from hf_l2i.loading import DETECTION, QA, pipeline
from hf_l2i.readers.decoding import MAX_BYTES, read_bytes
from hf_l2i.readers.tables import parse_table

from .rendering import span_pieces

_TABLE = """\
(in thousands) | 2024 | 2023
Subscription revenue | 18,400 | 15,200
Consulting revenue | 4,150 | 4,600
Total revenue | 22,550 | 19,800
Salaries | 11,300 | 10,050
Marketing | 2,480 | 2,900
Total expenses | 13,780 | 12,950
Operating profit | 8,770 | 6,850"""
_QUESTIONS = (
    "What would the percentage change in salaries from 2023 to 2024 be if salaries in 2024 were 12.06 million?",
    "In which year would marketing be the largest if marketing in 2024 rose by 25%?",
    "What was consulting revenue as a percentage of total revenue in 2024?",
)
_TEXTS = (
    "Revenue grew 8% in the quarter. Had the spring shipment arrived on time, sales would have been $1.5 million "
    "higher. If demand holds, we will open two more stores.",
    "The tent is light and easy to pitch. I wish it had come with more pegs.",
)
_MOST_CHARACTERS = 100_000
_STYLE = """
.l2i .antecedent { background: #ffe29a; text-decoration: underline }
.l2i .consequent { background: #cfe5ff; font-weight: 600 }
"""


def serve(models: Mapping[str, str], port: int | None, backend: str) -> None:
    """`models` has a folder or a Hub id for any pipeline that is not to use its bundled model."""
    load = cache(lambda task: pipeline(task, models.get(task), backend=backend))
    # The detector's download is larger, and waits until it is wanted.
    load(QA)
    page = _page(load)
    # The default fonts would be fetched from the web.
    theme = gr.themes.Base(font=["system-ui", "sans-serif"], font_mono=["ui-monospace", "monospace"])
    _, address, _ = page.launch(
        server_name="127.0.0.1",
        server_port=port,
        share=False,
        prevent_thread_lock=True,
        quiet=True,
        ssr_mode=False,
        mcp_server=False,
        max_file_size=MAX_BYTES,
        footer_links=[],
        theme=theme,
        css=STYLE + _STYLE,
    )
    print(f"The demo is at {address} until you press Ctrl+C.", flush=True)
    page.block_thread()


def _page(load: Callable[[str], Any]) -> gr.Blocks:
    with gr.Blocks(title="hf_l2i", analytics_enabled=False, delete_cache=(600, 3600)) as page:
        with gr.Tab("Ask a table"), gr.Row():
            with gr.Column(scale=2):
                question = gr.Textbox(_QUESTIONS[0], label="Question", lines=1, max_lines=4)
                ask = gr.Button("Ask", variant="primary")
                pasted = gr.Textbox(_TABLE, label="Paste a table", lines=8, max_lines=8)
                upload = gr.File(label="Or upload one in its place: CSV, XLSX, HTML, Markdown", height=180)
                with gr.Accordion("More", open=False):
                    paragraphs = gr.Textbox(label="Text that goes with the table", lines=3)
                    part = gr.Textbox(label="Sheet or table, if the file has several")
                    decimal = gr.Radio(["automatic", "point", "comma"], value="automatic", label="Decimal mark")
                gr.Examples(list(_QUESTIONS), question)
            with gr.Column(scale=3):
                answer = gr.HTML(elem_id="answer")
        with gr.Tab("Find counterfactuals") as second:
            source = gr.Textbox(_TEXTS[0], label="Text", lines=5)
            find = gr.Button("Find", variant="primary")
            found = gr.HTML(elem_id="found")
            gr.Examples(list(_TEXTS), source)
        gr.on(
            [ask.click, question.submit, page.load],
            _shown(lambda *fields: _answer(load(QA), *fields)),
            [question, pasted, upload, paragraphs, part, decimal],
            answer,
            api_name="ask",
        )
        gr.on([find.click, second.select], _shown(lambda t: _found(load(DETECTION), t)), source, found, api_name="find")
    return page


def _shown(render: Callable[..., str]) -> Callable[..., str]:
    """Gradio's own error box would take a message for HTML."""

    def guarded(*fields: Any) -> str:
        try:
            return render(*fields)
        except (OSError, ValueError) as error:
            return f'<div class="l2i"><p class="warning">{text(str(error))}</p></div>'

    return guarded


def _answer(qa: Any, question: str, pasted: str, upload: str | None, paragraphs: str, part: str, decimal: str) -> str:
    content, name = (read_bytes(Path(upload)), Path(upload).name) if upload else ((pasted or "").encode(), "The table")
    choice = {"sheet" if content.startswith(b"PK\x03\x04") else "table": (part or "").strip() or None}
    options = {"text": paragraphs, "decimal": None if decimal == "automatic" else decimal}
    result = qa(table=parse_table(content, name, **choice), question=question or "", **options)
    return picture(result, result.question, result.document)


def _found(detector: Any, source: str) -> str:
    if len(source or "") > _MOST_CHARACTERS:
        raise ValueError(f"The text is past the demo's limit of {_MOST_CHARACTERS:,} characters; use hf-l2i detect.")
    results, pieces = detector(source or ""), []
    for result in results:
        located = {name: result[name] for name in ("antecedent", "consequent") if result[name]}
        spans = {
            name: (span["start"] - result["start"], span["end"] - result["start"]) for name, span in located.items()
        }
        for content, names in span_pieces(result["text"], spans):
            pieces.append(
                f'<span class="{names[0]}" title="{names[0]}">{text(content)}</span>' if names else text(content)
            )
        pieces.append(" ")
    count = f"Counterfactual sentences: {sum(result['counterfactual'] for result in results)} of {len(results)}."
    legend = '<span class="antecedent">antecedent</span> <span class="consequent">consequent</span>'
    return f'<div class="l2i"><p>{"".join(pieces)}</p><p>{count} {legend}</p></div>'
