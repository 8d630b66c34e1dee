# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""The slip-bench command line."""

import os
import sys
import tempfile
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from dataclasses import dataclass
from pathlib import Path

from slipsim import SimulatorError, Toolchain

from . import report, suite
from .build import Builder
from .command import add_run_options, exit_status, output_file, positive, report_gpu
from .device import Device, find_device
from .host import time_launches
from .model import BUILDS, PLUGIN_BUILDS, SIMULATOR, TWIN_BUILD, BenchError, Program, Result
from .pack import pack
from .simulate import simulate

DEFAULT_ARCH = "sm_90"
GPU_SIZES = ["small", "large"]


@dataclass(frozen=True)
class Configuration:
    """What CMake found. `nvcc` and `timer` are empty without a CUDA toolkit."""

    build_dir: Path
    plugin: Path
    nvcc: str
    timer: str


def build_list(text: str) -> list[str]:
    names = text.split(",")
    for name in names:
        if name not in BUILDS:
            raise ArgumentTypeError(f"{name!r} is not one of {', '.join(BUILDS)}")
    if names == [TWIN_BUILD]:
        raise ArgumentTypeError("name an OpenMP build too")
    return [build for build in BUILDS if build in names]


def size_choice(text: str) -> str | int:
    return text if text in GPU_SIZES else positive(text)


def parse_options(configuration: Configuration) -> Namespace:
    parser = ArgumentParser(
        prog="slip-bench",
        description="Build offload programs with and without Slipstream, check them, and compare "
        "them: by time on a GPU, or else by counts on the simulator.",
    )
    add = parser.add_argument
    add(
        "programs",
        nargs="*",
        metavar="PROGRAM",
        help="a benchmark's name, or your own program as one word: 'SOURCES FLAGS -- ARGUMENTS' "
        "(default: every benchmark)",
    )
    add("--size", type=size_choice, help="small, large or a number: the benchmarks' only size")
    add = parser.add_mutually_exclusive_group().add_argument
    add("--simulate", action="store_true", help="use the simulator even if there is a GPU")
    add("--pack", type=output_file, metavar="FILE", help="write a .tar.xz for a GPU host instead")
    add = parser.add_argument_group("building").add_argument
    add("--plugin", type=Path, default=configuration.plugin, metavar="PATH", help="the plugin")
    add("--params", metavar="STRING", help="the plugin's parameters, as in slipstream<STRING>")
    add("--builds", type=build_list, default=BUILDS, metavar="A,B", help=",".join(BUILDS))
    add("--tests", action="store_true", help="on a GPU, also check the programs of test/programs")
    add("--arch", help=f"the GPU that --pack builds for ({DEFAULT_ARCH})")
    add("--jobs", type=positive, default=os.cpu_count(), metavar="N", help="GPU builds at once")
    add_run_options(parser)
    return parser.parse_args()


def choose_programs(options: Namespace, labels: list[str]) -> list[Program]:
    if isinstance(options.size, str):
        labels = [options.size]
    number = options.size if isinstance(options.size, int) else None
    return suite.select(options.programs, labels, number)


def run_for_gpu(
    configuration: Configuration, builder: Builder, device: Device | None, options: Namespace
) -> int:
    """Measures on the device, or without one packs an archive."""
    programs = choose_programs(options, GPU_SIZES) + (suite.tests() if options.tests else [])
    if not configuration.timer:
        raise BenchError(
            "timing on a GPU needs CUPTI, which CMake did not find: install the CUDA toolkit and "
            "configure with -DCUDAToolkit_ROOT=DIR, or use --simulate"
        )
    timer = Path(configuration.timer)
    builds = list(options.builds)
    if TWIN_BUILD in builds and not configuration.nvcc:
        print("The CUDA twins were skipped: CMake found no nvcc.")
        builds.remove(TWIN_BUILD)
    builder.cache.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as directory:
        print(f"building for {builder.arch}", file=sys.stderr)
        built = builder.compile_all(programs, builds, Path(directory), options.jobs)
        if device:
            return report_gpu(built, device, timer, options)
        pack(options.pack, built, builder.arch, timer, builder.cache)
    unbuilt = [Result(b.program.name, "", [], failures=b.failures) for b in built]
    return report.print_failures(unbuilt)


def run_on_simulator(configuration: Configuration, builder: Builder, options: Namespace) -> int:
    if options.tests or options.size in GPU_SIZES:
        raise BenchError("--tests and --size small or large need a GPU, or --pack")
    simulator = configuration.build_dir / "bin" / "slip-sim"
    programs = choose_programs(options, ["simulator"])
    results = [simulate(program, builder, simulator, options) for program in programs]
    timer = configuration.build_dir / "lib" / "libslip-launch-timer.so"
    for program, result in zip(programs, results, strict=True):
        for build, figures in result.figures.items():
            figures |= time_launches(program, build, builder, timer, options.timeout)
    return report.finish(results, [], SIMULATOR, options)


def load_toolchain(build_dir: Path) -> Toolchain:
    toolchain = Toolchain.load(build_dir)
    try:
        toolchain.compile_flags()
    except SimulatorError as error:
        raise BenchError(f"cannot build GPU programs without the CUDA tools: {error}") from None
    return toolchain


def run(configuration: Configuration) -> int:
    options = parse_options(configuration)
    if options.pack and (options.chart or options.from_json):
        raise BenchError("--pack has no results: give --chart or --from-json to the archive's run")
    if options.from_json:
        return report.replay(options)
    toolchain = load_toolchain(configuration.build_dir)
    if set(options.builds) & set(PLUGIN_BUILDS) and not options.plugin.is_file():
        raise BenchError(f"no such plugin: {options.plugin}")
    device = None if options.simulate or options.pack else find_device()
    arch = device.arch if device else options.arch or DEFAULT_ARCH
    if options.arch and not options.pack:
        raise BenchError("--arch applies only to --pack")
    cache = configuration.build_dir / "benchmarks" / "cache"
    plugin = options.plugin.resolve()
    builder = Builder(toolchain, configuration.nvcc, arch, plugin, options.params, cache)
    if device or options.pack:
        return run_for_gpu(configuration, builder, device, options)
    return run_on_simulator(configuration, builder, options)


def main(configuration: Configuration) -> int:
    return exit_status(lambda: run(configuration))
