# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Measures built programs on a GPU."""

import statistics
import sys
import tempfile
import time
from argparse import Namespace
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import partial
from pathlib import Path

from .device import Device
from .judge import Judge
from .model import Built, Result
from .timed import Launcher, Sample, TimedProcess

# Quick runs are the noisy ones, so they are repeated until this much time has passed.
SAMPLING_SECONDS = 0.1
TESTS_AT_ONCE = 8


def empty_results(built: Built) -> list[Result]:
    return [
        Result(built.program.name, size, arguments, failures=dict(built.failures))
        for size, arguments in built.program.sizes.items()
    ]


def record(
    result: Result, build: str, judge: Judge, traced: bool, repeats: int, run: Callable[[], Sample]
) -> None:
    """Adds the median kernel time of traced runs, or the median wall time of plain ones."""
    if build in result.failures:
        return
    with result.attempt(build):
        samples: list[Sample] = []
        deadline = time.monotonic() + SAMPLING_SECONDS
        while len(samples) < repeats or time.monotonic() < deadline:
            samples.append(run())
            judge.check_output(build, samples[-1].output)
        figures = result.figures.setdefault(build, {})
        if not traced:
            figures["wall_ms"] = statistics.median(s.wall_ns for s in samples) / 1e6
            if launch_ns := statistics.median(s.launch_ns for s in samples):
                figures["launch_us"] = launch_ns / 1e3
            return
        figures["launches"] = min(s.launches for s in samples)
        judge.check_launches(figures["launches"])
        times = [s.kernel_ns / 1e3 for s in samples]
        figures["kernel_us"] = statistics.median(times)
        figures["kernel_us_min"], figures["kernel_us_max"] = min(times), max(times)
        figures["kernel_samples"] = len(times)


def measure_benchmark(built: Built, launcher: Launcher, options: Namespace) -> list[Result]:
    """Takes every sample of a build from one process."""
    results = empty_results(built)
    judge = Judge(built.program, options.ignore_output)
    first = results[0]
    with ExitStack() as stack:
        processes = {
            build: stack.enter_context(closing(TimedProcess(launcher, [path, *first.arguments])))
            for build, path in built.executables.items()
        }

        def warm_up(traced: bool, build: str) -> None:
            if build not in first.failures:
                with first.attempt(build):
                    processes[build].call(traced, *first.arguments)

        for traced in (False, True):
            # Starting CUDA and CUPTI is slow and not measured, so the builds do it together.
            with ThreadPoolExecutor() as pool:
                list(pool.map(partial(warm_up, traced), processes))
            for build, process in processes.items():
                for result in results:
                    run = partial(process.call, traced, *result.arguments)
                    record(result, build, judge, traced, options.repeats, run)
    return results


def run_once(launcher: Launcher, command: list[str], traced: bool) -> Sample:
    with closing(TimedProcess(launcher, command)) as process:
        sample = process.call(traced)
        return replace(sample, output=sample.output + process.finish())


def measure_user_program(built: Built, launcher: Launcher, options: Namespace) -> list[Result]:
    """Takes each sample from a new process, as this main may not bear a second call."""
    (result,) = empty_results(built)
    judge = Judge(built.program, options.ignore_output)
    for build, path in built.executables.items():
        run = partial(run_once, launcher, [path, *result.arguments])
        with result.attempt(build):
            run(False)  # The warm-up.
        for traced in (False, True):
            record(result, build, judge, traced, options.repeats, partial(run, traced))
    return [result]


def check_test(launcher: Launcher, built: Built) -> Result:
    (result,) = empty_results(built)
    judge = Judge(built.program, ignore_output=False)
    for build, path in built.executables.items():
        with result.attempt(build):
            sample = run_once(launcher, [path], traced=True)
            judge.check_output(build, sample.output)
            judge.check_launches(sample.launches)
            result.figures[build] = {"launches": sample.launches}
    return result


def measure(
    programs: list[Built], device: Device, timer: Path, options: Namespace
) -> tuple[list[Result], list[Result]]:
    """Returns the timed results, and those of the tests."""
    with tempfile.TemporaryDirectory() as driver_dir:
        Path(driver_dir, "libcuda.so").symlink_to(device.driver)
        launcher = Launcher(timer, Path(driver_dir), options.timeout)
        tests = [built for built in programs if built.program.kind == "test"]
        results = []
        for built in programs:
            if built not in tests:
                print(f"timing {built.program.name}", file=sys.stderr)
                user = built.program.kind == "user"
                method = measure_user_program if user else measure_benchmark
                results += method(built, launcher, options)
        with ThreadPoolExecutor(TESTS_AT_ONCE) as pool:
            return results, list(pool.map(partial(check_test, launcher), tests))
