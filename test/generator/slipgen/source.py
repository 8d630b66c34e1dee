# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Puts generated programs into one source file, which needs nothing else."""

from collections.abc import Mapping

_PROLOGUE = """\
#include <stdio.h>
#include <stdlib.h>
#include <sys/time.h>
#include <unistd.h>
#ifdef _OPENMP
#include <omp.h>
#else
static int omp_get_thread_num() { return 0; }
static int omp_get_num_threads() { return 1; }
static int omp_get_team_num() { return 0; }
static int omp_get_num_teams() { return 1; }
#endif

using schar = signed char;
using uchar = unsigned char;
template <class A, class B> struct Pair { A first; B second; };
template <class T> static T hide(T value) { volatile T copy = value; return copy; }
[[gnu::noinline]] static ulong mix(ulong sum, long value) {
  sum = (sum + value + 1) * 0x9e3779b97f4a7c15;
  return sum ^ sum >> 29;
}

"""
# The timer of CPU time ends an endless loop, and the alarm a host that waits for ever.
_MAIN = """
// Runs the programs whose seeds are the arguments, or all.
int main(int argc, char **argv) {
  struct { ulong seed; ulong (*run)(); } programs[] = {PROGRAMS};
  for (auto program : programs) {
    bool chosen = argc == 1;
    for (int i = 1; i < argc; i++)
      chosen |= program.seed == strtoul(argv[i], nullptr, 10);
    if (!chosen)
      continue;
    itimerval limit = {{}, {6, 0}};
    setitimer(ITIMER_PROF, &limit, nullptr);
    alarm(120);
    printf("seed %lu: %lx\\n", program.seed, program.run());
    fflush(stdout);
  }
}
"""


def source_file(programs: Mapping[int, str]) -> str:
    table = ", ".join(f"{{{seed}, seed_{seed}::run}}" for seed in programs)
    parts = [
        f"namespace seed_{seed} {{\n{code}}} // namespace\n" for seed, code in programs.items()
    ]
    return _PROLOGUE + "\n".join(parts) + _MAIN.replace("PROGRAMS", table)
