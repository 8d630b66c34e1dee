# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Decides whether a run was right."""

import signal

from .model import STOCK_BUILDS, Failure, Program


def last_lines(text: str, count: int = 8) -> str:
    return "".join(f"\n{line}" for line in text.splitlines()[-count:])


def check_status(status: int, messages: str) -> None:
    if status > 0:
        raise Failure(f"exit status {status}{last_lines(messages)}")
    if status < 0:
        raise Failure(f"ended by a signal: {signal.strsignal(-status)}{last_lines(messages)}")


class Judge:
    """Checks the runs of one program at one size. Show it a stock build first."""

    def __init__(self, program: Program, ignore_output: bool) -> None:
        self.self_checking = program.kind != "user"
        self.ignore_output = ignore_output
        self.stock_output: str | None = None

    def check_output(self, build: str, output: str) -> None:
        if self.self_checking:
            if output.splitlines()[-1:] != ["OK"]:
                raise Failure(f"did not print OK{last_lines(output)}")
            return
        if self.ignore_output:
            return
        if self.stock_output is None:
            if build not in STOCK_BUILDS:
                raise Failure("no stock build ran, so there is no output to compare with")
            self.stock_output = output
        if output != self.stock_output:
            raise Failure(
                "output differs from stock's (--ignore-output waives this)\n"
                f"stock printed:{last_lines(self.stock_output)}\n"
                f"{build} printed:{last_lines(output)}"
            )

    @staticmethod
    def check_launches(launches: float) -> None:
        if not launches:
            raise Failure("no kernel ran on the device")
