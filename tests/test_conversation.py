import sys

import pytest
from samples import ROOT, assert_refused

INCOME = ROOT / "examples/income.csv"
PROFIT = "[Operating profit, 2024]"


@pytest.fixture
def talk(run, monkeypatch, qa):
    """Types lines at a terminal, and gives the answers, the whole output and the errors."""

    def type_lines(*lines, flags=()):
        waiting = list(lines)

        def next_line(prompt):
            if not waiting:
                raise EOFError
            return waiting.pop(0)

        monkeypatch.setattr(sys.stdin, "isatty", lambda: True)
        monkeypatch.setattr("builtins.input", next_line)
        status, out, err = run("ask", INCOME, *flags)
        assert status == 0
        return [line.split()[1] for line in out.splitlines() if line.startswith("Answer:")], out, err

    return type_lines


def test_assumptions_are_kept_listed_and_dropped(talk):
    answers, out, _ = talk(
        "What would operating profit in 2024 be if salaries in 2024 were 12,300?",
        PROFIT,
        f"{PROFIT} if [Salaries, 2024] = 12,300",
        "keep",
        "assume [Marketing, 2024] -= 80",
        "What was operating profit in 2024?",
        "drop 1",
        f"{PROFIT} if [Hosting costs, 2024] += 30",
        "drop",
        PROFIT,
        "quit",
        PROFIT,
    )
    assert answers == ["4,050", "5,050", "4,050", "4,130", "5,100", "5,050"]
    assert "Kept 2:   [Marketing, 2024] -= 80" in out


def test_a_question_may_be_followed_up(talk):
    lines = "What were salaries in 2024?", "and in 2023?", "What was marketing in 2024?"
    assert talk(*lines)[0] == ["11,300", "10,050", "2,480"]


def test_a_follow_up_never_repeats_the_last_answer(talk):
    answers, _, err = talk("What were salaries in 2024?", "and in 2024?", "and in 2023?")
    assert answers == ["11,300", "10,050"]
    assert "nothing new in that follow-up" in err


def test_a_mistake_is_reported_and_nothing_is_lost(talk):
    lines = "keep", "assume [Markting, 2024] = 1", "drop 7", "[Salaries, 2024] +", PROFIT
    answers, _, err = talk(*lines, flags=("--change", "Marketing", "2024", "2,400"))
    assert answers == ["5,130"]
    assert [line[:15] for line in err.splitlines()] == [
        "The last answer",
        "At `[Markting, ",
        "There is no ass",
        "At the end of t",
    ]


def test_there_is_no_conversation_without_a_terminal(run):
    assert_refused(run("ask", INCOME), "either a question or --questions FILE")
