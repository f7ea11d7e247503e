"""The ordered Zeckendorf game of Bortnovskyi, Lucas, Miller, Vranesko, Watson and White (arXiv:2508.20222)."""

from zeck.support.lazy import public_names

__getattr__, __dir__, __all__ = public_names(__name__, __file__)
