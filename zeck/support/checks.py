"""Turn one argument that a caller passed into a clean value, or say what is allowed."""

import math
import numbers
import re
import reprlib
from collections.abc import Hashable, Mapping, Sequence
from decimal import Decimal
from typing import SupportsInt, TypeVar, cast

from .numerals import format_count

T = TypeVar("T")


def whole_number(value: object, name: str = "N", minimum: int | None = 1) -> int:
    """Return ``value`` as an int. NumPy integers and whole floats count; booleans do not.

    >>> whole_number(1e3)
    1000
    """
    if type(value) is int and (minimum is None or value >= minimum):
        return value  # the checks below take ten times as long, and run for each height of each position
    allowed = f"{name} must be a whole number" + ("" if minimum is None else f" of at least {minimum}")
    if isinstance(value, bool) or not isinstance(value, numbers.Real):
        raise TypeError(f"{allowed}, not {value!r}")
    if not isinstance(value, numbers.Integral) and not (math.isfinite(value) and value == math.floor(value)):
        raise ValueError(f"{allowed}, not {value}")
    number = int(cast(SupportsInt, value))
    if abs(number) >= 2**53 and not isinstance(value, numbers.Rational):
        raise ValueError(
            f"a float as large as {value} may have lost digits; give {name} as an int, such as 10**100"
        )
    if minimum is not None and number < minimum:
        raise ValueError(f"{allowed}, not {format_count(number)}")
    return number


def bounded(value: object, name: str, minimum: int, maximum: int, instead: str = "") -> int:
    """A whole number with a stated limit. ``instead`` says what to use past it."""
    if (number := whole_number(value, name, minimum)) > maximum:
        message = f"{name} must be at most {maximum:,}, not {format_count(number)}"
        raise ValueError(f"{message}; {instead}" if instead else message)
    return number


def flag(value: object, name: str) -> bool:
    """Return True or False. Text is refused, since "False" would count as true."""
    if not isinstance(value, Hashable) or value not in {True, False}:
        raise TypeError(f"{name} must be True or False, not {value!r}")
    return bool(value)


def probability(value: object, name: str) -> float:
    """Return ``value`` as a float strictly between 0 and 1."""
    message = f"{name} must be a probability between 0 and 1, such as 1e-9, not {value!r}"
    if isinstance(value, bool) or not isinstance(value, numbers.Real):
        raise TypeError(message)
    if not 0 < float(value) < 1:
        raise ValueError(message)
    return float(value)


def parse_whole_number(text: str, name: str = "N", minimum: int | None = 1) -> int:
    """Read a whole number as people type it.

    >>> {parse_whole_number(text) for text in ("1000000", "1e6", "1_000_000", "1,000,000", "10**6")}
    {1000000}
    """
    clean = text.strip()
    if re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", clean):
        raise ValueError(f"the point in {name} = {clean} could mark decimals or thousands; leave it out")
    if re.fullmatch(r"[1-9]\d{0,2}([,\s']\d{3})+", clean):
        clean = re.sub(r"\D", "", clean)
    clean = re.sub(r"^10\s*(\^|\*\*)\s*", "1e", clean)
    if re.fullmatch(r"[+-]?\d+(_\d+)*(\.\d*)?([eE][+-]?\d{1,4})?", clean):
        number = Decimal(clean)
        if number == number.to_integral_value():
            return whole_number(int(number), name, minimum)
    raise ValueError(f"{name} must be a whole number such as 18, 1e6 or 1_000_000, not {text!r}")


def instance(value: T, kind: type, name: str, example: str) -> T:
    """Return ``value`` if it is of this kind of zeck's."""
    if not isinstance(value, kind):
        raise TypeError(
            f"{name} must be a zeck.{kind.__name__}, such as {example}, not {reprlib.repr(value)}"
        )
    return value


def function(value: T, name: str, job: str) -> T:
    """Return ``value`` if it can be called. ``job`` says what it should do."""
    if not callable(value):
        message = f"{name} must be a function {job}, not {reprlib.repr(value)}"
        if isinstance(value, Mapping):
            message += "; to look things up in a table, pass lambda key: table[key]"
        raise TypeError(message)
    return value


def one_of(value: object, allowed: Sequence[str], name: str) -> str:
    """Return the allowed word that ``value`` spells, whatever its case and spacing."""
    message = f"{name} must be {' or '.join(map(repr, allowed))}, not {value!r}"
    if not isinstance(value, str):
        raise TypeError(message)
    word = " ".join(re.split(r"[\s_-]+", value.strip().lower()))
    if word not in allowed:
        raise ValueError(message)
    return word
