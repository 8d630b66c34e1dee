# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Prints a C++ program that mixes kernels, maps, aliases and the host's accesses.

    generate.py SEED CASES

Its output must not depend on the plugin. Pointers swap and alias at run time, so a statement that
needs distinct buffers tests for that; no statement reads what its maps leave undefined.
"""

import random
import sys

POINTERS = ["p", "q", "r", "s"]
DIRECTIVES = ["target", "target teams distribute parallel for", "target parallel for"]

PROLOGUE = """\
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
typedef unsigned T;
enum { N = 64 };
static volatile int size = N;
static T table[N], *watched, sum;
static void note(T value) { sum = sum * 31 + value; }
static void peekImpl() { note(watched[5]++); }
static void (*volatile peek)() = peekImpl;
__attribute__((noinline)) static T readOne(const T *a, int i) { return a[i]; }
__attribute__((noinline)) static void writeOne(T *a, int i) { a[i] += 3; }
__attribute__((noinline)) static void throwIf(bool condition) { if (condition) throw 1; }
struct Box { int n; T *data; };
"""
PARAMETERS = "T *p, T *q, T *r, T *s, int n, int k"


class Generator:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.helpers: list[str] = []
        # A file with a deferred task keeps every copy back.
        self.nowait = "nowait" if seed % 4 == 0 else ""

    def pick(self, *choices: str) -> str:
        return self.random.choice(choices)

    def loop(self, clauses: str, body: str, start: str = "0", end: str = "n") -> str:
        extra = self.random.choices(["", "if(target: k % 2)", "device(0)"], [10, 1, 1])[0]
        return (
            f"\n#pragma omp {self.pick(*DIRECTIVES)} {clauses} {extra}\n"
            f"for (int i = {start}; i < {end}; i++) {{ {body} }}\n"
        )

    def kernel(self) -> str:
        a, b, c = self.random.sample(POINTERS, 3)
        c1 = self.random.randint(1, 9)
        both = self.pick(*["tofrom"] * 5, "always, tofrom", "close, tofrom")
        read, write = self.pick("to", "tofrom"), self.pick("from", "tofrom")
        apart = f"if ({a} != {b})"
        return self.pick(
            self.loop(f"map({both}: {a}[:n])", f"{a}[i] = {a}[i] * 3 + {c1};"),
            self.loop(f"map({a}[:n], {b}[:n])", f"{a}[i] += {b}[i] + i;"),
            self.loop(f"map({a}[:n], {b}[:n], {c}[:n])", f"{a}[i] = {b}[i] + {c1};"),
            self.loop(f"map({a}[:n])", f"{a}[i] = i + k;", end=self.pick("n", "n - 1", "k")),
            self.loop(f"map({a}[:n])", f"if (i % 3) {a}[i] = k;"),
            self.loop(f"map({a}[n / 2:n / 2])", f"{a}[i] += {c1};", start="n / 2"),
            self.loop(f"map({a}[:n / 2])", f"{a}[i] = {c1};", end="n / 2"),
            self.loop(f"map({a}[:n])", f"{a}[i] += table[i]; {self.pick('', 'table[i]++;')}"),
            apart
            + self.loop(
                f"map({read}: {a}[:n]) map({write}: {b}[:n])", f"{b}[i] = {a}[n - 1 - i] + 1;"
            ),
            apart + self.loop(f"map(to: {a}[:n]) map({b}[:n])", f"{b}[i] += ++{a}[i];"),
            apart
            + self.loop(f"map(alloc: {a}[:n]) map({b}[:n])", f"{a}[i] = i; {b}[i] += {a}[i];"),
            f"{{ T *t = {a} + n / 2;"
            + self.loop(f"map({a}[:n])", f"t[i] = {a}[i] + {c1};", end="n / 2")
            + "}",
            f"{{ Box box = {{n, {a}}};"
            + self.loop("map(box.n, box.data[:n])", "box.data[i] += box.n;")
            + "}",
            f"{{ Box box = {{{c1} + k, 0}};"
            + self.loop(f"firstprivate(box) map({a}[:n], {b}[:n])", f"{a}[i] = {b}[i] / box.n + i;")
            + "}",
            f"if ({a} != {b}) {{ T &total = {a}[3];"
            "\n#pragma omp target teams distribute parallel for"
            f" map({b}[:n]) reduction(+: total)\n"
            f"for (int i = 0; i < n; i++) total += {b}[i]; }}",
            f"{{ auto bump = [=](int i) {{ {a}[i] += {c1}; }};"
            + self.loop(f"map({a}[:n])", "bump(i);")
            + "}",
            f"{{ T own[N]; memcpy(own, {a}, sizeof own);"
            + self.loop("", "own[i] += 2;")
            + self.loop(f"map({b}[:n])", f"{b}[i] ^= own[i];")
            + "}",
            "{ T total = 0;\n#pragma omp target teams distribute parallel for"
            f" map({read}: {a}[:n]) reduction(+: total)\n"
            f"for (int i = 0; i < n; i++) total += {a}[i];\nnote(total); }}",
        )

    def host(self) -> str:
        a, b = self.random.sample(POINTERS, 2)
        index = self.pick("0", "k", "n - 1", "n / 2")
        return self.pick(
            f"note({a}[{index}]);",
            f"note({a}[0] + {a}[9] + {a}[k] + {a}[n - 1]);",
            f"{a}[{index}] += 7;",
            f"note(table[k]); {self.pick('', 'table[k + 1]++;')}",
            f"for (int i = 0; i < n; i++) note({a}[i]);",
            f"for (int i = n - 1; i > k; i -= 2) {a}[i] += {b}[i];",
            f"for (int i = 0; i < 4; i++) {a}[{b}[i] % n]++;",
            f"memmove({a} + 1, {b}, k * sizeof(T));",
            f"note(readOne({a}, {index}));",
            f"writeOne({a}, {index});",
            f'printf("%u\\n", {a}[{index}]);',
            'printf("%d\\n", k + (omp_get_wtime() < 0));',
            f"{{ T *t = {a}; {a} = {b}; {b} = t; }}",
            f"{{ T *t = {a}; {a} = {b}; {b} = t; }}",
            f"if (k == 2) {a} = {b};",
        )

    def opaque(self, depth: int) -> str:
        a = self.pick(*POINTERS)
        return self.pick(
            f"watched = {a}; peek();",
            f"note(omp_target_is_present({a}, 0));",
            f"throwIf(k == {self.random.randint(2, 6)});",
            "if (k == 3) return;",
            f"\n#pragma omp target update {self.pick('to', 'from')}({a}[:n])\n",
            f"\n#pragma omp parallel for\nfor (int i = 0; i < n; i++) {a}[i]++;",
            f"\n#pragma omp target map({a}[:n]) {self.nowait}\n{a}[1]++;\n#pragma omp taskwait\n",
            f"{{ struct Scope {{ T *t; int n; ~Scope() {{ T *u = t;\n"
            f"#pragma omp target exit data map({self.pick('from', 'release')}: u[:n])\n"
            f"}} }} scope = {{{a}, n}};\n#pragma omp target enter data map(to: {a}[:n])\n"
            f"{self.block(depth + 1)} }}",
        )

    def statement(self, depth: int) -> str:
        kind = self.random.choices(
            ["kernel", "host", "opaque", "loop", "branch", "call"],
            [8, 7, 1, 3, 2, 2] if depth < 3 else [1, 1, 0, 0, 0, 0],
        )[0]
        if kind == "loop":
            trips = self.pick("3", "5", "k", "n / 16", "n - N")
            leave = self.pick("", "", "if (sum % 5 == 0) break;")
            body = f"int k = j; {self.block(depth + 1)} {leave}"
            return f"for (int j = 0, e = {trips}; j < e; j++) {{ {body} }}"
        if kind == "branch":
            return f"if (k % {self.random.randint(2, 3)} == 1) {{ {self.block(depth + 1)} }}"
        if kind == "call":
            return (
                f"{self.function(depth + 1)}({', '.join(self.random.sample(POINTERS, 4))}, n, k);"
            )
        if kind == "opaque":
            return self.opaque(depth)
        return self.kernel() if kind == "kernel" else self.host()

    def block(self, depth: int) -> str:
        count = self.random.randint(2, 6 - depth if depth < 3 else 3)
        return "\n".join(f"{{ {self.statement(depth)} }}" for _ in range(count))

    def function(self, depth: int) -> str:
        body = self.block(depth)
        name = f"f{len(self.helpers)}"
        prefix = self.pick("static", "inline", "__attribute__((noinline))")
        self.helpers.append(f"{prefix} void {name}({PARAMETERS}) {{\n{body}\n}}")
        return name

    def program(self, cases: int) -> str:
        names = ", ".join(self.function(0) for _ in range(cases))
        return (
            PROLOGUE
            + "\n".join(self.helpers)
            + f"""
int main() {{
  int n = size;
  void (*cases[])({PARAMETERS}) = {{{names}}};
  for (auto run : cases)
    for (int k = 0; k < 4; k++) {{
      // Two of the buffers are neighbours.
      T *pair = new T[2 * n], *single = new T[n];
      T local[N], *all[] = {{pair, pair + n, single, local}};
      for (int i = 0; i < 4 * n; i++) all[i / n][i % n] = i * i + k;
      try {{ run(all[0], all[1], all[2], all[k == 1 ? 0 : 3], n, k); }} catch (int) {{}}
      for (int i = 0; i < 4 * n; i++) note(all[i / n][i % n] + table[i % n]);
      printf("%u\\n", sum);
      delete[] pair, delete[] single;
    }}
}}"""
        )


if __name__ == "__main__":
    print(Generator(int(sys.argv[1])).program(int(sys.argv[2])))
