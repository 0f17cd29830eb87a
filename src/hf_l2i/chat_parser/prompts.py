"""The messages that go to a chat model."""

from functools import cache, partial
from pathlib import Path

from hf_l2i.hybrid_qa.document.reports import AnyDocument
from hf_l2i.hybrid_qa.language.glossary import Glossary

from .masking import Mask
from .outlines import Outline, switches
from .relevance import ranked_sentences, ranked_tables, row_relevance

# The shares of a request that the best table, any other table, and the text may take while there is more than fits.
_FIRST_SHARE, _TABLE_SHARE, _TEXT_SHARE = 0.6, 0.3, 0.2
# A table is not cut to fit into less than this.
_LEAST_TABLE = 1_500
_HERE = Path(__file__).parent
_REFERENCE = _HERE / "language-reference.md"
if not _REFERENCE.is_file():  # The wheel has it there, and a checkout in its manual.
    _REFERENCE = _HERE.resolve().parents[2] / "docs" / _REFERENCE.name


@cache
def system_message() -> str:
    """The same for every request, so that a server can keep it in its cache."""
    lines = _REFERENCE.read_text(encoding="utf-8").splitlines()
    reference = "\n".join(line for line in lines if "](language.md)" not in line)
    return f"{reference}\n\n{(_HERE / 'instructions.md').read_text(encoding='utf-8').strip()}"


def user_message(document: AnyDocument, question: str, glossary: Glossary, mask: Mask, size: int) -> str:
    lines = [*switches(document, mask), *_own_terms(glossary, mask)]
    extras = "\n".join(_first(lines, size // 10))
    size -= len(extras) + 2
    reserved = min(int(size * _TEXT_SHARE), 2 * sum(map(len, document.paragraphs)))
    tables = _tables(document, question, mask, size - reserved)
    text = _text(document, question, mask, size - len(tables) - 2)
    return "\n\n".join(filter(None, (tables, extras, text, f"Question: {question}")))


def _tables(document: AnyDocument, question: str, mask: Mask, size: int) -> str:
    ranked, relevance = ranked_tables(document, question), partial(row_relevance, question=question)
    notice = "The file has more tables, which match the question less well."
    left, outlines = size - len(notice), []
    shown: dict[int, str] = {}
    for part in ranked:
        if shown and left < _LEAST_TABLE:
            break
        outlines.append((part.number, outline := Outline(part, document, mask)))
        room = max(_LEAST_TABLE, int(size * (_TABLE_SHARE if shown else _FIRST_SHARE)))
        if text := outline.text(min(left, room) - 2, relevance):
            shown[part.number] = text
            left -= len(text) + 2
    # Room that is left over goes to the tables that were cut.
    for number, outline in outlines:
        taken = len(shown[number]) + 2 if number in shown else 0
        if outline.is_cut and len(text := outline.text(left + taken - 2, relevance)) + 2 > max(2, taken):
            shown[number] = text
            left -= len(text) + 2 - taken
    return "\n\n".join([*(shown[number] for number in sorted(shown)), *([notice] if len(shown) < len(ranked) else [])])


def _text(document: AnyDocument, question: str, mask: Mask, size: int) -> str:
    """The sentences that fit, in the document's order. A line is a paragraph, with "..." where some are left out."""
    heading, gap = "## Text", " ... "
    size -= len(heading)
    kept = []
    for sentence in ranked_sentences(document, question):
        if len(sentence.text) < size and len(masked := mask.sentence(sentence)) + len(gap) <= size:
            kept.append((sentence, masked))
            size -= len(masked) + len(gap)
    text, last = heading, None
    for sentence, masked in sorted(kept, key=lambda pair: (pair[0].paragraph, pair[0].start)):
        if last is None or last.paragraph != sentence.paragraph:
            text += "\n"
        else:
            is_next = not document.paragraphs[last.paragraph][last.start + len(last.text) : sentence.start].strip()
            text += " " if is_next else gap
        text, last = text + masked, sentence
    return text if kept else ""


def _own_terms(glossary: Glossary, mask: Mask) -> list[str]:
    """Only the names, since a user's formula may hold figures."""
    names = ", ".join(f"[{mask.label(name)}]" for name in sorted(glossary.own_names))
    return [f"The user has defined these, which are written like rows: {names}"] if names else []


def _first(lines: list[str], size: int) -> list[str]:
    return [line for count, line in enumerate(lines, 1) if sum(len(own) + 1 for own in lines[:count]) <= size]
