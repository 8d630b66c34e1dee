# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Times launches on the x86-64 offload target, which needs no GPU."""

import os
import subprocess
import tempfile
from pathlib import Path

from .build import Builder
from .model import Program


def time_launches(
    program: Program, build: str, builder: Builder, timer: Path, timeout: int
) -> dict[str, float]:
    """No figure if the program does not work there: it may be written for a GPU alone."""
    (arguments,) = program.sizes.values()
    with tempfile.TemporaryDirectory() as directory:
        executable, report = f"{directory}/{build}", Path(directory, "nanoseconds")
        command = [
            str(builder.toolchain.llvm_bin / "clang"),
            "-fopenmp",
            "-fopenmp-targets=x86_64-pc-linux-gnu",
            *builder.toolchain.link_flags(),
            *builder.clang_arguments(program, build),
        ]
        environment = os.environ | {
            "LD_PRELOAD": str(timer),
            "OMP_TARGET_OFFLOAD": "mandatory",
            "SLIP_LAUNCH_FILE": str(report),
        }
        try:
            subprocess.run([*command, "-o", executable], capture_output=True, check=True)
            subprocess.run(
                [executable, *arguments],
                env=environment,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=timeout,
                check=True,
            )
            return {"x86_launch_us": int(report.read_text()) / 1e3}
        except (subprocess.SubprocessError, FileNotFoundError):
            return {}
