import io

import pytest

from hf_l2i.dataset_scripts.semeval_files import read_sentences
from hf_l2i.readers.decoding import TextStream, decode

SIGNS = bytes(range(128, 256)).decode("cp1252", errors="ignore")
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "cp1252"]


def streamed(content, name, block=8192):
    class Pipe(io.BytesIO):
        def read1(self, size):
            return self.read(block)

    stream = TextStream(Pipe(content), name)
    return "".join(iter(lambda: stream.read(block), ""))


@pytest.mark.parametrize("read", [decode, streamed])
@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("pattern", ["{}", "Sales ({}m),5\r\n", '<meta charset="windows-1252">{}'])
def test_one_sign_in_a_short_file_is_read_rightly(read, encoding, pattern):
    texts = [pattern.format(sign) for sign in ["", *SIGNS]]
    assert [read(text.encode(encoding), "It") for text in texts] == texts


@pytest.mark.parametrize("encoding", [*ENCODINGS, "utf-16-be"])
def test_a_block_may_end_anywhere(encoding):
    text = "Plain at first.\nThen a café’s €5" + (" 🙂" if encoding != "cp1252" else "") + "\nand £"
    content = ("\ufeff" + text if encoding == "utf-16-be" else text).encode(encoding)
    assert {streamed(content, "It", block) for block in range(1, len(content) + 1)} == {text}


@pytest.mark.parametrize("read", [decode, streamed])
@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_first_sign_may_come_late(read, encoding):
    text = "Plain.\n" * 5000 + "It cost £5."
    assert read(text.encode(encoding), "It") == text


@pytest.mark.parametrize("read", [decode, streamed])
@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("£5 ".encode() + "£6".encode("cp1252"), "mixes two"),
        ("£5".encode() + b" " * 9000 + "£6".encode("cp1252"), "mixes two"),
        ("£5".encode("cp1252") + b" " * 9000 + "£6".encode(), "mixes two"),
        (b"\xef\xbb\xbf" + "£6".encode("cp1252"), "mixes two"),
        ("café or thé".encode()[:-1], "cut short"),
        ("売上".encode("utf-16")[:-1], "cut short"),
        ("売上、原価".encode("shift_jis"), "unknown encoding"),
        ("Sales".encode("utf-16-le"), "not a text file"),
        ("Sales".encode("utf-32"), "not a text file"),
        (b"\x89PNG\r\n\x1a\n\x00\x00", "not a text file"),
        (b"%PDF-1.7\n%\xe2\xe3\x8f\x00", "is a PDF"),
    ],
    ids=lambda value: repr(value[:12]),
)
def test_what_would_be_garbled_is_refused(read, content, message):
    with pytest.raises(ValueError, match=message):
        read(content, "It")


def test_a_data_set_file_in_two_encodings_is_refused(tmp_path):
    (path := tmp_path / "in.csv").write_bytes("sentenceID,sentence\n1,£5\n".encode() + "2,£6\n".encode("cp1252"))
    with pytest.raises(ValueError, match="mixes two"):
        read_sentences(path)
