# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Prints a C program that is very large in one respect."""

import argparse

COMBINED = "target teams distribute parallel for"
EACH = "for (int i = 0; i < n; ++i)"
INNER = "for (int j = 0; j < n; ++j)"


def omp(directive: str) -> str:
    return f'_Pragma("omp {directive}")'


LOOP = f"{omp(COMBINED + ' map(a[:n], b[:n])')} {EACH}"
TEAMS = f"{omp('target teams distribute map(a[:n], b[:n])')} {EACH}"
TARGET = omp("target map(a[:n], b[:n])")
REGION = f"{omp('parallel for')} {INNER}"
# A call into another file leaves the kernel to the general path.
KEPT = f"{TARGET} if (external())"

# What surrounds a statement that is repeated, with its number for each @.
REPEATED = {
    "accesses": (LOOP, "a[i * @] += b[i + @];"),
    "branches": (LOOP, "if (b[@] > i) a[i + @] = i;"),
    "loops": (LOOP, f"{INNER} a[i] += b[j + @];"),
    "divisions": (LOOP, "a[i + @] = (long)i / (n + @L);"),
    "pointers": (LOOP, "{ int *p = a[@] ? a + 1 : b + 1; b = a; a = p; *p = i; }"),
    "regions": (TEAMS, f"{REGION} a[j] += b[i + @];"),
    "reading-regions": (TEAMS, f"{omp('parallel')} if (a[@]) __builtin_trap();"),
    "locals": (TEAMS, f"{{ int x = a[@]; {REGION} if (j == i) x = b[j]; a[@] = x; }}"),
    "reductions": (
        TEAMS,
        f"{{ int s = 0; {omp('parallel for reduction(+:s)')} {INNER} s += b[j]; a[@] = s; }}",
    ),
    "guards": (f"{TEAMS} if (({{ {REGION} a[j] = 0; }}), n)", "if (a[@]) b[@] = i; else continue;"),
    "simd": (TARGET, f"{omp('simd')} {INNER} a[j] += b[j + @];"),
    "worksharing": (omp("target parallel"), f"{omp('for')} {INNER} a[j] += @;"),
    "kept-regions": (KEPT, f"a[@] = 1; {REGION} a[j] += b[@];"),
    "kept-locals": (KEPT, f"{{ int x = a[@]; {REGION} b[j] = x; }}"),
    "kept-flushes": (f"{KEPT} {omp('parallel')}", f"if (a[@]) {{ {omp('flush')} }}"),
    "launches": (EACH, f"{LOOP} a[i] += b[i] * @;"),
    "buffers": (EACH, f"{{ static int c[9999]; {LOOP} c[i] += a[i]; }}"),
    "host-regions": (EACH, f"{REGION} a[j] += @;"),
    "host-queries": (EACH, "if (a[@]) omp_set_num_threads(1); b[@] = omp_get_max_threads();"),
}
# What surrounds the first call, and what the last callee does.
CALLED = {
    "calls": (LOOP, "*a = *b + omp_get_thread_num();"),
    "sequential-calls": (f"{TEAMS} if (({{ {REGION} a[j] = 0; }}), n)", "*a = *b;"),
    "region-calls": (TARGET, f"{REGION} a[j] = b[j];"),
    "launch-calls": (EACH, f"{LOOP} a[i] += b[i];"),
    "host-calls": (f"{EACH} {omp('parallel')}", "b[0] = omp_get_max_threads();"),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shape", choices=[*REPEATED, *CALLED])
    parser.add_argument("size", type=int, help="statements, or the depth of calls")
    parser.add_argument("--fan-out", type=int, default=2, help="calls in each callee")
    args = parser.parse_args()
    print("int external(void), omp_get_thread_num(void), omp_get_max_threads(void);")
    print("void omp_set_num_threads(int);")
    if args.shape in REPEATED:
        around, statement = REPEATED[args.shape]
        body = "\n".join(statement.replace("@", str(index)) for index in range(args.size))
    else:
        around, body = CALLED[args.shape]
        for depth in range(args.size):
            print(f"static void f{depth}(int n, int *a, int *b) {{ {body} }}")
            body = f"f{depth}(n, a, b);" * args.fan_out
    print(f"void huge(int n, int *a, int *b) {{ {around} {{\n{body}\n}} }}")


if __name__ == "__main__":
    main()
