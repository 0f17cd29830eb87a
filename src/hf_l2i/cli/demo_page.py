"""A web page for both models, served to this computer only."""

import os
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

# Gradio reads this when it is imported.
os.environ["GRADIO_ANALYTICS_ENABLED"] = "False"

import gradio as gr

from hf_l2i.chat_parser.parser import ChatParser
from hf_l2i.hybrid_qa.answering.picture import picture, text
from hf_l2i.loading import DETECTION, QA, pipeline
from hf_l2i.readers.decoding import MAX_BYTES, read_bytes, read_text
from hf_l2i.readers.tables import parse_table

from . import demo_tables, marked_text
from .demo_documents import pasted_content
from .detector_input import Source, is_page, read_page

_TEXTS = (
    "Revenue grew 8% in the quarter. Had the spring shipment arrived on time, sales would have been $1.5 million "
    "higher. If demand holds, we will open two more stores.",
    "The tent is light and easy to pitch. I wish it had come with more pegs.",
)
_CHAT_NOTICE = "A question may go to your chat model, with the document's labels and words but without its figures."
_MOST_CHARACTERS = 100_000
_MOST_IN_A_FILE = 1_000_000


def serve(models: Mapping[str, str], port: int | None, backend: str, chat: ChatParser | None = None) -> None:
    """`models` has a folder or a Hub id for any pipeline that is not to use its bundled model."""
    load = cache(lambda task: pipeline(task, models.get(task), backend=backend))
    # This loads only the model for tables. The detector's download is larger, and waits until it is wanted.
    page = _page(load, chat)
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
        css=demo_tables.STYLE + marked_text.STYLE,
    )
    print(f"The demo is at {address} until you press Ctrl+C.", flush=True)
    page.block_thread()


def _page(load: Callable[[str], Any], chat: ChatParser | None) -> gr.Blocks:
    if chat:
        chat.local_pipeline()
    qa = chat or load(QA)
    with gr.Blocks(title="hf_l2i", analytics_enabled=False, delete_cache=(600, 3600)) as page:
        with gr.Tab("Ask a table"):
            if chat:
                gr.Markdown(_CHAT_NOTICE)
            demo_tables.tables_tab(page, qa, asks_on_load=chat is None)
        with gr.Tab("Find counterfactuals") as second:
            source = gr.Textbox(_TEXTS[0], label="Text", lines=5)
            document = gr.File(label="Or upload a file in its place: text, or HTML such as a filing", height=140)
            find = gr.Button("Find", variant="primary")
            found = gr.HTML(elem_id="found")
            gr.Examples(list(_TEXTS), source)
        _ask_route(qa)
        show_found = _shown(lambda *fields: _found(load(DETECTION), *fields))
        gr.on([find.click, second.select], show_found, [source, document], found, api_name="find_in_file")
        source.submit(show_found, source, found, api_name="find")
    return page


def _ask_route(qa: Any) -> None:
    """/ask is for programs. Its fields are not on the page, so that the page can change without it."""
    with gr.Column(visible=False):
        fields = [
            gr.Textbox(demo_tables.QUESTIONS[0], label="Question"),
            gr.Textbox(demo_tables.EXAMPLE_TABLE, label="Paste a table"),
            gr.File(label="Or upload one in its place: CSV, XLSX, HTML, Markdown"),
            gr.Textbox(label="Text that goes with the table"),
            gr.Textbox(label="Sheet or table, if the file has several"),
            gr.Radio(demo_tables.DECIMAL_MARKS, value="automatic", label="Decimal mark"),
        ]
        gr.Button().click(_shown(lambda *given: _answer(qa, *given)), fields, gr.HTML(), api_name="ask")


def _shown(render: Callable[..., str]) -> Callable[..., str]:
    """Gradio's own error box would take a message for HTML."""

    def guarded(*fields: Any) -> str:
        try:
            return render(*fields)
        except (OSError, ValueError) as error:
            return f'<div class="l2i"><p class="warning">{text(str(error))}</p></div>'

    return guarded


def _answer(qa: Any, question: str, pasted: str, upload: str | None, paragraphs: str, part: str, decimal: str) -> str:
    content, name = (read_bytes(Path(upload)), Path(upload).name) if upload else pasted_content(pasted)
    choice = {"sheet" if content.startswith(b"PK\x03\x04") else "table": (part or "").strip() or None}
    options = {"text": paragraphs, "decimal": None if decimal == "automatic" else decimal}
    result = qa(table=parse_table(content, name, **choice), question=question or "", **options)
    return picture(result, result.question, result.document)


def _found(detector: Any, pasted: str, upload: str | None = None) -> str:
    source, limit = Source(pasted or ""), _MOST_CHARACTERS
    if upload:
        path, limit = Path(upload), _MOST_IN_A_FILE
        try:
            source = read_page(path) if is_page(path) else Source(read_text(path))
        except ValueError as error:  # The user knows the file by its name, not by the server's copy.
            raise ValueError(str(error).replace(upload, path.name)) from error
    if len(source.text) > limit:
        raise ValueError(f"The text is past the demo's limit of {limit:,} characters; use hf-l2i detect.")
    return marked_text.marked_text(source.text, list(source.detect(detector)))
