"""A figure that redraws when its controls move."""

import gc
import os
from collections.abc import Callable, Mapping
from io import BytesIO
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure
from PIL import Image

from zeck.figures.layout import Frames
from zeck.figures.pixels import with_palette
from zeck.figures.style import png_output, raster
from zeck.support.checks import function

from .controls import STOPS, Choices, Controls, Setting, Stops, is_numeric
from .live import DRAFT_VARIABLE, LiveWidget, Picture, picture_bundle
from .words import as_html

#: What a slider's function returns: a figure, or a figure and some Markdown that says what was found.
Drawn = Figure | tuple[Figure, str]


def figure_and_words(drawn: Drawn) -> tuple[Figure, str]:
    """The words are empty if there are none."""
    return drawn if isinstance(drawn, tuple) and isinstance(drawn[-1], str) else (drawn, "")


class SliderFigure(LiveWidget):
    """Controls above one picture. Each is ``name: (choices, first value)``; numbers get a slider, and words buttons.

    It ``is_own_still`` unless another figure stands in for it where nothing can run.
    """

    def __init__(
        self,
        draw: Callable[..., Drawn],
        controls: Mapping[str, tuple[Choices, Any]],
        stops: Stops = STOPS,
        is_own_still: bool = True,
    ) -> None:
        super().__init__("slider")
        if not controls or not all(isinstance(pair, tuple) and len(pair) == 2 for pair in controls.values()):
            raise TypeError(
                "each control must be given as name=(choices, first value), such as N=(range(1, 51), 18)"
            )
        self._is_own_still = is_own_still
        self._frames = Frames()
        self._draw = function(draw, "draw", "from the controls to a figure")
        self._controls = Controls({name: choices for name, (choices, _) in controls.items()})
        # The first frame is drawn outside any callback, so that an error in it fails the cell.
        self._act({name: first for name, (_, first) in controls.items()})
        self._grid = self._controls.grid(self.setting, stops, draft=bool(os.environ.get(DRAFT_VARIABLE)))

    @property
    def figure(self) -> Figure:
        """The figure for the present setting."""
        return self._figure

    @property
    def picture(self) -> Picture:
        """That figure as a PNG, with its metadata."""
        return self._png, self._metadata

    def _act(self, action: Mapping[str, Any]) -> None:
        setting = self._controls.nearest(action)
        figure, words = figure_and_words(self._draw(**setting))
        self._png, self._metadata = png_output(figure, frames=self._frames)
        self.setting = setting
        self.words = words
        self._figure = figure
        self._show()

    def _describe(self) -> dict[str, Any]:
        controls = [self._control(name) for name in self.setting]
        image = f"data:image/png;base64,{picture_bundle(self._still())['image/png']}"
        return {"controls": controls, "image": image, "words": as_html(self.words)} | self._metadata

    def _control(self, name: str) -> dict[str, Any]:
        options = self._controls.options(name, self.setting)
        return {
            "name": name,
            "options": list(map(str, options)),
            "value": str(self.setting[name]),
            "numeric": is_numeric(options),
            "restarts": self._controls.restarts(name, self.setting),
        }

    def _still(self) -> Picture:
        return self.picture

    def _export(self, folder: Path) -> dict[str, Any]:
        gc.freeze()  # or collecting each frame's figure would search all the rest of the notebook's objects
        try:
            frames = [
                self._frame(setting, folder / f"{number}.webp") for number, setting in enumerate(self._grid)
            ]
        finally:
            gc.unfreeze()
        controls = [
            {key: value for key, value in control.items() if key != "options"}
            for control in self.state["controls"]
        ]
        return {
            "controls": controls,
            "frames": frames,
            "width": self._metadata["width"],
            "isOwnStill": self._is_own_still,
        }

    def _frame(self, setting: Setting, path: Path) -> dict[str, Any]:
        if setting == self.setting:  # it may be a large job, which is not done twice
            figure, words = self._figure, self.words
            picture: Image.Image = Image.open(BytesIO(self._png))
        else:
            try:
                figure, words = figure_and_words(self._draw(**setting))
                picture = with_palette(raster(figure, frames=self._frames))
            except Exception as error:
                raise ValueError(f"the slider fails at {setting}: {type(error).__name__}: {error}") from error
        picture.save(path, lossless=True, method=3, quality=25)
        shape = picture.width / picture.height
        return {
            "values": list(map(str, setting.values())),
            "alt": figure.get_label(),
            "shape": round(shape, 4),
            "words": as_html(words),
        }
