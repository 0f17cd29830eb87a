"""Takes the text of programs apart and puts it together, without knowing what kinds of change there are."""

from hf_l2i.hybrid_qa.language.parsing import parse_program
from hf_l2i.hybrid_qa.language.programs import ProgramError
from hf_l2i.hybrid_qa.language.scanning import scan


def split_at_if(program: str) -> tuple[str, str]:
    """What is asked, and the changes. Raises `ProgramError`."""
    for token in scan(program):
        if (token.kind, token.text) == ("word", "if"):
            return program[: token.offset].strip(), program[token.offset + len("if") :].strip()
    return program.strip(), ""


def joined(*changes: str) -> str:
    return "; ".join(filter(None, (change.strip().rstrip(";") for change in changes)))


def program_of(asked: str, *changes: str) -> str:
    return f"{asked} if {joined(*changes)}" if any(changes) else asked


def is_in_words(case: str) -> bool:
    """A case with a bracket or an equals sign is a program, so that its mistakes are reported and not guessed at."""
    if "[" in case or "=" in case:
        return False
    try:
        parse_program(program_of("0", case))
    except ProgramError:
        return True
    return False
