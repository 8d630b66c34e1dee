# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Runs a program under timer/Timer.cpp, whose header describes the exchange."""

import os
import socket
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from .judge import check_status
from .model import Failure


@dataclass(frozen=True)
class Sample:
    """One call of main. Only a traced call has kernel time and launches."""

    wall_ns: int
    kernel_ns: int
    launches: int
    # The median time of an OpenMP launch on the host, or 0.
    launch_ns: int
    output: str


@dataclass(frozen=True)
class Launcher:
    """How to start a timed process."""

    timer: Path
    # Holds a libcuda.so, the name that libomptarget opens.
    driver_dir: Path
    timeout: float

    def environment(self, descriptor: int) -> dict[str, str]:
        paths = [str(self.timer.parent), str(self.driver_dir), os.getenv("LD_LIBRARY_PATH")]
        return os.environ | {
            "LD_LIBRARY_PATH": os.pathsep.join(filter(None, paths)),
            "LD_PRELOAD": self.timer.name,
            "OMP_TARGET_OFFLOAD": "mandatory",
            "SLIP_TIMER_FD": str(descriptor),
        }


class TimedProcess:
    """A program that calls its main once for each request."""

    def __init__(self, launcher: Launcher, command: list[str]) -> None:
        self.timeout = launcher.timeout
        self.scratch = tempfile.TemporaryDirectory()
        self.stdout, self.stderr = Path(self.scratch.name, "out"), Path(self.scratch.name, "err")
        self.socket, theirs = socket.socketpair()
        self.socket.settimeout(self.timeout)
        self.replies = self.socket.makefile()
        # Append mode lets take_output empty the files under the running process.
        with theirs, self.stdout.open("ab") as stdout, self.stderr.open("ab") as stderr:
            self.process = subprocess.Popen(
                command,
                env=launcher.environment(theirs.fileno()),
                pass_fds=[theirs.fileno()],
                stdin=subprocess.DEVNULL,
                stdout=stdout,
                stderr=stderr,
            )

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()

    def close(self) -> None:
        self.kill()
        self.replies.close()
        self.socket.close()
        self.scratch.cleanup()

    def take_output(self) -> tuple[str, str]:
        texts = [path.read_text(errors="backslashreplace") for path in (self.stdout, self.stderr)]
        os.truncate(self.stdout, 0)
        os.truncate(self.stderr, 0)
        return texts[0], texts[1]

    def call(self, traced: bool, first_argument: str = "") -> Sample:
        if self.process.returncode is not None:
            raise Failure("its process ended at another size")
        try:
            self.socket.sendall(f"{traced:d} {first_argument}".rstrip().encode() + b"\n")
            reply = self.replies.readline()
        except TimeoutError:
            self.kill()
            raise Failure(f"no result after {self.timeout:g} s") from None
        except ConnectionError:
            reply = ""
        if not reply:
            self.finish()
            raise Failure("ended without returning from main or calling exit")
        wall_ns, kernel_ns, launches, launch_ns = map(int, reply.split())
        return Sample(wall_ns, kernel_ns, launches, launch_ns, self.take_output()[0])

    def finish(self) -> str:
        """Lets the process end, checks its status, and returns what else it printed."""
        self.socket.shutdown(socket.SHUT_WR)
        try:
            status = self.process.wait(self.timeout)
        except subprocess.TimeoutExpired:
            raise Failure(f"did not exit after {self.timeout:g} s") from None
        output, errors = self.take_output()
        check_status(status, errors + output)
        return output
