# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Expressions, and the assignments that use them."""

from slipgen.draft import Draft
from slipgen.scalars import WORDS, Scalar, update_forms
from slipgen.scope import Accumulator, Scope, View
from slipgen.tree import Code, Node, about, join, pragma


def element(draft: Draft, scope: Scope, view: View) -> str:
    return draft.choice(view.spellings).format(view.position(_index(draft, scope, view.length)))


def _index(draft: Draft, scope: Scope, length: int) -> str:
    if length == 1:
        return "0"
    if not scope.indices or draft.chance(0.1):
        return str(draft.pick(0, length - 1, draft.randrange(length)))
    if scope.readable and draft.chance(0.1):
        table = draft.choice(scope.readable)
        return f"(int)({_read(draft, scope, table, WORDS[0])} % {length})"
    index = scope.indices[-1] if draft.chance(0.7) else draft.choice(scope.indices)
    if index.extent > length or draft.chance(0.1):
        return f"({index.name} + {draft.randrange(length)}) % {length}"
    shift = draft.randint(0, length - max(index.extent, 1))
    return draft.pick(index.name, f"{index.name} + {shift}", f"{length - 1} - {index.name}")


def _read(draft: Draft, scope: Scope, view: View, word: Scalar) -> str:
    through = "(long)" if view.scalar.floating else ""
    return f"({word.name}){through}{element(draft, scope, view)}"


def expression(draft: Draft, scope: Scope, word: Scalar, depth: int = 1) -> Code:
    """An operand of the unsigned type `word`, on which no operator overflows."""
    if depth == 0 or draft.chance(0.15):
        groups = [scope.constants[-3:], scope.readable, scope.readable[-2:], scope.owned]
        views = draft.choice([group for group in groups if group] or [()])
        if not views or draft.chance(0.05):
            return word.literal(draft.randrange(1000))
        return _read(draft, scope, draft.choice(views), word)
    left = expression(draft, scope, word, depth - 1)
    right = expression(draft, scope, word, depth - 1)
    odd = draft.randrange(3, 100, 2)
    forms: list[list[Code]] = [
        [left, " + ", right],
        [left, " - ", right],
        [left, " ^ ", right],
        [left, f" * {odd} + ", right],
        [left, " * (", right, " | 1)"],
        [left, f" {draft.pick('/', '%')} {draft.number(odd)} + ", right],
        [left, " & 2 ? ", right, f" : {odd}"],
    ]
    if scope.closures:
        forms.append([left, f" + {draft.choice(scope.closures)}(", right, ")"])
    return Node(["(", *draft.choice(forms), ")"], [left, right])


def condition(draft: Draft, scope: Scope) -> Code:
    test = draft.pick("% 3 != 0", "% 4 < 3", "% 2 == 0", "% 7 != 1")
    return join(expression(draft, scope, WORDS[0], draft.pick(0, 1)), f" {test}")


def _value(draft: Draft, scope: Scope, scalar: Scalar) -> tuple[str, Code]:
    """A name for a new value, and its declaration."""
    word = WORDS[scalar.bits == 64]
    value = expression(draft, scope, word, draft.pick(0, 1, 1, 2))
    if scope.wanted:
        wanted = _read(draft, scope, scope.wanted, word)
        value = Node([value, " + ", wanted], [wanted, value])
    name = draft.name("v")
    return name, about(name, f"const {word.name} {name} = ", Node([value], ["1"]), ";\n")


def assignment(draft: Draft, scope: Scope, view: View) -> Code:
    """Sets an element of `view` without reading it, unless the scope has it too."""
    name, declaration = _value(draft, scope, view.scalar)
    return join(declaration, f"{element(draft, scope, view)} = {view.scalar.convert(name)};\n")


def modification(draft: Draft, scope: Scope, view: View) -> Code:
    """Updates an element of an owned view."""
    return accumulation(draft, scope, Accumulator(view, view.scalar.operators[0], ""))


def accumulation(draft: Draft, scope: Scope, accumulator: Accumulator) -> Code:
    view, operator = accumulator.view, accumulator.operator
    name, declaration = _value(draft, scope, view.scalar)
    forms = update_forms(operator, view.scalar, element(draft, scope, view), name)
    if accumulator.clause is not None:
        return join(declaration, draft.choice(forms))
    kind = "compare" if operator in ("min", "max") else draft.pick("", "update")
    return join(declaration, pragma("atomic", kind), forms[0])
