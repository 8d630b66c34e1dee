# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Prints the results as a table, and writes them as JSON and as a chart."""

import json
import textwrap
from argparse import Namespace
from collections.abc import Sequence
from dataclasses import asdict

from . import chart
from .model import BUILDS, SIMULATOR, STOCK_BUILDS, BenchError, Result, mean_ratio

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
    ratio = mean_ratio(results, build, figure)
    return f"{ratio:.2f}x" if ratio else "-"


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


def print_failures(results: list[Result]) -> int:
    """Returns the command's exit status."""
    for result in results:
        for build, reason in result.failures.items():
            command = " ".join([result.program, *result.arguments])
            print(f"FAIL {command} ({build}): " + reason.replace("\n", "\n    "))
    return int(any(result.failures for result in results))


def finish(results: list[Result], tests: list[Result], device: str, options: Namespace) -> int:
    """Prints the results, writes the files asked for, and returns the command's exit status."""
    if results:
        print(simulated_table(results) if device == SIMULATOR else gpu_table(results, device))
    if tests:
        passed = sum(not test.failures for test in tests)
        print(f"{passed} of {len(tests)} tests passed")
    status = print_failures(results + tests)
    if options.json:
        document = {
            "device": device,
            "results": [asdict(result) for result in results],
            "tests": [asdict(test) for test in tests],
        }
        options.json.write_text(json.dumps(document, indent=1) + "\n")
    if options.chart:
        chart.write(options.chart, results, device)
    return status


def replay(options: Namespace) -> int:
    """Finishes an earlier run again, from its JSON."""
    try:
        document = json.loads(options.from_json.read_bytes())
        results = [Result(**entry) for entry in document["results"]]
        tests = [Result(**entry) for entry in document["tests"]]
        return finish(results, tests, document["device"], options)
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
        raise BenchError(f"{options.from_json} was not written by --json: {error!r}") from None
