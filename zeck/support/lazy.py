"""Load a package's public names on first use, so that importing it is instant."""

import sys
from collections.abc import Callable
from typing import Any

import lazy_loader

from .interrupts import uninterrupted


def public_names(package: str, file: str) -> tuple[Callable[[str], Any], Callable[[], list[str]], list[str]]:
    """``__getattr__``, ``__dir__`` and ``__all__`` for the names in the package's ``__init__.pyi``."""
    load, listing, names = lazy_loader.attach_stub(package, file)

    def load_once(name: str) -> Any:
        with uninterrupted():
            value = vars(sys.modules[package])[name] = load(name)
        return value

    return load_once, listing, names
