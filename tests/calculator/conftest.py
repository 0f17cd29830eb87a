import pytest
from program_samples import rows

from hf_l2i.readers.documents import parse_document


@pytest.fixture
def report_of():
    """Makes a report from each table's title and its text, as `rows` takes it."""

    def html(title, text):
        body = "".join(f"<tr>{''.join(f'<td>{cell}</td>' for cell in row)}</tr>" for row in rows(text))
        return f"<h2>{title}</h2><table>{body}</table>"

    return lambda tables: parse_document("".join(html(*pair) for pair in tables.items()).encode(), "report.html")
