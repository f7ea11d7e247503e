"""A figure that redraws when its controls move."""

from collections.abc import Callable, Sequence
from html import escape
from typing import Any

import ipywidgets as widgets
from matplotlib.figure import Figure

from zeck.figures.style import png_output

Choices = Sequence[Any] | Callable[..., Sequence[Any]]


def error_html(error: Exception) -> str:
    """An error as the reader sees it. Jupyter would otherwise hide one raised in a callback."""
    return f'<p role="alert" style="color:#D55E00"><b>{type(error).__name__}:</b> {escape(str(error))}</p>'


class SliderFigure(widgets.VBox):
    """Controls above one image, which is replaced in place and so neither flickers nor piles up.

    Each control is ``name=(choices, first value)``. Numbers get a slider and words get buttons. The choices
    may be a function of the earlier controls. A first value that is not among the choices is added to them.
    """

    def __init__(self, draw: Callable[..., Figure], **controls: tuple[Choices, Any]) -> None:
        self._draw = draw
        self._choices = {name: choices for name, (choices, _) in controls.items()}
        self._updating = False
        self.controls: dict[str, Any] = {}
        for name, (_, value) in controls.items():
            self.controls[name] = _control(name, self._choices_for(name), value)
        # The first frame is drawn outside any callback, so that an error in it fails the cell.
        self.figure = draw(**self.values)
        png, facts = png_output(self.figure)
        layout = {"width": f"{facts['width']}px", "max_width": "100%", "height": "auto"}
        self.image = widgets.Image(value=png, layout=layout)
        # An Image widget has no alt attribute, and giving it a tooltip breaks its view.
        self._alt = widgets.HTML(_for_screen_readers(facts["alt"]), layout={"height": "0", "margin": "0"})
        self.message = widgets.HTML()
        super().__init__([*self.controls.values(), self.message, self.image, self._alt])
        for control in self.controls.values():
            control.observe(self._redraw, "value")

    @property
    def values(self) -> dict[str, Any]:
        """The setting of each control."""
        return {name: control.value for name, control in self.controls.items()}

    def _choices_for(self, name: str) -> list[Any]:
        choices = self._choices[name]
        earlier = list(self._choices)[: list(self._choices).index(name)]
        return list(
            choices(**{key: self.controls[key].value for key in earlier}) if callable(choices) else choices
        )

    def _follow_earlier_controls(self) -> None:
        for name, control in self.controls.items():
            if callable(self._choices[name]) and (choices := self._choices_for(name)) != list(
                control.options
            ):
                nearest = min(choices, key=lambda choice: abs(choice - control.value))
                control.options = choices
                control.value = nearest

    def _redraw(self, _change: object) -> None:
        if self._updating:
            return
        self._updating = True
        try:
            self._follow_earlier_controls()
            self.figure = self._draw(**self.values)
            self.image.value, facts = png_output(self.figure)
            self._alt.value, self.message.value = _for_screen_readers(facts["alt"]), ""
        except Exception as error:
            self.message.value = error_html(error)
        finally:
            self._updating = False


def _for_screen_readers(description: str) -> str:
    return f'<span role="img" aria-label="{escape(description)}"></span>'


def _control(name: str, choices: list[Any], value: Any) -> Any:
    options = {"description": name.replace("_", " "), "value": value}
    if isinstance(value, str):
        return widgets.ToggleButtons(options=list(dict.fromkeys([*choices, value])), **options)
    layout = {"width": "520px", "max_width": "95%"}
    return widgets.SelectionSlider(
        options=sorted({*choices, value}), continuous_update=False, layout=layout, **options
    )
