# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""A built program and the files that lie beside it."""

import json
import re
from collections import Counter
from dataclasses import asdict, dataclass
from pathlib import Path

_NVLINK_KERNEL = re.compile(
    r"Function properties for '(?P<symbol>[^']+)':\n"
    r".*used (?P<registers>\d+) registers.* (?P<stack>\d+) stack, (?P<shared>\d+) bytes smem"
)
_FILE_IDS = re.compile(r"^__omp_offloading_[0-9a-f]+_[0-9a-f]+_")


@dataclass(frozen=True)
class KernelResources:
    """What ptxas gave a kernel and the functions that it calls."""

    symbol: str
    registers: int
    stack_bytes: int
    shared_bytes: int


@dataclass(frozen=True)
class Program:
    path: Path

    @property
    def image(self) -> Path:
        """The device code, compiled for the host."""
        return Path(f"{self.path}.sim.so")

    @property
    def device_ir(self) -> Path:
        """The final device IR, as text."""
        return Path(f"{self.path}.device.ll")

    @property
    def kernel_table(self) -> Path:
        return Path(f"{self.path}.kernels.json")

    def kernels(self) -> dict[str, KernelResources]:
        """Every kernel, by a name that does not depend on the source file's inode."""
        table = json.loads(self.kernel_table.read_text())
        return {name: KernelResources(**fields) for name, fields in table.items()}

    def write_kernels(self, kernels: dict[str, KernelResources]) -> None:
        table = {name: asdict(resources) for name, resources in kernels.items()}
        self.kernel_table.write_text(json.dumps(table, indent=2) + "\n")


def parse_kernels(nvlink_log: str) -> dict[str, KernelResources]:
    kernels = {}
    uses: Counter[str] = Counter()
    for symbol, *numbers in sorted(_NVLINK_KERNEL.findall(nvlink_log)):
        if symbol.startswith("nvptx$device$"):
            continue
        name = _FILE_IDS.sub("", symbol)
        uses[name] += 1
        if uses[name] > 1:
            name += f"#{uses[name]}"
        kernels[name] = KernelResources(symbol, *map(int, numbers))
    return kernels
