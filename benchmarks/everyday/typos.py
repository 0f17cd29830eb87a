"""One slip of the keyboard in a question."""

import random
import re


def with_typo(question):
    """A letter of one word of five or more is dropped, doubled, replaced, or swapped with the next."""
    rng = random.Random(question)
    if not (words := list(re.finditer(r"[A-Za-z]{5,}", question))):
        return question
    word = rng.choice(words)
    place = rng.randrange(word.start() + 1, word.end() - 1)
    one, two = question[place : place + 2]
    slip = rng.choice([two, one + one + two, rng.choice("abcdefghijklmnopqrstuvwxyz") + two, two + one])
    return question[:place] + slip + question[place + 2 :]
