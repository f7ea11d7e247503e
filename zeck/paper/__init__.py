"""The paper: what its notebooks show, how they are run, and the site made from them."""

from zeck.support.lazy import public_names

__getattr__, __dir__, __all__ = public_names(__name__, __file__)
