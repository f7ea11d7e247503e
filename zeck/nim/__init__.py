"""Take-away games that Zeckendorf's theorem or the golden ratio decides, and some that no simple rule does."""

from zeck.support.lazy import public_names

__getattr__, __dir__, __all__ = public_names(__name__, __file__)
