"""A picture of a table is refused as a picture."""

import pytest

from hf_l2i.readers.documents import parse_document


@pytest.mark.parametrize(
    "start",
    [
        b"\x89PNG\r\n\x1a\n",
        b"\xff\xd8\xff\xe0",
        b"GIF89a",
        b"II*\x00",
        b"BM\n\x01\x00\x00\x00\x00\x00\x00",
        b"RIFF\n\x01\x00\x00WEBP",
        b"\x00\x00\x00\x18ftypheic",
    ],
)
def test_a_picture_is_called_a_picture(start):
    with pytest.raises(ValueError, match="scan is a picture"):
        parse_document(start + bytes(20), "scan")


def test_a_table_may_start_with_a_pictures_letters():
    assert parse_document(b"BMW,2024\nSales,70\n", "cars").document.cells[0].value == 70
