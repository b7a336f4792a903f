"""Arithmetic that a model asks for and code does, in SI and with its dimensions checked."""

import ast
import math
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from hapagent.agent.llm.amounts import KINDS
from hapagent.errors import Refusal
from hapagent.parameters.numbers import plain_signs
from hapagent.parameters.units import ENERGY, FRACTION, GAIN, RATIO, Kind

_DERIVED = {"N": "kg·m/s^2", "J": "N·m", "W": "J/s", "Pa": "N/m^2", "Hz": "1/s", "rev": "1"}
#: The km of dB/km is a base of its own, since such values are not held in SI.
_BASE = sorted({name for kind in KINDS for name in re.findall("[A-Za-z]+", kind.unit)} - _DERIVED.keys())
_ROUNDINGS: dict[str, Callable[[float], float]] = {
    "ceil": lambda number: math.ceil(round(number, 9)),
    "floor": lambda number: math.floor(round(number, 9)),
}
SYNTAX = "+ - * / ( ) **2 **3 pi sqrt abs min max ceil floor db(ratio) linear(dB)"

Dimensions = tuple[float, ...]


@dataclass(frozen=True)
class Value:
    """number: in SI. kind: None on the way to a result, where no kind has its dimensions."""

    number: float
    dimensions: Dimensions
    kind: Kind | None = None

    @staticmethod
    def of(number: float, kind: Kind) -> "Value":
        return Value(number, dimensions(kind.unit), kind)

    def fits(self, kind: Kind) -> bool:
        return self.dimensions == dimensions(kind.unit)


def dimensions(unit: str) -> Dimensions:
    """The powers of the base units in a kind's own unit, such as `kg/m³`."""
    powers = [0.0] * len(_BASE)
    for sign, name, power in re.findall(r"(/?)([A-Za-z]+)(?:\^(\d))?", plain_signs(unit)):
        inner = dimensions(_DERIVED[name]) if name in _DERIVED else [name == base for base in _BASE]
        powers = [p + i * int(power or 1) * (-1 if sign else 1) for p, i in zip(powers, inner, strict=True)]
    return tuple(powers)


def calculate(expression: str, operands: Mapping[str, Value]) -> Value:
    """The value of an expression whose every number has been replaced by the name of an operand."""
    try:
        value = _evaluate(ast.parse(expression.strip(), mode="eval").body, operands)
    except (SyntaxError, TypeError, RecursionError, MemoryError):
        raise Refusal(f"it is not arithmetic. Use only {SYNTAX}") from None
    except (ArithmeticError, ValueError):
        raise Refusal("it has no value") from None
    if not math.isfinite(value.number):
        raise Refusal("it has no value")
    kind = value.kind or next((kind for kind in (RATIO, ENERGY, *KINDS) if value.fits(kind)), None)
    if kind is None:
        raise Refusal("its units make no known kind of quantity")
    return Value.of(value.number, kind)


def _evaluate(node: ast.expr, operands: Mapping[str, Value]) -> Value:
    match node:
        case ast.Name(id=name) if name in operands or name == "pi":
            return operands.get(name) or Value.of(math.pi, RATIO)
        case ast.Name(id=name):
            raise Refusal(f"'{name}' is no result. Name one as r1.NAME")
        case ast.UnaryOp(op=ast.USub() | ast.UAdd() as sign, operand=inner):
            value = _evaluate(inner, operands)
            return Value(value.number * (-1) ** isinstance(sign, ast.USub), value.dimensions, value.kind)
        case ast.BinOp(left=left, op=ast.Pow(), right=ast.Constant(value=int(power))) if power in (2, 3):
            return _power(_evaluate(left, operands), power)
        case ast.BinOp(left=left, op=ast.Add() | ast.Sub() as sign, right=right):
            one, other = _alike(_evaluate(left, operands), _evaluate(right, operands))
            number = one.number + other.number * (-1) ** isinstance(sign, ast.Sub)
            return Value(number, one.dimensions, one.kind if one.kind is other.kind else None)
        case ast.BinOp(left=left, op=ast.Mult() | ast.Div() as sign, right=right):
            one, other = _evaluate(left, operands), _evaluate(right, operands)
            other = _power(other, -1) if isinstance(sign, ast.Div) else other
            powers = tuple(map(sum, zip(one.dimensions, other.dimensions, strict=True)))
            return Value(one.number * other.number, powers)
        case ast.Call(func=ast.Name(id=name), args=arguments, keywords=[]):
            return _call(name, *_alike(*(_evaluate(each, operands) for each in arguments)))
    raise SyntaxError


def _call(name: str, value: Value, *others: Value) -> Value:
    if name in ("min", "max"):
        return (min if name == "min" else max)((value, *others), key=lambda each: each.number)
    if others:
        raise SyntaxError
    if name == "abs":
        return Value(abs(value.number), value.dimensions, value.kind)
    if name == "sqrt":
        return _power(value, 0.5)
    if name == "linear" and value.fits(GAIN):
        return Value.of(10 ** (value.number / 10), RATIO)
    if name == "db" and value.fits(FRACTION):
        return Value.of(10 * math.log10(value.number), GAIN)
    if name in _ROUNDINGS and value.fits(FRACTION):
        return Value.of(_ROUNDINGS[name](value.number), RATIO)
    raise SyntaxError


def _power(value: Value, power: float) -> Value:
    return Value(math.pow(value.number, power), tuple(each * power for each in value.dimensions))


def _alike(*values: Value) -> tuple[Value, ...]:
    if len({value.dimensions for value in values}) > 1:
        raise Refusal("it adds or compares values whose units differ")
    return values
