# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""The command inside an archive: measures the programs beside it."""

import json
from argparse import ArgumentParser
from pathlib import Path

from . import report
from .command import add_run_options, exit_status, report_gpu
from .device import find_device
from .model import BenchError, Built, Program

MANIFEST = "manifest.json"


def run(root: Path) -> int:
    parser = ArgumentParser(description="Time the packed programs on this machine's GPU.")
    parser.add_argument("names", nargs="*", metavar="NAME", help="a program, or 'tests' (all)")
    add_run_options(parser)
    options = parser.parse_args()
    if options.from_json:
        return report.replay(options)

    manifest = json.loads((root / MANIFEST).read_text())
    programs: dict[str, list[Built]] = {}
    for entry in manifest["programs"]:
        program = Program(**entry["program"])
        executables = {build: str(root / path) for build, path in entry["executables"].items()}
        name = "tests" if program.kind == "test" else program.name
        programs.setdefault(name, []).append(Built(program, executables, entry["failures"]))
    for name in options.names:
        if name not in programs:
            raise BenchError(f"{name!r} is not in this archive, which has {', '.join(programs)}")

    device = find_device()
    if not device:
        raise BenchError("found no NVIDIA GPU")
    if device.arch != manifest["arch"]:
        raise BenchError(
            f"the programs are built for {manifest['arch']}: "
            f"pack them with --arch {device.arch} for this {device.name}"
        )
    chosen = [built for name in options.names or programs for built in programs[name]]
    return report_gpu(chosen, device, root / manifest["timer"], options)


def main(root: Path) -> int:
    return exit_status(lambda: run(root))
