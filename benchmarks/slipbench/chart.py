# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Draws the ratios as an SVG chart: a row for each program, and a panel for each size."""

import math
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

from .model import PLUGIN_BUILDS, SIMULATOR, TWIN_BUILD, BenchError, Result, mean_ratio

MEAN = "geometric mean"
LONGEST_NAME = 28
# The chart has its own background, so that a page's theme cannot hide it.
PAPER, STRIPE, GRID, INK, FAINT_INK = "#ffffff", "#f6f8fa", "#d0d7de", "#1f2328", "#59636e"
BLUE, ORANGE = "#0969da", "#e08a1e"
# In pixels. A glyph is no wider than GLYPH on average.
WIDTH, MARGIN, TOP, BAR, ROW_GAP, GLYPH, VALUE_ROOM = 840, 20, 108, 13, 8, 8, 56


@dataclass(frozen=True)
class Series:
    build: str
    label: str
    colour: str


@dataclass(frozen=True)
class Bar:
    row: int
    series: int
    # None if the build failed.
    ratio: float | None


@dataclass(frozen=True)
class Axis:
    """A logarithmic scale."""

    low: float
    high: float
    left: float
    right: float

    def position(self, ratio: float) -> float:
        share = math.log(ratio / self.low) / math.log(self.high / self.low)
        return self.left + share * (self.right - self.left)

    def ticks(self) -> list[float]:
        """As many round ratios as have room for their labels."""
        decade = self.position(10) - self.position(1)
        steps = (1, 2, 5) if decade > 110 else (1, 3) if decade > 70 else (1,)
        powers = range(math.floor(math.log10(self.low)), math.ceil(math.log10(self.high)) + 1)
        ticks = [step * 10.0**power for power in powers for step in steps]
        return [tick for tick in ticks if self.low <= tick <= self.high]


class Canvas:
    def __init__(self, height: int, title: str) -> None:
        self.root = ElementTree.Element(
            "svg",
            {
                "xmlns": "http://www.w3.org/2000/svg",
                "width": str(WIDTH),
                "height": str(height),
                "viewBox": f"0 0 {WIDTH} {height}",
                "role": "img",
                "font-family": "Helvetica, Arial, sans-serif",
            },
        )
        self.add("title").text = printable(title)
        self.add("rect", width=WIDTH, height=height, rx=6, fill=PAPER)

    def add(self, tag: str, **attributes: str | float) -> ElementTree.Element:
        spelled = {
            name.replace("_", "-"): value if isinstance(value, str) else f"{round(value, 1):g}"
            for name, value in attributes.items()
        }
        return ElementTree.SubElement(self.root, tag, spelled)

    def box(self, x: float, y: float, width: float, height: float, colour: str) -> None:
        self.add("rect", x=x, y=y, width=width, height=height, fill=colour)

    def text(self, x: float, middle: float, words: str, size: int = 13, **style: str) -> None:
        style = {"fill": INK} | style
        element = self.add("text", x=x, y=middle + size * 0.35, font_size=size, **style)
        element.text = printable(words)

    def save(self, path: Path) -> None:
        ElementTree.indent(self.root, " ")
        path.write_bytes(ElementTree.tostring(self.root, "utf-8") + b"\n")


def printable(words: str) -> str:
    """XML has no escape for control characters."""
    return "".join(c if c.isprintable() else "\N{REPLACEMENT CHARACTER}" for c in words)


def choose_series(results: list[Result]) -> list[Series]:
    tried = {build for result in results for build in result.figures | result.failures}
    plugins = [Series(b, f"Slipstream ({b})", BLUE) for b in PLUGIN_BUILDS if b in tried]
    twins = [Series(TWIN_BUILD, "Hand-written CUDA", ORANGE)] if TWIN_BUILD in tried else []
    return plugins[-1:] + twins


def arrange(
    results: list[Result], series: list[Series], figure: str
) -> tuple[list[str], dict[str, list[Bar]]]:
    """Returns the name of each row, and the bars of each size."""
    rows: dict[tuple[str, int], int] = {}
    panels: dict[str, list[Bar]] = {}
    for size in dict.fromkeys(result.size for result in results):
        names: list[str] = []
        bars = panels[size] = []
        for result in (result for result in results if result.size == size):
            # A user may give one program twice, with other flags.
            row = rows.setdefault((result.program, names.count(result.program)), len(rows))
            names.append(result.program)
            for index, each in enumerate(series):
                ratio = result.ratio(each.build, figure)
                if ratio or each.build in result.failures:
                    bars.append(Bar(row, index, ratio))
    for size, bars in panels.items():
        chosen = [result for result in results if result.size == size]
        for index, each in enumerate(series):
            if ratio := mean_ratio(chosen, each.build, figure):
                bars.append(Bar(len(rows), index, ratio))
    names = [name for name, _ in rows] + [MEAN]
    return [n if len(n) <= LONGEST_NAME else n[: LONGEST_NAME - 1] + "…" for n in names], panels


def draw_panel(
    canvas: Canvas, axis: Axis, bars: list[Bar], series: list[Series], bottom: int
) -> None:
    for tick in axis.ticks():
        x = axis.position(tick)
        canvas.box(x - 0.5, TOP, 1, bottom - TOP + 4, FAINT_INK if tick == 1 else GRID)
        canvas.text(x, bottom + 14, f"{tick:g}×", 12, fill=FAINT_INK, text_anchor="middle")
    for bar in bars:
        y = TOP + bar.row * row_height(series) + ROW_GAP / 2 + bar.series * BAR
        left, right = sorted(map(axis.position, (1, bar.ratio or 1)))
        label = "failed"
        if bar.ratio:
            label = f"{bar.ratio:.{2 if bar.ratio < 10 else 1}f}×"
            canvas.box(left, y + 0.5, max(right - left, 1), BAR - 1, series[bar.series].colour)
        canvas.text(right + 5, y + BAR / 2, label, 11)


def row_height(series: list[Series]) -> int:
    return BAR * len(series) + ROW_GAP


def write(path: Path, results: list[Result], device: str) -> None:
    if device == SIMULATOR:
        figure, title = "work", "Less work: simulated counts, not times"
    else:
        figure, title = "kernel_us", f"Kernel speed-up, measured on {device}"
    series = choose_series(results)
    names, panels = arrange(results, series, figure)
    ratios = [bar.ratio for bars in panels.values() for bar in bars if bar.ratio]
    if not ratios:
        raise BenchError("nothing to chart: a ratio needs both stock builds and one other")

    step = row_height(series)
    bottom = TOP + step * len(names)
    canvas = Canvas(bottom + 36, title)
    canvas.text(MARGIN, 28, title, 18, font_weight="bold")
    note = "Against stock clang -O3, with or without LTO, whichever is better. Logarithmic scale."
    canvas.text(MARGIN, 52, note, fill=FAINT_INK)
    for index, each in enumerate(series):
        canvas.box(MARGIN + 200 * index, 69, 12, 12, each.colour)
        canvas.text(MARGIN + 200 * index + 18, 75, each.label)

    for row, name in enumerate(names):
        y = TOP + row * step
        if row % 2 == 0:
            canvas.box(MARGIN, y, WIDTH - 2 * MARGIN, step, STRIPE)
        weight = "bold" if row == len(names) - 1 else "normal"
        canvas.text(MARGIN + 6, y + step / 2, name, font_weight=weight)
    canvas.box(MARGIN, bottom - step, WIDTH - 2 * MARGIN, 1, FAINT_INK)

    left: float = MARGIN + GLYPH * max(map(len, names)) + 12
    width = (WIDTH - MARGIN - left) / len(panels)
    for size, bars in panels.items():
        axis = Axis(min(0.8, *ratios), max(2, *ratios), left, left + width - VALUE_ROOM)
        if len(panels) > 1:
            canvas.text(axis.position(1), TOP - 11, f"Size: {size}", font_weight="bold")
        draw_panel(canvas, axis, bars, series, bottom)
        left += width
    canvas.save(path)
