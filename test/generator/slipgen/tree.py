# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Source text as a tree whose nodes know their own simpler forms.

Every simpler form leaves a program valid and free of races, so the reducer needs no knowledge of
C++ or OpenMP.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

Code: TypeAlias = "str | Node"

_NAME = re.compile(r"\b[a-z]\d+\b")


@dataclass(eq=False)
class Node:
    parts: Sequence[Code]
    simpler: Sequence[Code] = ()
    """What may stand in its place, the simplest first."""
    about: str | None = None
    """If set, the node is left out unless other code uses this name."""
    separator: str = field(default="", kw_only=True)


def join(*parts: Code) -> Node:
    return Node(parts)


def optional(*parts: Code) -> Node:
    return Node(parts, [""])


def about(name: str, *parts: Code) -> Node:
    return Node(parts, about=name)


def braces(*parts: Code) -> Node:
    return join("{\n", *parts, "}\n")


def pragma(words: str, *clauses: Code) -> Node:
    return join(Node([f"#pragma omp {words}", *clauses], separator=" "), "\n")


def walk(code: Code) -> Iterator[Code]:
    yield code
    if isinstance(code, Node):
        for part in code.parts:
            yield from walk(part)


def names_in(code: Code) -> set[str]:
    return {name for part in walk(code) if isinstance(part, str) for name in _NAME.findall(part)}


def _used_names(root: Code) -> set[str]:
    used: set[str] = set()
    dormant: defaultdict[str, list[Code]] = defaultdict(list)
    pending = [root]
    while pending:
        code = pending.pop()
        if isinstance(code, str):
            for name in _NAME.findall(code):
                used.add(name)
                pending += dormant.pop(name, [])
        elif code.about is None or code.about in used:
            pending += code.parts
        else:
            dormant[code.about].append(code)
    return used


def render(root: Code) -> str:
    used = _used_names(root)

    def text(code: Code) -> str:
        if isinstance(code, str):
            return code
        if code.about is not None and code.about not in used:
            return ""
        return code.separator.join(filter(None, map(text, code.parts)))

    lines, depth = [], 0
    for line in text(root).splitlines():
        depth -= line.startswith("}")
        lines.append(line if line.startswith("#") else "  " * depth + line)
        depth += line.endswith("{")
    return "\n".join(lines) + "\n"
