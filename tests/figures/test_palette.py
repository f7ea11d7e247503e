"""What each colour means. The other tests read colours through a legend, or by these names."""

from zeck.figures import palette


def test_lost_is_orange_and_won_is_pale_blue():
    assert (palette.LOST, palette.WON) == ("#E69F00", "#BFE1F6")
    assert palette.OUTCOME_COLOURS == {"player to move loses": "#E69F00", "player to move wins": "#BFE1F6"}


def test_a_combine_is_green_and_a_split_is_pink():
    assert (palette.COMBINE, palette.SPLIT) == ("#009E73", "#CC79A7")
    assert palette.MOVE_COLOURS == {"combine": "#009E73", "split": "#CC79A7"}


def test_random_play_is_blue_circles_and_the_uniform_measure_is_vermilion_squares():
    assert palette.MEASURE_COLOURS == {"random": "#0072B2", "uniform": "#D55E00"}
    assert palette.MEASURE_MARKERS == {"random": "o", "uniform": "s"}
