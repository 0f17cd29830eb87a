"""The document of a written report. Real ones are other people's work, so they are read from the user's data."""

import gzip
import json
from functools import cached_property
from pathlib import Path
from typing import Any

from hf_l2i.dataset_scripts.finqa_tidying import tidy_table
from hf_l2i.hybrid_qa.document.cells import RawTable, text_cell
from hf_l2i.hybrid_qa.document.sources import Source, read_report, read_source
from hf_l2i.readers.documents import parse_document, read_document

from .notation import WrittenReport


class Library:
    """`folder` has `tat_qa/`, `finqa/`, `filings/` and `workbooks/`, or some of them."""

    def __init__(self, folder: Path | None) -> None:
        self._folder = folder or Path()
        self._files: dict[str, Source] = {}

    def source(self, report: WrittenReport) -> Source:
        """Raises `FileNotFoundError` or `KeyError` for a real document that is not there."""
        if report.origin in ("filing", "workbook"):
            if report.name not in self._files:
                self._files[report.name] = self._read_file(report)
            return self._files[report.name]
        return source_of(*self.contents(report))

    def contents(self, report: WrittenReport) -> tuple[list[tuple[str, list[list[str]]]], list[str]]:
        """The titled tables and the paragraphs of a report that is no whole file."""
        if report.origin == "own":
            return report.tables, report.paragraphs
        if report.origin == "finqa":
            return [("", tidy_table(self.finqa[report.name]["table"]))], []
        if report.origin == "tat_qa":
            found = self.tat_qa[report.name]
            return [("", found["table"]["table"])], [paragraph["text"] for paragraph in found["paragraphs"]]
        raise ValueError(f"A report is from own, tat_qa, finqa, filing or workbook, not {report.origin!r}.")

    @cached_property
    def tat_qa(self) -> dict[str, Any]:
        return {report["table"]["uid"]: report for report in self._json("tat_qa/tatqa_dataset_train.json")}

    @cached_property
    def finqa(self) -> dict[str, Any]:
        return {row["id"]: row for row in self._json("finqa/train.json")}

    def _json(self, name: str) -> Any:
        return json.loads((self._folder / name).read_text(encoding="utf-8"))

    def _read_file(self, report: WrittenReport) -> Source:
        if report.origin == "workbook":
            return read_document(self._folder / "workbooks" / f"{report.name}.xlsx")
        if (plain := self._folder / "filings" / f"{report.name}.html").is_file():
            return read_document(plain)
        return parse_document(gzip.decompress(plain.with_suffix(".html.gz").read_bytes()), plain.name)


def source_of(tables: list[tuple[str, list[list[str]]]], paragraphs: list[str]) -> Source:
    grids = [[[*row, *[""] * (max(map(len, rows)) - len(row))] for row in rows] for _, rows in tables]
    raw = [
        RawTable([list(map(text_cell, row)) for row in grid], title=title, number=number)
        for number, ((title, _), grid) in enumerate(zip(tables, grids, strict=True), 1)
    ]
    return read_report(raw, tuple, paragraphs) if len(raw) > 1 else read_source(grids[0], paragraphs)
