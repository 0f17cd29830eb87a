"""A line chart, a heat map and a tornado chart, as inline SVG."""

import math
from collections.abc import Iterator, Sequence
from html import escape
from itertools import groupby

from hf_l2i.hybrid_qa.answering.display import number, printable
from hf_l2i.hybrid_qa.document.quantities import MULTIPLIERS

from .sweeps import number_in
from .tables import Fields, Figures

# Orange and blue, which most colour-blind readers can tell apart.
_ORANGE, _BLUE, _GREY, _GRID = "#e08a3c", "#4b8fd1", "#56606e", "#dde1e6"
_WIDTH, _LINE, _CHARACTER = 720, 26, 7
_LONGEST_LABEL, _MOST_BARS, _MOST_MARKERS = 44, 25, 50
# A heat map with more columns or rows has no room for figures in its cells.
_MOST_LABELLED = 25


def line_chart(sweep: Fields, figures: Figures) -> str:
    """Empty if the output has no numbers. A case without an answer leaves a gap."""
    numbers = [value for value in (figures.base, *figures.answers) if isinstance(value, float)]
    if not any(isinstance(answer, float) for answer in figures.answers):
        return ""
    ticks, positions = _ticks(min(numbers), max(numbers)), _positions(sweep["values"])
    labels = [number(tick) + ("%" if figures.scale == "percent" else "") for tick in ticks]
    left, right, top, bottom = 16 + _length(labels), _WIDTH - 50, 12, 280

    def y_of(value: float) -> float:
        return bottom - (value - ticks[0]) / (ticks[-1] - ticks[0]) * (bottom - top)

    parts = []
    for tick, label in zip(ticks, labels, strict=True):
        parts += [_line(left, y_of(tick), right, y_of(tick), _GRID), _text(left - 8, y_of(tick), label, "end")]
    if isinstance(figures.base, float):
        y = y_of(figures.base)
        parts += [_line(left, y, right, y, _GREY, 'stroke-dasharray="5 4"'), _text(right + 6, y, "base", "start")]
    xs = (left + position * (right - left) for position in positions)
    points = sorted(zip(xs, sweep["values"], figures.answers, strict=True), key=lambda point: point[0])
    free = -math.inf
    for x, value, _ in points:
        if x - _length([value]) / 2 > free:
            parts += [_line(x, bottom, x, bottom + 5, _GREY), _text(x, bottom + 16, value)]
            free = x + _length([value]) / 2 + 14
    for is_number, group in groupby(points, key=lambda point: isinstance(point[2], float)):
        if is_number:
            run = list(group)
            path = " ".join(f"{x:.1f},{y_of(answer):.1f}" for x, _, answer in run)
            parts.append(f'<polyline points="{path}" fill="none" stroke="{_BLUE}" stroke-width="2.5"/>')
            for x, value, answer in run if len(run) <= _MOST_MARKERS else ():
                tip = _tip(f"{value}: {figures.answer(answer)}")
                parts.append(f'<circle cx="{x:.1f}" cy="{y_of(answer):.1f}" r="4" fill="{_BLUE}">{tip}</circle>')
    parts.append(_text((left + right) / 2, bottom + 40, sweep["input"]))
    return _svg(_WIDTH, bottom + 54, f"Line chart of {figures.name}", parts)


def heat_map(down: Fields, across: Fields, figures: Figures) -> str:
    """Each cell is coloured by its difference from the base."""
    rows, columns, texts = down["values"], across["values"], list(map(figures.answer, figures.answers))
    is_labelled = max(len(rows), len(columns)) <= _MOST_LABELLED
    width = max(56, _length([*texts, *columns]) + 12) if is_labelled else _WIDTH / len(columns)
    height = _LINE if is_labelled else min(_LINE, 500 / len(rows))
    left, top = 40 + _length(rows), 48
    right, bottom = left + width * len(columns), top + height * len(rows)
    bottom_of_title = max(bottom, top + _length([down["input"]]))
    parts = [_text(left, 10, across["input"], "start")]
    parts.append(f'<g transform="translate(10 {top}) rotate(-90)">{_text(0, 0, down["input"], "end")}</g>')
    for index in range(0, len(columns), math.ceil((_length(columns) + 8) / width)):
        parts.append(_text(left + (index + 0.5) * width, top - 12, columns[index]))
    for index in range(0, len(rows), math.ceil(16 / height)):
        parts.append(_text(left - 8, top + (index + 0.5) * height, rows[index], "end"))
    largest = max((abs(shift) for shift in figures.differences if shift), default=1)
    for index, (shown, shift) in enumerate(zip(texts, figures.differences, strict=True)):
        row, column = divmod(index, len(columns))
        x, y = left + column * width, top + row * height
        tip = f"{rows[row]} and {columns[column]}: {shown} ({figures.difference(shift)})"
        colour = _GRID if shift is None else _tint(_ORANGE if shift < 0 else _BLUE, abs(shift) / largest)
        parts.append(_box(x, y, width, height, colour, tip))
        if is_labelled:
            parts.append(_text(x + width - 6, y + height / 2, shown, "end"))
    parts += _legend(left, bottom + 20, "below the base", "above the base")
    size = max(right + 20, left + 300, left + _length([across["input"]])), max(bottom + 34, bottom_of_title)
    return _svg(*size, f"Heat map of {figures.name}", parts)


def tornado_chart(ranking: Sequence[Fields], figures: Figures) -> str:
    """The inputs with the widest swings, each with a bar from the base to its low case and one to its high case."""
    entries = [entry for entry in ranking if entry["swing"] is not None][:_MOST_BARS]
    if not entries:
        return ""
    shifts = [shift for entry in entries for shift in entry["differences"]]
    low, high = min(0, *shifts), max(0, *shifts)
    margin = 14 + _length(list(map(figures.difference, shifts)))
    labels = 8 + _length([entry["input"] for entry in entries])
    unit = 420 / ((high - low) or 1)
    centre, top = labels + margin - low * unit, 28
    parts = [_text(centre, 10, f"base {figures.answer(figures.base)}")]
    for index, entry in enumerate(entries):
        y = top + index * (_LINE + 6)
        parts.append(_text(labels - 4, y + _LINE / 2, entry["input"], "end"))
        # Bars that point the same way share their line, so that neither hides the other.
        height = _LINE / 2 if math.prod(entry["differences"]) > 0 else _LINE
        ends = zip(entry["moves"], entry["differences"], (_ORANGE, _BLUE), (y, y + _LINE - height), strict=True)
        for move, shift, colour, own_y in ends:
            end, shown = centre + shift * unit, figures.difference(shift)
            parts.append(_box(min(centre, end), own_y, abs(end - centre), height, colour, f"{move}: {shown}"))
            if shift:
                parts.append(_text(end + math.copysign(6, shift), own_y + height / 2, shown, _side(shift)))
    bottom = top + len(entries) * (_LINE + 6)
    parts.append(_line(centre, top - 6, centre, bottom, _GREY))
    moves = {tuple(entry["moves"]) for entry in entries}
    low_name, high_name = (f"input {move}" for move in moves.pop()) if len(moves) == 1 else ("low", "high")
    parts += _legend(labels + margin, bottom + 18, low_name, high_name)
    return _svg(labels + 2 * margin + 420, bottom + 32, f"Tornado chart of {figures.name}", parts)


def _side(shift: float) -> str:
    return "start" if shift > 0 else "end"


def _positions(values: Sequence[str]) -> list[float]:
    """From 0 to 1: to scale if the values are numbers of one kind, or else evenly spaced."""
    numbers = [own for value in values if (own := number_in(value))]
    scales = {own.scale for own in numbers if own.value}
    sizes = [float(own.value * MULTIPLIERS.get(own.scale, 1)) for own in numbers]
    if len(numbers) < len(values) or (len(scales) > 1 and scales & {"", "percent"}) or len(set(sizes)) == 1:
        sizes = [float(index) for index in range(len(values))]
    low, high = min(sizes), max(sizes)
    return [(size - low) / (high - low) for size in sizes]


def _ticks(low: float, high: float) -> list[float]:
    """About five round numbers that span the range."""
    if math.isclose(low, high):
        low, high = low - (abs(low) / 10 or 1), high + (abs(high) / 10 or 1)
    power = 10.0 ** math.floor(math.log10((high - low) / 5))
    step = next(power * factor for factor in (1, 2, 5, 10, 20) if power * factor >= (high - low) / 6)
    return [index * step for index in range(math.floor(low / step), math.ceil(high / step) + 1)]


def _tint(colour: str, strength: float) -> str:
    channels = bytes.fromhex(colour[1:])
    return "#" + bytes(round(255 - (255 - channel) * strength) for channel in channels).hex()


def _legend(x: float, y: float, orange: str, blue: str) -> Iterator[str]:
    for name, colour in ((orange, _ORANGE), (blue, _BLUE)):
        yield _box(x, y - 6, 12, 12, colour, name) + _text(x + 18, y, name, "start")
        x += 40 + _length([name])


def _length(labels: Sequence[str]) -> int:
    """A generous guess at the longest label's width."""
    return _CHARACTER * min(_LONGEST_LABEL, max(map(len, labels))) + _CHARACTER


def _text(x: float, y: float, content: str, anchor: str = "middle") -> str:
    shown = content if len(content) <= _LONGEST_LABEL else f"{content[: _LONGEST_LABEL - 1]}…"
    return f'<text x="{x:.1f}" y="{y:.1f}" dy=".35em" text-anchor="{anchor}">{_escaped(shown)}</text>'


def _line(x1: float, y1: float, x2: float, y2: float, colour: str, more: str = "") -> str:
    return f'<line x1="{x1:.1f}" y1="{y1:.1f}" x2="{x2:.1f}" y2="{y2:.1f}" stroke="{colour}" {more}/>'


def _box(x: float, y: float, width: float, height: float, colour: str, tip: str) -> str:
    place = f'x="{x:.2f}" y="{y:.2f}" width="{width:.2f}" height="{height:.2f}"'
    return f'<rect {place} fill="{colour}" shape-rendering="crispEdges">{_tip(tip)}</rect>'


def _tip(content: str) -> str:
    return f"<title>{_escaped(content)}</title>"


def _escaped(content: str) -> str:
    return escape(printable(content)).replace("{", "&#123;").replace("}", "&#125;")


def _svg(width: float, height: float, description: str, parts: Sequence[str]) -> str:
    return (
        f'<svg role="img" aria-label="{_escaped(description)}" width="{width:.0f}" height="{height:.0f}" '
        f'viewBox="0 0 {width:.0f} {height:.0f}" font-size="12" fill="#1c2430">{"".join(parts)}</svg>'
    )
