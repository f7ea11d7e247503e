"""Every table that ``zeck data`` can rebuild, the appendices' among them."""

from collections.abc import Iterable

from zeck.nim.recipes import RECIPES as NIM
from zeck.ordered.recipes import RECIPES as ORDERED
from zeck.tables.rebuild import Recipe
from zeck.tables.recipes import RECIPES as ZECKENDORF
from zeck.tables.store import table_name


def find_recipes(names: Iterable[str] = ()) -> list[Recipe]:
    """The recipes of the named tables; all of them if none is named."""
    recipes = {recipe.name: recipe for recipe in (*ZECKENDORF, *ORDERED, *NIM)}
    return [recipes[name] for name in dict.fromkeys(table_name(name, recipes) for name in names) or recipes]
