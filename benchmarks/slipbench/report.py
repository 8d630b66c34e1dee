# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Prints the results as a table, and writes them as JSON."""

import json
import statistics
import textwrap
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from .model import BUILDS, STOCK_BUILDS, Result

COUNTS = ("work", "sectors", "barriers", "transfers", "registers")


def layout(rows: Sequence[Sequence[str]], left: Sequence[int]) -> list[str]:
    """Pads cells into columns, aligned right unless listed in `left`."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [
        "  ".join(
            cell.ljust(width) if index in left else cell.rjust(width)
            for index, (cell, width) in enumerate(zip(row, widths, strict=True))
        ).rstrip()
        for row in rows
    ]


def builds_of(results: list[Result]) -> list[str]:
    return [b for b in BUILDS if any(b in r.figures or b in r.failures for r in results)]


def size_cell(result: Result) -> str:
    return textwrap.shorten(" ".join(result.arguments), 24, placeholder="...") or "-"


def figure_cell(result: Result, build: str, figure: str, style: str) -> str:
    if figure in result.figures.get(build, {}):
        return format(result.figures[build][figure], style)
    return "FAIL" if build in result.failures else "-"


def ratio_cell(results: list[Result], build: str, figure: str) -> str:
    """The geometric mean of the ratios; none if a build that should count has failed."""
    ratios = [ratio for result in results if (ratio := result.ratio(build, figure))]
    if not ratios or any(build in result.failures for result in results):
        return "-"
    return f"{statistics.geometric_mean(ratios):.2f}x"


def simulated_table(results: list[Result]) -> str:
    builds = builds_of(results)
    rows = [["program", "size", "build", *COUNTS, "build s", "x86 launch us", "less work"]]
    for result in results:
        head = [result.program, size_cell(result)]
        for build in builds:
            counts = [figure_cell(result, build, count, ",.0f") for count in COUNTS]
            seconds = figure_cell(result, build, "build_s", ".2f")
            launch = figure_cell(result, build, "x86_launch_us", ".1f")
            ratio = ratio_cell([result], build, "work")
            rows.append([*head, build, *counts, seconds, launch, ratio])
            head = ["", ""]
    head = ["geometric mean", ""]
    for build in builds:
        rows.append([*head, build, *[""] * (len(COUNTS) + 2), ratio_cell(results, build, "work")])
        head = ["", ""]
    title = (
        "Simulated counts, not times, except where a column has a unit. "
        "Ratios are against the better stock build."
    )
    return "\n".join([title, *layout(rows, left=(0, 2))])


def titled(title: str, rows: list[list[str]], left: Sequence[int] = ()) -> list[str]:
    """A group of columns under a title, as lines of one width."""
    lines = [title, *layout(rows, left)]
    width = max(map(len, lines))
    return [line.ljust(width) for line in lines]


def gpu_table(results: list[Result], device: str) -> str:
    builds = builds_of(results)
    compared = [build for build in builds if build not in STOCK_BUILDS]
    names, kernel, speed_up, wall = [["program", "size"]], [builds], [compared], [builds]
    launch = [builds]
    for result in results:
        names.append([result.program, size_cell(result)])
        kernel.append([figure_cell(result, build, "kernel_us", ".2f") for build in builds])
        speed_up.append([ratio_cell([result], build, "kernel_us") for build in compared])
        launch.append([figure_cell(result, build, "launch_us", ".1f") for build in builds])
        wall.append([figure_cell(result, build, "wall_ms", ".2f") for build in builds])
    for size in dict.fromkeys(result.size for result in results):
        chosen = [result for result in results if result.size == size]
        names.append(["geometric mean", size])
        kernel.append([""] * len(builds))
        speed_up.append([ratio_cell(chosen, build, "kernel_us") for build in compared])
        launch.append([""] * len(builds))
        wall.append([ratio_cell(chosen, build, "wall_ms") for build in builds])
    groups = [titled("", names, left=[0]), titled("kernel us", kernel)]
    if compared:
        groups.append(titled("kernel speed-up", speed_up))
    groups += [titled("launch us", launch), titled("wall ms", wall)]
    title = f"Median times on {device}. Ratios are against the better stock build."
    return "\n".join([title, *(" | ".join(row).rstrip() for row in zip(*groups, strict=True))])


def finish(results: list[Result], tests: list[Result], device: str, json_file: Path | None) -> int:
    """Prints what follows the table, and returns the command's exit status."""
    if tests:
        passed = sum(not test.failures for test in tests)
        print(f"{passed} of {len(tests)} tests passed")
    for result in results + tests:
        for build, reason in result.failures.items():
            command = " ".join([result.program, *result.arguments])
            print(f"FAIL {command} ({build}): " + reason.replace("\n", "\n    "))
    if json_file:
        document = {
            "device": device,
            "results": [asdict(result) for result in results],
            "tests": [asdict(test) for test in tests],
        }
        json_file.write_text(json.dumps(document, indent=1) + "\n")
    return int(any(result.failures for result in results + tests))
