"""Published variants of the Zeckendorf game. Each function returns a trading game, for n up to 10^12."""

from zeck.support.lazy import public_names

__getattr__, __dir__, __all__ = public_names(__name__, __file__)
