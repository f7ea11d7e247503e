"""Every table that ``zeck data`` can rebuild, the appendices' among them."""

from collections.abc import Iterable

from zeck.nim import recipes as nim
from zeck.ordered import recipes as ordered
from zeck.tables import certified, sampled_games, uniform_samples
from zeck.tables import recipes as exact
from zeck.tables.rebuild import Recipe
from zeck.tables.store import table_name
from zeck.variants import recipes as variants


def find_recipes(names: Iterable[str] = ()) -> list[Recipe]:
    """The recipes of the named tables; all of them if none is named."""
    modules = exact, certified, uniform_samples, sampled_games, ordered, nim, variants
    recipes = {recipe.name: recipe for module in modules for recipe in module.RECIPES}
    return [recipes[name] for name in dict.fromkeys(table_name(name, recipes) for name in names) or recipes]
