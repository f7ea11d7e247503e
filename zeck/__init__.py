"""The Zeckendorf game: its rules, the exact laws of its length, and samplers.

The public names are listed in ``__init__.pyi`` and loaded on first use, so that importing is quick.
"""

from .support.lazy import public_names

__getattr__, __dir__, __all__ = public_names(__name__, __file__)
