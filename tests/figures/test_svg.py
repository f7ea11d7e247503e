"""What a notebook shows for a position and for a game."""

from collections import Counter
from xml.etree import ElementTree

import zeck
from zeck.figures.palette import COMBINE, SPLIT


def columns(position):
    """Each bin from the left: the numbers on its coins, and then its other texts."""
    bins = ElementTree.fromstring(position._repr_svg_()).iterfind(".//{*}svg")
    return [
        (
            Counter(coin.findtext("{*}text") for coin in one.iterfind("{*}g")),
            *("".join(text.itertext()) for text in one.iterfind("{*}text")),
        )
        for one in bins
    ]


def test_each_bin_shows_its_pieces_and_its_value():
    assert columns(zeck.Position([3, 0, 1, 2, 1])) == [
        ({"1": 3}, "F1 = 1"),
        ({}, "F2 = 2"),
        ({"3": 1}, "F3 = 3"),
        ({"5": 2}, "2", "F4 = 5"),
        ({"8": 1}, "F5 = 8"),
    ]


def test_a_stack_too_tall_to_draw_keeps_its_true_number():
    assert columns(zeck.Position([400, 2])) == [({"1": 33}, "400", "F1 = 1"), ({"2": 2}, "F2 = 2")]


def test_a_position_is_described_for_a_screen_reader():
    picture = ElementTree.fromstring(zeck.Position([3, 0, 1])._repr_svg_())
    assert picture.get("aria-label") == "The position 3×1 + 3"


def test_a_game_states_its_length_splits_and_winner():
    games = zeck.Game(5, "C1 C1 S2 C1 C3"), zeck.Game(4, "C1 C2")
    assert [ElementTree.fromstring(game._repr_html_()).text for game in games] == [
        "Game on N = 5: length 5, splits 1, won by Player 1.",
        "Game on N = 4: length 2, splits 0, won by Player 2.",
    ]


def test_a_games_moves_are_in_order_and_underlined_by_kind():
    chips = ElementTree.fromstring(zeck.Game(4, "C1 C1 S2")._repr_html_()).iter("span")
    assert [(chip.text, *chip.get("style").split()[-2:]) for chip in chips] == [
        ("C1", "solid", COMBINE),
        ("C1", "solid", COMBINE),
        ("S2", "dotted", SPLIT),
    ]


def test_a_long_game_shows_its_first_300_moves_and_counts_the_rest():
    game = zeck.game_of_length(200, 342)
    chips = ElementTree.fromstring(game._repr_html_()).findall(".//span")
    assert [chip.text for chip in chips] == str(game).split()[:300]
    assert chips[-1].tail == " … and 42 more"
