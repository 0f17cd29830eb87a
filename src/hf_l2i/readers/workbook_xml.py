"""The parts of a workbook's XML that its formulas need, and copies of the workbook with some of them rewritten."""

import io
import posixpath
import re
import zipfile
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any, NamedTuple

from lxml import etree
from openpyxl.utils import coordinate_to_tuple, range_boundaries

from hf_l2i.hybrid_qa.document.addresses import Address, Area

_FORMULA = re.compile(rb"<(?:\w+:)?f[ >]")
_NO_VALUE = re.compile(rb"(?:</(?:\w+:)?f>|<(?:\w+:)?f [^>]*/>)\s*(?!\s|<(?:\w+:)?v(?: [^>]*)?>[^<])")
# A word that may be a name: not the K of $K$5, nor a sheet before its "!".
_WORD = re.compile(r"(?<![$\w.\\?])[\w.\\?]++(?![$!])")


class Error(NamedTuple):
    """A value such as #DIV/0!."""

    code: str


Stored = float | bool | str | Error | None


class FormulaCell(NamedTuple):
    """`kind` is "dataTable" or "array" for a formula that fills several cells; `anchor` is the first of them."""

    saved: Stored
    kind: str = ""
    anchor: Address | None = None


class Table(NamedTuple):
    """An Excel table, which formulas name as in Sales[Amount]."""

    name: str
    area: Area
    columns: list[str]
    has_header: bool
    has_totals: bool


class WorkbookXml:
    def __init__(self, content: bytes) -> None:
        self._content = content

    @cached_property
    def paths(self) -> dict[str, str]:
        """Each worksheet's place in the archive, by its title."""
        targets = self._related(self._book, "worksheet")
        keys = {
            sheet.get("name"): next(value for key, value in sheet.items() if key.endswith("}id"))
            for sheet in self._tree(self._book).iter("{*}sheet")
        }
        return {title: targets[key] for title, key in keys.items() if key in targets}

    @cached_property
    def with_formulas(self) -> list[str]:
        """The titles of the sheets that have any."""
        return [title for title, path in self.paths.items() if _FORMULA.search(self._read(path))]

    @cached_property
    def lacks_values(self) -> bool:
        """Whether any formula has no saved value. The XML is parsed only if its text suggests so."""
        sheets = (self._read(self.paths[title]) for title in self.with_formulas)
        may_lack = self._awaits_calculation or any(map(_NO_VALUE.search, sheets))
        return may_lack and any(cell.saved is None and not cell.kind for cell in self.formula_cells.values())

    @cached_property
    def formula_cells(self) -> dict[Address, FormulaCell]:
        found: dict[Address, FormulaCell] = {}
        for title in self.with_formulas:
            blocks: list[tuple[Area, str]] = []
            for address, cell in _cells(self._tree(self.paths[title]), title):
                formula = cell.find("{*}f")
                if formula is not None and (kind := formula.get("t")) in ("dataTable", "array"):
                    area = _area(title, formula.get("ref"))
                    if kind == "dataTable" or area.first != area.last:
                        blocks.append((area, kind))
                if block := next((block for block in blocks if block[0].holds(address)), None):
                    found[address] = FormulaCell(_saved(cell), block[1], block[0].first)
                elif formula is not None:
                    found[address] = FormulaCell(_saved(cell))
        # Some programs that write formulas without calculating them save a zero for each.
        if self._awaits_calculation and not any(cell.saved for cell in found.values()):
            return {address: cell._replace(saved=None) for address, cell in found.items()}
        return found

    def tables(self) -> Iterator[Table]:
        for title, path in self.paths.items():
            for table in map(self._tree, self._related(path, "table").values()):
                columns = [column.get("name") for column in table.iter("{*}tableColumn")]
                has_header, has_totals = table.get("headerRowCount") != "0", table.get("totalsRowCount", "0") != "0"
                yield Table(table.get("displayName"), _area(title, table.get("ref")), columns, has_header, has_totals)

    def lists(self, title: str) -> list[tuple[Area, str]]:
        """The sheet's drop-down lists, each with its source: its entries in quotes, or a reference."""
        return [
            (_area(title, cells), rule.findtext("{*}formula1") or "")
            for rule in self._tree(self.paths[title]).iter("{*}dataValidation")
            if rule.get("type") == "list"
            for cells in rule.get("sqref", "").split()
        ]

    def without_unused_names(self) -> bytes:
        """Old models are full of broken names that nothing uses, and one of them can stop the engine from loading."""
        book = self._tree(self._book)
        unused = list(book.iter("{*}definedName"))
        sheets = (self._tree(self.paths[title]) for title in self.with_formulas if unused)
        texts = [formula.text or "" for sheet in sheets for formula in sheet.iter("{*}f")]
        while texts:
            words = set(_WORD.findall(" ".join(texts).casefold()))
            texts = [name.text or "" for name in unused if name.get("name").casefold() in words]
            unused = [name for name in unused if name.get("name").casefold() not in words]
        for name in unused:
            name.getparent().remove(name)
        return self._rewritten({self._book: book}) if unused else self._content

    def with_values(self, values: Mapping[Address, Stored]) -> bytes:
        """A copy in which these formulas have saved values."""
        book = self._tree(self._book)
        etree.strip_attributes(book, "fullCalcOnLoad")
        trees = {self._book: book}
        for title in {address.sheet for address in values}:
            sheet = trees[self.paths[title]] = self._tree(self.paths[title])
            for address, cell in _cells(sheet, title):
                if address in values:
                    _save(values[address], cell)
        return self._rewritten(trees)

    @cached_property
    def _book(self) -> str:
        return next(iter(self._related("", "officeDocument").values()), "xl/workbook.xml")

    @cached_property
    def _awaits_calculation(self) -> bool:
        return b"fullCalcOnLoad" in self._read(self._book)

    def _read(self, path: str) -> bytes:
        with self._archive() as archive:
            return archive.read(path)

    def _archive(self) -> zipfile.ZipFile:
        return zipfile.ZipFile(io.BytesIO(self._content))

    def _tree(self, path: str) -> Any:
        return etree.fromstring(self._read(path), etree.XMLParser(resolve_entities=False))

    def _related(self, path: str, kind: str) -> dict[str, str]:
        """The paths of the parts of one kind that a part refers to, by their ids."""
        folder, name = posixpath.split(path)
        with self._archive() as archive:
            if (listing := posixpath.join(folder, "_rels", f"{name}.rels")) not in archive.namelist():
                return {}
        return {
            link.get("Id"): posixpath.normpath(posixpath.join(folder, link.get("Target"))).lstrip("/")
            for link in self._tree(listing).iter("{*}Relationship")
            if link.get("Type").endswith(f"/{kind}")
        }

    def _rewritten(self, trees: Mapping[str, Any]) -> bytes:
        copy = io.BytesIO()
        with self._archive() as archive, zipfile.ZipFile(copy, "w") as written:
            for path in archive.namelist():
                written.writestr(path, etree.tostring(trees[path]) if path in trees else archive.read(path))
        return copy.getvalue()


def _cells(sheet: Any, title: str) -> Iterator[tuple[Address, Any]]:
    """A row or a cell that does not state its place follows the one before."""
    row = 0
    for line in sheet.iterfind("{*}sheetData/{*}row"):
        row, column = int(line.get("r", row + 1)), 0
        for cell in line.iterfind("{*}c"):
            column = coordinate_to_tuple(name)[1] if (name := cell.get("r")) else column + 1
            yield Address(title, row, column), cell


def _area(title: str, cells: str) -> Area:
    left, top, right, bottom = range_boundaries(cells)
    return Area(Address(title, top or 1, left or 1), Address(title, bottom or 2**20, right or 2**14))


def _saved(cell: Any) -> Stored:
    kind, text = cell.get("t", "n"), cell.findtext("{*}v") or ""
    if kind == "n":
        return float(text) if text.strip() else None
    return Error(text) if kind == "e" else text == "1" if kind == "b" else text


def _save(value: Stored, cell: Any) -> None:
    if isinstance(value, Error):
        kind, text = "e", value.code
    elif isinstance(value, bool):
        kind, text = "b", str(int(value))
    else:
        kind, text = ("str", value) if isinstance(value, str) else ("n", repr(value or 0))
    etree.strip_elements(cell, "{*}v")
    cell.set("t", kind)
    etree.SubElement(cell, etree.QName(etree.QName(cell).namespace, "v")).text = text
