"""Where the notebooks, tables and docs are: inside an installed package, or beside it in a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
ROOT = _PACKAGE if (_PACKAGE / "notebooks").is_dir() else _PACKAGE.parent

NOTEBOOKS = ROOT / "notebooks"
DATA = ROOT / "data"
