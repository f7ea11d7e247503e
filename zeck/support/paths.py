"""Where the notebooks and tables are: inside an installed package, or beside it in a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
_ROOT = _PACKAGE if (_PACKAGE / "notebooks").is_dir() else _PACKAGE.parent

NOTEBOOKS = _ROOT / "notebooks"
DATA = _ROOT / "data"
