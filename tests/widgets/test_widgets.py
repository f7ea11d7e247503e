import io
from xml.etree import ElementTree

import pytest
from PIL import Image

import zeck
from zeck import Game, Position, nim, ordered
from zeck.figures.bins import game_timeline
from zeck.figures.graph import game_graph
from zeck.widgets.slider import SliderFigure

BOARDS = {
    "zeckendorf": lambda **options: zeck.board(14, **options),
    "ordered": lambda **options: ordered.board(18, **options),
    "fibonacci": lambda **options: nim.fibonacci_board(13, **options),
    "imitation": lambda **options: nim.imitation_board(4, 7, **options),
    "hexadecimal": lambda **options: zeck.Board(nim.hexadecimal_game("0.07", 5), **options),
    "moore": lambda **options: zeck.Board(nim.moore_nim([2, 2, 4], 1, 2), **options),
}


@pytest.mark.parametrize("make", BOARDS.values(), ids=BOARDS)
@pytest.mark.parametrize("choice", [0, -1])
def test_a_perfect_player_2_wins_each_of_these_games(make, choice):
    board = make(opponent="perfect", rng=1)
    while board.buttons:
        list(board.buttons.values())[choice].click()
    assert "Player 2 wins" in board.status.value and not board.message.value


def test_following_the_hints_beats_a_perfect_player_1():
    board = zeck.board(20, player=2, rng=1)
    while board.buttons:
        board.tools["Hint"].click()
        board.buttons[board.message.value.removeprefix("Winning: ").split(", ")[0]].click()
    assert Game(20, board.moves).winner == 2 and str(Game(20, board.moves)) in board.record.value


@pytest.mark.parametrize(
    ("opponent", "player", "before"), [("person", 1, 0), ("random", 1, 0), ("Perfect", 2, 1)]
)
def test_undo_returns_to_the_readers_turn(opponent, player, before):
    board = zeck.board(12, opponent, player, rng=1)
    assert board.tools["Undo"].disabled
    board.play("c1")
    assert len(board.moves) == before + 1 + (opponent != "person")
    board.tools["Undo"].click()
    board.undo()
    assert len(board.moves) == before


def test_changing_seats_lets_the_opponent_move_and_a_new_game_starts_afresh():
    board = zeck.board(9, "random", rng=1)
    board.player.value = 2
    assert len(board.moves) == 1
    board.opponent.value = "person"
    board.tools["New game"].click()
    assert board.position == Position.start(9) and list(board.buttons) == ["C1"]


def test_the_smallest_board_is_over_at_once():
    assert "Player 2 wins" in zeck.board(1, player=2).status.value


def test_a_readers_text_stays_text_and_a_boards_error_is_shown():
    board = zeck.Board(zeck.Ruleset("<b>", lambda p: {"<i>": "<b>"}), "person")
    board.buttons["<i>"].click()
    board.tools["Hint"].click()
    assert "cycle: &lt;b&gt;" in board.message.value
    assert "<i>" not in board.status.value + board.record.value
    assert game_graph(zeck.solve(zeck.Ruleset(r"$\nonsense$", lambda p: {})))._repr_png_()


def test_a_replay_steps_through_a_long_game():
    game = zeck.sample_game(500, rng=1)
    replay, positions = zeck.Replay(game), list(game.positions())
    replay.back.click()
    replay.forward.click()
    assert replay.position == positions[1]
    for step in (255, 256, 257, len(game)):
        replay.step.value = step
        assert replay.position == positions[step]
    replay.forward.click()
    assert f"Player {game.winner} wins" in replay.picture.value


def test_a_slider_follows_an_earlier_one_and_draws_once_a_change():
    drawn = []

    def draw(N, length):
        drawn.append((N, length))
        return game_timeline(zeck.game_of_length(N, length))

    def lengths(N):
        return range(zeck.shortest_length(N), zeck.longest_length(N) + 1)

    slider = SliderFigure(draw, N=(range(1, 30), 18), length=(lengths, 25))
    first = slider.image.value
    slider.controls["N"].value = 7
    assert drawn == [(18, 25), (7, 8)] and slider.image.value != first


def test_an_error_in_a_callback_is_shown_until_it_is_cured():
    slider = SliderFigure(lambda N: game_timeline(zeck.sample_game(N)), N=(range(4), 2))
    slider.controls["N"].value = 0
    assert "ValueError" in slider.message.value and "at least 1" in slider.message.value
    slider.controls["N"].value = 1
    assert not slider.message.value
    with pytest.raises(ValueError, match="at least 1"):
        SliderFigure(lambda N: zeck.sample_game(N), N=(range(4), 0))


def test_positions_games_and_laws_display_themselves():
    for position in (Position.start(1), Position([10**30, 2, 0, 1])):
        assert ElementTree.fromstring(position._repr_svg_()).get("aria-label") == f"The position {position}"
    html = zeck.sample_game(10**4, rng=1)._repr_html_()
    assert "more" in html and len(html) < 30_000
    png, facts = zeck.length_law(18)._repr_png_()
    assert (
        Image.open(io.BytesIO(png)).convert("RGBA").getpixel((0, 0)) == (255, 255, 255, 255)
        and "19.0" in facts["alt"]
    )
