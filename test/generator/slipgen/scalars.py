# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""The types of data, and the operations on them whose result no order of evaluation changes.

Values of int, long, float and double stay small whole numbers, so that sums neither overflow nor
round. The other types wrap.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Scalar:
    name: str
    bits: int
    operators: tuple[str, ...]
    """The reductions that are exact."""
    conversion: str = "({type}){value}"
    signed: bool = False
    floating: bool = False

    def convert(self, value: str) -> str:
        """Makes one of this type from an unsigned value."""
        return self.conversion.format(type=self.name, value=value)

    @property
    def range(self) -> range:
        start = -(2 ** (self.bits - 1)) if self.signed else 0
        return range(start, start + 2**self.bits)

    def literal(self, value: int) -> str:
        if self is INT:
            return str(value) if value > INT.range.start else f"({value + 1} - 1)"
        return f"({self.name}){value if abs(value) < 2**31 else f'{value % 2**64:#x}ul'}"


_ORDERED = ("+", "+", "+", "min", "max")
_INTEGER = (*_ORDERED, "^", "^", "&", "|")
_SMALL = "(({type})({value} % 2001) - 1000)"

UCHAR = Scalar("uchar", 8, (*_INTEGER, "*"))
SCHAR = Scalar("schar", 8, _INTEGER, signed=True)
USHORT = Scalar("ushort", 16, _INTEGER)
SHORT = Scalar("short", 16, _INTEGER, signed=True)
UINT = Scalar("uint", 32, (*_INTEGER, "*"))
INT = Scalar("int", 32, _INTEGER, _SMALL, signed=True)
ULONG = Scalar("ulong", 64, (*_INTEGER, "*"))
LONG = Scalar("long", 64, _INTEGER, _SMALL, signed=True)
FLOAT = Scalar("float", 32, _ORDERED, "(float)({value} % 16)", floating=True)
DOUBLE = Scalar("double", 64, _ORDERED, "(double)({value} % 100003)", floating=True)
BOOL = Scalar("bool", 8, ("&&", "||"), "({value} % 2 == 0)")

WORDS = (UINT, ULONG)
ELEMENTS = (*WORDS * 4, INT, INT, LONG, FLOAT, DOUBLE, DOUBLE, UCHAR, SCHAR, USHORT, SHORT, BOOL)
INDUCTIONS = (*[INT] * 6, LONG, LONG, UINT, UINT, ULONG, ULONG, SHORT, USHORT, SCHAR, UCHAR)


def update_forms(operator: str, scalar: Scalar, target: str, value: str) -> list[str]:
    """Statements that fold an unsigned `value` into `target`. The first can be made atomic.

    Operators that saturate get an operand that is rarely other than their identity.
    """
    bit = f"((ulong)({value} % 13 == 0) << {value} % {min(scalar.bits, 24)})"
    operand = {
        "*": f"({scalar.name})({value} | 1)",
        "&": f"({scalar.name})~{bit}",
        "|": f"({scalar.name}){bit}",
        "&&": f"{value} % 251 != 0",
        "||": f"{value} % 251 == 0",
    }.get(operator, scalar.convert(value))
    if operator in ("min", "max"):
        test = f"{target} {'>' if operator == 'min' else '<'} {operand}"
        return [
            f"{target} = {test} ? {operand} : {target};\n",
            f"if ({test}) {target} = {operand};\n",
        ]
    spelled_out = f"{target} = {target} {operator} {operand};\n"
    if scalar is BOOL:
        return [spelled_out]
    return [f"{target} {operator}= {operand};\n", spelled_out]
