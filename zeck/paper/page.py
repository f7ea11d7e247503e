"""What a notebook uses to show numbered figures, sliders and computed sentences."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from IPython.display import Markdown, display
from matplotlib.figure import Figure

from zeck.figures.style import canvas as canvas
from zeck.figures.style import for_print, png_output
from zeck.figures.style import styled as styled
from zeck.support.checks import whole_number
from zeck.support.numerals import format_count
from zeck.support.numerals import in_runs as in_runs
from zeck.widgets.controls import STOPS, Choices, Stops, is_among
from zeck.widgets.controls import Ladder as Ladder
from zeck.widgets.live import LiveWidget, picture_bundle
from zeck.widgets.slider import Drawn, SliderFigure, figure_and_words

from .plotted import as_csv
from .prose import literal, without_html
from .stills import WIDGET
from .summary import SUMMARY_VARIABLE, append, summarise

if TYPE_CHECKING:
    import pandas as pd

#: During a build, these name the folder for the figures, and the notebook.
FIGURES_VARIABLE, NOTEBOOK_VARIABLE = "ZECK_FIGURES", "ZECK_NOTEBOOK"
_LARGEST_TABLE = 10**6  # bytes, since the site offers each
# Kept apart from any one Page, so that no cell renumbers the figures by being run again.
_numbers: dict[str, dict[str, int]] = defaultdict(dict)


def say(text: str) -> None:
    """Show a sentence whose numbers were just computed, as Markdown with ``$...$`` for mathematics.

    HTML is shown as typed.
    """
    sentence = Markdown("")  # given the text itself, it would fetch a file or an address of that name
    sentence.data = without_html(str(text))
    display(sentence)


def within(value: int, least: int, most: int, name: str = "N") -> int:
    """The nearest whole number that an example can use. If that is not the one asked for, the reader is told."""
    value = whole_number(value, name, None)
    nearest = min(max(value, least), most)
    if nearest != value:
        say(
            f"*This example covers {name} = {least:,} to {most:,}, "
            f"so it uses {nearest:,} in place of {format_count(value)}.*"
        )
    return nearest


def scientific(number: float) -> str:
    """A very small or large number to two digits, typeset for :func:`say`.

    >>> print(zeck.paper.scientific(0.000123))
    $1.2 \\times 10^{-4}$
    """
    mantissa, exponent = f"{number:.1e}".split("e")
    return f"${mantissa} \\times 10^{{{int(exponent)}}}$"


class Page:
    """The figures of one notebook, numbered in order: 5.1, 5.2, ... for ``chapter`` "5", and otherwise 1, 2, ...

    ``zeck paper`` saves each figure as PNG and PDF under its ``name``, and makes sliders and boards work on
    the site. A caption is Markdown, as in :func:`say`.

    Figures are numbered as they first appear. If one may be left out, as when it depends on the reader's input,
    list all their names in order as ``figures``, and each will always have the same number.
    """

    def __init__(self, chapter: str = "", *, figures: Iterable[str] = ()) -> None:
        self.chapter = str(chapter)
        for name in figures:
            self._number(name)

    def figure(self, name: str, figure: Figure, caption: str) -> None:
        """Show a matplotlib figure with a numbered caption."""
        self._show(name, figure, caption)

    def slider(
        self,
        name: str,
        draw: Callable[..., Drawn],
        caption: str,
        stops: Stops = STOPS,
        *,
        still: Figure | None = None,
        still_caption: str = "",
        **controls: tuple[Choices, Any],
    ) -> None:
        """Show ``draw(**controls)``, with a control for each ``name=(choices, first value)``.

        Numbers get a slider, and words get buttons. The choices may be a function of the earlier controls.
        The site has no Python, so it gets some settings drawn in advance: ``stops`` says how many of a lone
        slider's, or lists them. Several controls get a coarser grid. ``stops={"N": [50, 60]}`` adds these
        values to the usual stops of any control.

        With a :class:`Ladder` for its choices, a control takes any whole number that is typed. ``draw`` may
        return a figure and some Markdown, such as the result in words, which is shown under the figure.

        Where nothing can run, as in print, the reader sees the first setting, or the figure ``still`` if there
        is one. ``still_caption`` is another caption for there.
        """
        draw = _summarising(draw, self._stem(name))
        slider = SliderFigure(draw, controls, stops, is_own_still=still is None)
        shown, moved = [], []
        for control, (_, asked) in controls.items():
            value = slider.setting[control]
            shown.append(f"{literal(control.replace('_', ' '))} = {literal(value)}")
            if asked is not None and not is_among(asked, [value]):
                shown[-1] += f" (the nearest to {literal(asked)})"
                moved.append(shown[-1])
        usual = f"{caption} Shown for {', '.join(shown)}." if still is None else caption
        live = f"{caption} It starts at {', '.join(moved)}." if moved else caption
        at_rest = f"{still_caption or usual}\n\n{slider.words}".strip()
        self.widget(name, slider, still, caption=at_rest, live=live)

    def widget(
        self,
        name: str,
        widget: LiveWidget,
        still: Figure | None = None,
        caption: str = "",
        live: str | None = None,
    ) -> None:
        """Show a :class:`zeck.Board` or a :class:`zeck.Replay`, with a numbered ``caption``.

        Where nothing can run, as on GitHub, the reader sees a picture of it, or the figure ``still`` if there
        is one. ``live`` is another caption, for when it does run.
        """
        if not isinstance(widget, LiveWidget):
            raise TypeError(f"widget must be a zeck.Board or a zeck.Replay, not {type(widget).__name__}")
        if isinstance(still, str):
            raise TypeError(f"still must be a figure; for a caption, write caption={still!r}")
        live = caption if live is None else live
        self._show(name, widget.figure if still is None else still, caption or live, widget, live or caption)

    def table(self, number: int, table: "pd.DataFrame | pd.Series", caption: str) -> None:
        """Show a pandas table under a caption. Its headings and entries are Markdown, as in :func:`say`.

        You give the number, since tables that are typed in Markdown share the sequence.
        """
        from .table import markdown_table  # here, since pandas is slow to import

        number = whole_number(number, "a table's number", 1)
        say(f"{self._label('Table', number)} {caption}\n\n{markdown_table(table)}")

    def _number(self, name: str) -> int:
        numbers = _numbers[self.chapter]
        return numbers.setdefault(name, len(numbers) + 1)

    def _label(self, kind: str, number: int) -> str:
        prefix = f"{self.chapter}." if self.chapter else ""
        return f"**{kind} {prefix}{number}.**"

    def _stem(self, name: str) -> str:
        return f"{self.chapter or os.environ.get(NOTEBOOK_VARIABLE, 'figure')}-{name}"

    def _show(
        self, name: str, figure: Figure, caption: str, widget: LiveWidget | None = None, live: str = ""
    ) -> None:
        if not re.fullmatch(r"[\w-][\w .-]*", f"{self.chapter}{name}"):
            raise ValueError(
                f"a figure's name is used for files, so it may have only letters, digits and dashes, unlike {name!r}"
            )
        stem = self._stem(name)
        label = self._label("Figure", self._number(name))

        folder = os.environ.get(FIGURES_VARIABLE)
        if folder and Path(folder, f"{stem}.png").exists():
            raise ValueError(f"two figures are named {name!r}, and one would replace the other")

        if isinstance(widget, SliderFigure) and figure is widget.figure:
            png, facts = widget.picture
        else:
            png, facts = png_output(figure)
        facts = facts | {"alt": facts["alt"] or caption}
        bundle = picture_bundle((png, facts))
        metadata: dict[str, Any] = {"image/png": facts}
        if widget is not None:
            bundle, metadata = widget.output(stem, (png, facts))
        display(bundle, raw=True, metadata=metadata | {"figure": stem})
        captions = {"still": without_html(f"{label} {caption}"), "live": without_html(f"{label} {live}")}
        display(
            Markdown(captions["live" if WIDGET in bundle else "still"]),
            metadata={"captions": captions} if widget else {},
        )
        if folder:
            _save(figure, Path(folder), stem)


def _save(figure: Figure, folder: Path, stem: str) -> None:
    """Write a figure's files during a build."""
    for ending, content in for_print(figure).items():
        (folder / f"{stem}.{ending}").write_bytes(content)
    if summary := os.environ.get(SUMMARY_VARIABLE):
        table = as_csv(figure)
        if len(table) <= _LARGEST_TABLE:
            (folder / f"{stem}.csv").write_bytes(table)
        append(Path(summary), stem, summarise(figure))


def _summarising(draw: Callable[..., Drawn], stem: str) -> Callable[..., Drawn]:
    """During a chapter's run, have each frame of a slider added to the summary as it is drawn."""
    summary = os.environ.get(SUMMARY_VARIABLE)
    if not summary:
        return draw
    seen = set()

    def draw_frame(**setting: Any) -> Drawn:
        figure, words = figure_and_words(draw(**setting))
        frame = " ".join(f"{name}={value}" for name, value in setting.items())
        if frame not in seen:
            seen.add(frame)
            append(Path(summary), stem, summarise(figure, frame, words))
        return figure, words

    return draw_frame
