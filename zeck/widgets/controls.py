"""The settings of a figure's controls: which there are, which one is meant, and which the site gets."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from numbers import Real
from typing import Any

from zeck.support.checks import listed

# What a control offers: a list, or a function of the earlier controls that gives one.
Choices = Iterable[Any] | Callable[..., Iterable[Any]]
Setting = dict[str, Any]

STOPS = 20  # for a lone control on the site
_FRAMES = 64  # for several together
_CROWDING = 1.5  # stops lie closer at the small end, where figures change fastest


def is_numeric(options: Iterable[Any]) -> bool:
    """Whether these options get a slider, and not buttons."""
    return all(isinstance(option, Real) and not isinstance(option, bool) for option in options)


class Controls:
    """Named controls, of which each may depend on those before it."""

    def __init__(self, choices: Mapping[str, Choices]) -> None:
        self._choices = {
            name: c if callable(c) else listed(c, f"choices of {name}") for name, c in choices.items()
        }

    def options(self, name: str, setting: Setting) -> list[Any]:
        """What a control offers, given the setting of the earlier ones."""
        choices, earlier = self._choices[name], list(self._choices)[: list(self._choices).index(name)]
        options = list(choices(**{key: setting[key] for key in earlier}) if callable(choices) else choices)
        if not options:
            raise ValueError(f"the control {name} has no choices")
        return sorted(set(options)) if is_numeric(options) else options

    def nearest(self, wanted: Mapping[str, Any]) -> Setting:
        """The setting nearest to one that is wanted. Values may be given as their text."""
        setting: Setting = {}
        for name in self._choices:
            options, value = self.options(name, setting), wanted[name]
            if named := [option for option in options if str(option) == str(value)]:
                setting[name] = named[0]
            elif is_numeric(options):
                number = min(max(value if isinstance(value, Real) else float(value), options[0]), options[-1])
                setting[name] = min(options, key=lambda option, number=number: abs(option - number))  # type: ignore[misc]
            else:
                raise ValueError(f"{name} must be one of {', '.join(map(str, options))}, not {value!r}")
        return setting

    def grid(self, first: Setting, stops: int | Iterable[Any]) -> Iterator[Setting]:
        """The settings to draw for the site. Each control always keeps both its ends and its first value."""
        if isinstance(stops, Iterable):
            name, *others = first
            if others:
                raise ValueError("only a lone control may list its stops")
            options = self.options(name, first)
            chosen = {options[0], options[-1], first[name], *listed(stops, "stops")}
            return ({name: option} for option in options if option in chosen)
        offered = {name: self.options(name, first) for name in first}
        counts = {name: min(len(o), 2) if is_numeric(o) else len(o) for name, o in offered.items()}
        budget = max(stops, _FRAMES) if len(first) > 1 and stops else stops
        while growing := [name for name in first if counts[name] < len(offered[name])]:
            name = min(growing, key=counts.__getitem__)
            if math.prod(counts.values()) // counts[name] * (counts[name] + 1) > budget:
                break
            counts[name] += 1

        def extend(setting: Setting, names: list[str]) -> Iterator[Setting]:
            if not names:
                yield setting
                return
            options = self.options(names[0], setting)
            for option in (
                _spread(options, counts[names[0]], first[names[0]]) if is_numeric(options) else options
            ):
                yield from extend(setting | {names[0]: option}, names[1:])

        return extend({}, list(first))


def _spread(options: list[Any], count: int, first: Any) -> list[Any]:
    """About ``count`` of the options, from the lowest to the highest, with ``first`` among them if it is offered."""
    count = max(count, 3)
    spare = len(options) - count
    if spare <= count // 4:
        return options
    places = [i + round(spare * (i / (count - 1)) ** _CROWDING) for i in range(count)]
    for i in range(1, count - 1):
        near = range((places[i - 1] + places[i]) // 2 + 1, (places[i] + places[i + 1] + 1) // 2)
        places[i] = min(near, key=lambda place: (-_roundness(options[place]), abs(place - places[i])))
    if first in options and (place := options.index(first)) not in places:
        places[min(range(1, count - 1), key=lambda i: abs(places[i] - place))] = place
    return [options[place] for place in sorted(places)]


def _roundness(number: float) -> int:
    return sum(number % step == 0 for step in (5, 10, 50, 100, 500, 1000))
