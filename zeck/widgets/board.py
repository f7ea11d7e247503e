"""A board on which a reader plays any ruleset by clicking moves."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from html import escape
from typing import Any, Generic

import ipywidgets as widgets

from zeck.games.ruleset import P, Ruleset
from zeck.games.solver import solve
from zeck.support.checks import one_of
from zeck.support.seeds import Seed, python_random

from .slider import error_html

OPPONENTS = ("person", "random", "perfect")

# A picture, as HTML, and the moves whose buttons stand under it. Those not legal now are greyed out.
Column = tuple[str, Sequence[Any]]


class Board(widgets.VBox, Generic[P]):
    """Play a ruleset against a second person, a random player or a perfect one.

    Parameters
    ----------
    ruleset
        The game.
    opponent
        ``"person"``, ``"random"`` or ``"perfect"``.
    player
        1 to move first, or 2 to let the opponent open.
    columns
        A function from a position to a list of ``(picture as HTML, moves under it)``.
        By default the position's label stands over all its moves.
    winning_moves
        A function from a position to its winning moves. By default the ruleset is solved when first needed.
    rng
        A seed for the opponent's choices.
    """

    def __init__(
        self,
        ruleset: Ruleset[P],
        opponent: str = "perfect",
        player: int = 1,
        *,
        columns: Callable[[P], Sequence[Column]] | None = None,
        winning_moves: Callable[[P], Sequence[Any]] | None = None,
        rng: Seed = None,
    ) -> None:
        if isinstance(player, bool) or player not in (1, 2):
            raise ValueError(f"player must be 1 or 2, not {player!r}")
        solution = cache(partial(solve, ruleset))
        self._ruleset = ruleset
        self._columns = columns or (
            lambda position: [(escape(ruleset.describe(position)), [*ruleset.moves(position)])]
        )
        self._winning_moves = winning_moves or (lambda position: solution().winning_moves(position))
        self._random = python_random(rng)
        self._history: list[tuple[Any, P]] = []
        self._slots: list[_Slot] = []

        self.opponent = widgets.Dropdown(
            options=OPPONENTS, value=one_of(opponent, OPPONENTS, "opponent"), description="Opponent"
        )
        self.player = widgets.Dropdown(
            options={"Player 1": 1, "Player 2": 2}, value=player, description="You are"
        )
        self.status, self.message, self.record = widgets.HTML(), widgets.HTML(), widgets.HTML()
        self._table = widgets.Box(layout={"flex_flow": "row wrap", "align_items": "flex-start"})
        tools = {"Undo": self.undo, "Hint": self.hint, "New game": self.restart}
        self.tools = {name: widgets.Button(description=name, layout={"width": "100px"}) for name in tools}
        for name, action in tools.items():
            self.tools[name].on_click(lambda _, action=action: self._attempt(action))
        for setting in (self.opponent, self.player):
            setting.observe(lambda _: self._attempt(self._reply), "value")
        rows = [[self.opponent, self.player], list(self.tools.values())]
        settings, buttons = (widgets.Box(row, layout={"flex_flow": "row wrap"}) for row in rows)
        super().__init__([settings, self.status, self._table, buttons, self.message, self.record])
        self.add_class("zeck-board")
        self._reply()

    @property
    def position(self) -> P:
        """The position on the board."""
        return self._history[-1][1] if self._history else self._ruleset.start

    @property
    def moves(self) -> list[Any]:
        """The moves played so far."""
        return [move for move, _ in self._history]

    @property
    def buttons(self) -> dict[str, Any]:
        """The buttons of the legal moves, by name."""
        shown = (button for slot in self._table.children for button in slot.row.children)
        return {button.description: button for button in shown if not button.disabled}

    def play(self, move: Any) -> None:
        """Make a move, given as itself or by its name, and let the opponent answer."""
        legal = self._ruleset.moves(self.position)
        named = [option for option in legal if str(option).lower() == str(move).strip().lower()]
        if move not in legal and len(named) != 1:
            raise ValueError(f"{move} is not among the legal moves: {', '.join(map(str, legal)) or 'none'}")
        self._push(move if move in legal else named[0])
        self._reply()

    def undo(self) -> None:
        """Take back your last move, and the opponent's answer to it."""
        if self._can_undo:
            self._history.pop()
            if self._opponent_to_move:
                self._history.pop()
        self._show()

    def hint(self) -> None:
        """Name the winning moves, if there are any."""
        names = ", ".join(map(str, self._winning_moves(self.position)))
        self.message.value = escape(
            f"Winning: {names}" if names else "Every move loses against perfect play."
        )

    def restart(self) -> None:
        """Go back to the start."""
        self._history.clear()
        self._reply()

    @property
    def _to_move(self) -> int:
        return 1 + len(self._history) % 2

    @property
    def _opponent_to_move(self) -> bool:
        return self.opponent.value != "person" and self._to_move != self.player.value

    @property
    def _can_undo(self) -> bool:
        return len(self._history) >= (1 if self.opponent.value == "person" else self.player.value)

    def _push(self, move: Any) -> None:
        self._history.append((move, self._ruleset.moves(self.position)[move]))

    def _reply(self) -> None:
        try:
            if self._opponent_to_move and (legal := list(self._ruleset.moves(self.position))):
                best = self._winning_moves(self.position) if self.opponent.value == "perfect" else []
                self._push(self._random.choice(best or legal))
        finally:
            self._show()

    def _attempt(self, action: Callable[[], None]) -> None:
        self.message.value = ""
        try:
            action()
        except Exception as error:
            self.message.value = error_html(error)

    def _show(self) -> None:
        legal, columns = self._ruleset.moves(self.position), self._columns(self.position)
        while len(self._slots) < len(columns):
            self._slots.append(_Slot(lambda move: self._attempt(partial(self.play, move))))
        for slot, (picture, moves) in zip(self._slots, columns, strict=False):
            slot.show(picture, moves, legal)
        self._table.children = self._slots[: len(columns)]

        last = f"Player {3 - self._to_move} played {escape(str(self.moves[-1]))}. " if self._history else ""
        now = f"Player {self._to_move} to move." if legal else f"Player {3 - self._to_move} wins."
        self.status.value = f'<span role="status">{last}<b>{now}</b></span>'
        names = escape(" ".join(map(str, self.moves)))
        self.record.value = (
            f'Moves (click to select): <code style="user-select:all">{names}</code>' if names else ""
        )
        self.tools["Undo"].disabled = not self._can_undo
        self.tools["Hint"].disabled = not legal


class _Slot(widgets.VBox):
    """One column of the board. Its widgets are reused from move to move, so that nothing flickers."""

    def __init__(self, play: Callable[[Any], None]) -> None:
        self._play = play
        self._moves: Sequence[Any] = ()
        self._buttons: list[Any] = []
        self.picture = widgets.HTML(layout={"margin": "0"})
        self.row = widgets.Box(layout={"flex_flow": "row wrap", "justify_content": "center"})
        super().__init__([self.picture, self.row], layout={"align_items": "center", "max_width": "100%"})

    def show(self, picture: str, moves: Sequence[Any], legal: Any) -> None:
        while (index := len(self._buttons)) < len(moves):
            self._buttons.append(widgets.Button(layout={"width": "auto", "min_width": "48px"}))
            self._buttons[-1].on_click(lambda _, index=index: self._play(self._moves[index]))
        for button, move in zip(self._buttons, moves, strict=False):
            button.description, button.disabled = str(move), move not in legal
        self._moves, self.picture.value, self.row.children = moves, picture, self._buttons[: len(moves)]
        self.row.layout.flex_flow = "column" if len(moves) <= 2 else "row wrap"
