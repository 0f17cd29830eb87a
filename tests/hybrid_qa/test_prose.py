from hf_l2i.hybrid_qa.document.prose import read_sentences


def test_sentences_keep_their_place_and_their_numbers():
    paragraphs = ["Note 4. Leases", " Rent rose in the U.S. We paid Messrs. Lee and Orr $5 million.It was\nlate."]
    sentences = read_sentences(paragraphs)
    assert [s.text for s in sentences] == [
        "Note 4.",
        "Leases",
        "Rent rose in the U.S.",
        "We paid Messrs. Lee and Orr $5 million.",
        "It was\nlate.",
    ]
    assert all(paragraphs[s.paragraph].startswith(s.text, s.start) for s in sentences)
    assert [len(s.facts) for s in sentences[2:]] == [0, 1, 0]


def test_a_very_long_run_is_cut_between_words():
    pieces = [s.text for s in read_sentences(["word " * 300])]
    assert [len(piece.split()) for piece in pieces] == [120, 120, 60]
