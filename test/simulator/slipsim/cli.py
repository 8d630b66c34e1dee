# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""The slip-sim command."""

import argparse
import json
import sys
from collections.abc import Sequence
from pathlib import Path

from slipsim.build import build_program
from slipsim.program import Program
from slipsim.run import ORDERS, RunOptions, run_program
from slipsim.toolchain import NVIDIA_GPU, SimulatorError, Toolchain


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="slip-sim", description="Build and run OpenMP offload programs on a simulated GPU."
    )
    commands = parser.add_subparsers(dest="command", required=True)
    # Every word is left to clang: argparse would read -openmp-... as -o.
    build = commands.add_parser(
        "build",
        help="build a program for sm_90 and for the simulator",
        prefix_chars="\0",
        add_help=False,
    )
    build.add_argument("arguments", nargs="*")

    run = commands.add_parser("run", help="run a program on the simulator", allow_abbrev=False)
    run.add_argument(
        "--order",
        choices=[*ORDERS, "all"],
        default=RunOptions.order,
        help="the order of threads and blocks",
    )
    run.add_argument(
        "--seed", type=int, default=RunOptions.seed, help="seed of shuffle and interleave"
    )
    run.add_argument("--unified-memory", action="store_true", help="let kernels use host memory")
    run.add_argument(
        "--devices", type=int, choices=range(1, 9), default=1, metavar="N", help="devices to offer"
    )
    run.add_argument("--stats", type=Path, metavar="FILE", help="write counts there, as JSON")
    run.add_argument("program", type=Path, metavar="PROG")
    run.add_argument("arguments", nargs=argparse.REMAINDER, metavar="ARGUMENT", default=[])
    return parser


def _take_option(arguments: list[str], option: str) -> str | None:
    """Removes `option` and its value from `arguments`, and returns the value."""
    if option not in arguments[:-1]:
        return None
    at = arguments.index(option)
    del arguments[at]
    return arguments.pop(at)


def _build(toolchain: Toolchain, arguments: list[str]) -> None:
    output = _take_option(arguments, "-o")
    image = _take_option(arguments, "--image") or NVIDIA_GPU
    if output is None:
        raise SimulatorError("usage: slip-sim build [--image GPU] -o PROG CLANG_ARGUMENT...")
    build_program(toolchain, Path(output), arguments, image)


def _run(toolchain: Toolchain, args: argparse.Namespace) -> None:
    orders = ORDERS if args.order == "all" else (args.order,)
    if args.stats:
        args.stats.unlink(missing_ok=True)
    failures = []
    for order in orders:
        if len(orders) > 1:
            print(f"slip-sim: order {order}", file=sys.stderr, flush=True)
        count = args.stats is not None and order == orders[0]
        options = RunOptions(order, args.seed, args.unified_memory, count, args.devices)
        result = run_program(toolchain, Program(args.program), args.arguments, options)
        if result.failure:
            failures.append(f"order {order}: {result.failure}")
        if result.stats:
            args.stats.write_text(json.dumps(result.stats.to_json(), indent=2) + "\n")
    if failures:
        raise SimulatorError("\n".join(failures))


def main(build_dir: Path, argv: Sequence[str]) -> int:
    args = _parser().parse_args(argv)
    try:
        toolchain = Toolchain.load(build_dir)
        if args.command == "build":
            _build(toolchain, args.arguments)
        else:
            _run(toolchain, args)
    except (SimulatorError, OSError) as error:
        for line in str(error).splitlines():
            print(f"slip-sim: error: {line}", file=sys.stderr)
        return 1
    return 0
