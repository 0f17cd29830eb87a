"""The result of comparing scenarios, and the forms that it can take."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from hf_l2i.files import check_output, write_text

from .page import STYLE, fragment, page
from .plans import BASE
from .running import Case, Runner
from .tables import grouped_warnings, plain_text

_FRAME_COLUMNS = ("output", "answer", "difference", "scale", "read_as", "warnings")


class Comparison(dict[str, Any]):
    """A dict that prints as a table, and that a notebook shows with its charts."""

    def __init__(self, fields: dict[str, Any], runner: Runner, base: Case, cases: Sequence[Case]) -> None:
        super().__init__(fields)
        self._runner, self._base, self._cases = runner, base, cases

    def __str__(self) -> str:
        warnings = "\n".join(grouped_warnings(self))
        return "\n\n".join(filter(None, (plain_text(self), warnings)))

    def to_pandas(self) -> Any:
        """A row for each case and output, the base first. A sweep has a column for each of its inputs too."""
        import pandas  # type: ignore[import-untyped]

        inputs = [sweep["input"] for sweep in self["sweeps"]]
        rows = []
        for own in self["outputs"]:
            difference = 0.0 if isinstance(own["base"], float) else None
            figures = own["name"], own["base"], difference, own["scale"], None, self["warnings"]
            rows.append([BASE, *(None for _ in inputs), *figures])
        for case in self["cases"]:
            for name, scale in ((own["name"], own["scale"]) for own in self["outputs"]):
                figures = (
                    name,
                    case["answers"][name],
                    case["differences"][name],
                    scale,
                    case["read_as"],
                    case["warnings"],
                )
                rows.append([case["name"], *case["steps"][: len(inputs)], *figures])
        return pandas.DataFrame(rows, columns=["case", *inputs, *_FRAME_COLUMNS])

    def to_html(self, path: str | Path) -> None:
        """Write a page with the tables and their charts, which needs no script and no other file."""
        check_output(Path(path))
        write_text(Path(path), page(self))

    def to_xlsx(self, path: str | Path) -> None:
        """Write a workbook in which the answers, the totals and the differences are formulas over marked inputs."""
        from .spreadsheet.exporting import write_comparison

        check_output(Path(path))
        write_comparison(Path(path), self, self._base, self._cases, self._runner)

    def _repr_html_(self) -> str:
        return f"<style>{STYLE}</style>{fragment(self)}"

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy is a plain dict, so that it opens without this class and does not carry the document."""
        return dict, (dict(self),)
