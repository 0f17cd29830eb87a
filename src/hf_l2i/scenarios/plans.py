"""What is to be compared, checked before anything is run."""

import math
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from hf_l2i.hybrid_qa.language.parsing import explain
from hf_l2i.hybrid_qa.language.programs import ProgramError

from .program_texts import joined, split_at_if
from .sweeps import Sweep, check_count, number_in, read_sweep

KEYS = ("outputs", "cases", "sweep", "rank", "step", "assume")
MAX_OUTPUTS = 20
BASE = "Base"
_STEP = "10%"
_NAMED_OUTPUT = re.compile(r"""([^][("'=:]+):\s+(.+)""", re.DOTALL)


@dataclass(frozen=True)
class Output:
    """`name` is "" unless the user gave one. `changes` hold in every case and in the base."""

    name: str
    asked: str
    changes: str


@dataclass(frozen=True)
class Plan:
    """`rank` is empty if the inputs to rank are all those that the outputs rest on."""

    kind: Literal["cases", "sweep", "ranking"]
    outputs: tuple[Output, ...]
    assume: str
    cases: Mapping[str, str]
    sweeps: tuple[Sweep, ...]
    rank: tuple[str, ...]
    step: str

    @property
    def count(self) -> int:
        """How many cases it has, as far as that is known without the document."""
        return math.prod(len(own.steps) for own in self.sweeps) if self.sweeps else len(self.cases) + 2 * len(self.rank)


def read_plan(given: Mapping[str, Any]) -> Plan:
    """`given` has some of `KEYS`."""
    if len(kinds := [key for key in ("cases", "sweep", "rank") if given.get(key)]) != 1:
        found = f", not {' and '.join(kinds)} together" if kinds else ""
        raise ValueError(f"Give cases, a sweep, or inputs to rank{found}.")
    if "step" in given and kinds != ["rank"]:
        raise ValueError('The step is for ranking inputs; a sweep has its own, as in "-10% to 10% by 5%".')
    assume = joined(*_texts(given.get("assume"), "assume"))
    sweeps = tuple(map(read_sweep, _texts(given.get("sweep"), "sweep")))
    if len(sweeps) > 2:
        raise ValueError(f"One or two inputs can be swept, not {len(sweeps)}.")
    rank = () if given.get("rank") is True else tuple(_texts(given.get("rank") or None, "rank"))
    cases, outputs = _cases(given.get("cases") or {}), _outputs(given.get("outputs"), assume)
    kind: Any = "ranking" if kinds == ["rank"] else kinds[0]
    plan = Plan(kind, outputs, assume, cases, sweeps, rank, _step(given.get("step", _STEP)))
    check_count(plan.count)
    return plan


def check_distinct(names: Sequence[str], noun: str) -> None:
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise ValueError(f'Two {noun} are named "{repeated[0]}".')


def _outputs(given: Any, assume: str) -> tuple[Output, ...]:
    if isinstance(given, Mapping):
        named = [(str(name), _text(program, f'The output "{name}"')) for name, program in given.items()]
    else:
        matches = ((text, _NAMED_OUTPUT.fullmatch(text)) for text in _texts(given, "outputs"))
        named = [(match[1].strip(), match[2]) if match else ("", text) for text, match in matches]
    if not named:
        raise ValueError('Name at least one output to show, such as "[Net income, 2024]".')
    if len(named) > MAX_OUTPUTS:
        raise ValueError(f"There are {len(named)} outputs, past the limit of {MAX_OUTPUTS}.")
    outputs = []
    for name, program in named:
        try:
            asked, changes = split_at_if(program)
        except ProgramError as error:
            raise ValueError(f'In the output "{name or program}": {explain(error, program)}') from None
        outputs.append(Output(name, asked, joined(assume, changes)))
    return tuple(outputs)


def _cases(given: Any) -> dict[str, str]:
    if isinstance(given, Mapping):
        named = [(str(name).strip(), _case(name, changes)) for name, changes in given.items()]
    else:
        named = [(text, text) for text in _texts(given, "cases")]
    check_distinct([name for name, _ in named], "cases")
    if any(name.casefold() in (BASE.casefold(), "") for name, _ in named):
        raise ValueError(f'A case needs a name, and "{BASE}" is taken by the figures without any case.')
    return {name: re.sub(r"^(?:what )?if\s+", "", text, flags=re.IGNORECASE) for name, text in named}


def _case(name: Any, changes: Any) -> str:
    if not (text := joined(*_texts(changes, f'The case "{name}"'))):
        raise ValueError(f'The case "{name}" is empty.')
    return text


def _step(given: Any) -> str:
    step = number_in(str(given))
    if step is None or step.value <= 0:
        raise ValueError(f'The step must be a positive number, such as 10%, 50 or "1 point", not "{given}".')
    return str(given).strip()


def _texts(given: Any, what: str) -> list[str]:
    if given is None:
        return []
    return [_text(item, what) for item in (given if isinstance(given, list | tuple) else [given])]


def _text(given: Any, what: str) -> str:
    if not isinstance(given, str):
        raise TypeError(f"{what} must be given as text, not as {type(given).__name__}.")
    if not given.strip().rstrip(";"):
        raise ValueError(f"{what} is empty.")
    return given.strip()
