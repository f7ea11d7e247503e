"""What a notebook uses to show numbered figures, sliders and computed sentences."""

import base64
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import ipywidgets
from IPython.display import Markdown, display
from matplotlib.figure import Figure

from zeck.figures.style import png_output, render
from zeck.widgets.slider import Choices, SliderFigure

FIGURES_VARIABLE = "ZECK_FIGURES"
WIDGET = "application/vnd.jupyter.widget-view+json"
_PRINT_DPI = 200


def say(text: str) -> None:
    """Show a sentence whose numbers were just computed, as Markdown."""
    display(Markdown(text))


def within(value: int, least: int, most: int) -> int:
    """The nearest value that a figure can show. If that is not the one asked for, the reader is told."""
    nearest = min(max(value, least), most)
    if nearest != value:
        say(f"*The next figure covers {least} to {most}, so it shows {nearest} in place of {value}.*")
    return nearest


def scientific(number: float) -> str:
    """A very small or large number to two digits, typeset for ``say``."""
    mantissa, exponent = f"{number:.1e}".split("e")
    return f"${mantissa} \\times 10^{{{int(exponent)}}}$"


class Page:
    """The figures of one chapter, numbered in order. During a build each is also saved under its name."""

    def __init__(self, chapter: str) -> None:
        self.chapter = chapter
        self.sliders: dict[str, SliderFigure] = {}
        self._numbers: dict[str, int] = {}

    def figure(self, name: str, figure: Figure, caption: str) -> None:
        """Show a figure with a numbered caption."""
        self._show(name, figure, caption, {})

    def slider(
        self, name: str, draw: Callable[..., Figure], caption: str, **controls: tuple[Choices, Any]
    ) -> None:
        """Show ``draw(**controls)`` with a slider for each ``name=(choices, first value)``."""
        slider = self.sliders[name] = SliderFigure(draw, **controls)
        self.widget(name, slider, slider.figure, caption)

    def widget(self, name: str, widget: ipywidgets.Widget, still: Figure, caption: str) -> None:
        """Show a live widget. A reader without a running kernel sees the figure ``still`` in its place."""
        self._show(name, still, caption, {WIDGET: widget._repr_mimebundle_()[WIDGET]})

    def _show(self, name: str, figure: Figure, caption: str, live: dict[str, Any]) -> None:
        number = self._numbers.setdefault(name, len(self._numbers) + 1)
        stem = f"{self.chapter}-{name}"
        png, facts = png_output(figure)
        bundle = {"image/png": base64.b64encode(png).decode(), "text/plain": facts["alt"], **live}
        display(bundle, raw=True, metadata={"image/png": facts, "figure": stem})
        say(f"**Figure {self.chapter}.{number}.** {caption}")
        if folder := os.environ.get(FIGURES_VARIABLE):
            for file_format in ("png", "pdf"):
                Path(folder, f"{stem}.{file_format}").write_bytes(render(figure, file_format, _PRINT_DPI))
