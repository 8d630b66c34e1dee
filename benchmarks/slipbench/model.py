# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""What is measured, and the results."""

import statistics
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Literal

STOCK_BUILDS = ("stock", "stock-lto")
PLUGIN_BUILDS = ("plugin", "plugin-lto")
TWIN_BUILD = "cuda"
BUILDS = (*STOCK_BUILDS, *PLUGIN_BUILDS, TWIN_BUILD)
# Stands for the name of a GPU.
SIMULATOR = "simulator"


class BenchError(Exception):
    """The command cannot go on."""


class Failure(Exception):
    """One build of one program went wrong; the others go on."""


@dataclass(frozen=True)
class Program:
    name: str
    kind: Literal["benchmark", "user", "test"]
    # Sources and flags, as clang takes them.
    inputs: list[str]
    # The command-line arguments for each size.
    sizes: dict[str, list[str]]
    twin: str | None = None


@dataclass
class Built:
    """A program's executables, and the reason for each build that gave none."""

    program: Program
    executables: dict[str, str] = field(default_factory=dict)
    failures: dict[str, str] = field(default_factory=dict)


@dataclass
class Result:
    """One program at one size: for each build, its figures or why it has none."""

    program: str
    size: str
    arguments: list[str]
    figures: dict[str, dict[str, float]] = field(default_factory=dict)
    failures: dict[str, str] = field(default_factory=dict)

    @contextmanager
    def attempt(self, build: str) -> Iterator[None]:
        """Records a Failure against the build, and drops what was measured of it."""
        try:
            yield
        except Failure as failure:
            self.failures[build] = str(failure)
            self.figures.pop(build, None)

    def ratio(self, build: str, figure: str) -> float | None:
        """The better stock build's figure over this build's, if both stock builds were tried."""
        if not all(name in self.figures or name in self.failures for name in STOCK_BUILDS):
            return None
        stock = [self.figures[name][figure] for name in STOCK_BUILDS if name in self.figures]
        if not stock or build not in self.figures:
            return None
        return min(stock) / self.figures[build][figure]


def mean_ratio(results: list[Result], build: str, figure: str) -> float | None:
    """The geometric mean of the ratios; none if a build that should count has failed."""
    ratios = [ratio for result in results if (ratio := result.ratio(build, figure))]
    if not ratios or any(build in result.failures for result in results):
        return None
    return statistics.geometric_mean(ratios)
