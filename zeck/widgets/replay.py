"""Step or play through a game."""

from functools import reduce
from itertools import islice

import ipywidgets as widgets

from zeck.classic.fibonacci import fibs_up_to
from zeck.classic.game import Game
from zeck.classic.rules import Position
from zeck.figures.svg import position_svg

_STRIDE = 256  # one position in this many is kept, so that a long game takes little memory


class Replay(widgets.VBox):
    """A game's bins after each move, with a slider, step buttons and a play button."""

    def __init__(self, game: Game) -> None:
        if not isinstance(game, Game):
            raise TypeError(f"Replay takes a zeck.Game, such as zeck.sample_game(18), not {game!r}")
        self._game = game
        self._kept = list(islice(game.positions(), 0, None, _STRIDE))
        self.step = widgets.IntSlider(0, 0, len(game), description="Move")
        self.back, self.forward = (
            widgets.Button(description=name, layout={"width": "70px"}) for name in ("Back", "Next")
        )
        self.picture = widgets.HTML()
        play = widgets.Play(value=0, min=0, max=len(game), interval=600, show_repeat=False)
        widgets.link((self.step, "value"), (play, "value"))
        self.back.on_click(lambda _: self.step.set_trait("value", self.step.value - 1))
        self.forward.on_click(lambda _: self.step.set_trait("value", self.step.value + 1))
        self.step.observe(lambda _: self._show(), "value")
        controls = widgets.Box([play, self.back, self.forward, self.step], layout={"flex_flow": "row wrap"})
        super().__init__([controls, self.picture])
        self._show()

    @property
    def position(self) -> Position:
        """The position on show."""
        kept = self.step.value // _STRIDE
        return reduce(Position.play, self._game.moves[kept * _STRIDE : self.step.value], self._kept[kept])

    def _show(self) -> None:
        step, game = self.step.value, self._game
        text = f"After move {step:,} of {len(game):,}, {game[step - 1]}." if step else "The start."
        ending = f" Player {game.winner} wins." if step == len(game) else ""
        bins = position_svg(self.position, len(fibs_up_to(game.n)), game.n)
        self.picture.value = f'<div style="overflow-x:auto">{bins}</div><div>{text}{ending}</div>'
