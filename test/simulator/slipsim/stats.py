# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Turns the driver's report into the statistics that users see."""

import json
from collections import Counter
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Self, TypedDict

from slipsim.program import KernelResources, Program


class Shape(TypedDict):
    grid: list[int]
    block: list[int]
    launches: int


@dataclass(frozen=True)
class KernelStats:
    resources: KernelResources
    shapes: list[Shape]
    counts: dict[str, int]


@dataclass(frozen=True)
class Stats:
    """`totals` has the sum of each kernel count, and the counts of driver calls."""

    totals: dict[str, int]
    kernels: dict[str, KernelStats]

    @classmethod
    def from_report(cls, path: Path, program: Program) -> Self:
        report = json.loads(path.read_text())
        kernels = {
            name: KernelStats(resources, **report["kernels"][resources.symbol])
            for name, resources in program.kernels().items()
            if resources.symbol in report["kernels"]
        }
        totals: Counter[str] = Counter()
        for kernel in kernels.values():
            totals.update(kernel.counts)
        return cls(dict(totals) | report["driver"], kernels)

    def to_json(self) -> dict[str, Any]:
        kernels = {
            name: {**asdict(kernel.resources), **kernel.counts, "shapes": kernel.shapes}
            for name, kernel in self.kernels.items()
        }
        return {"totals": self.totals, "kernels": kernels}
