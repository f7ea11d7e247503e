from zeck.figures import methods


def test_the_positions_kept_are_drawn_inside_all_positions():
    [axes] = methods.positions_by_level([1, 500, 2000], [1, 30, 20], 9).axes
    tops = {
        band.get_label(): {y for x, y in band.get_paths()[0].vertices if x == 1} for band in axes.collections
    }
    assert tops == {"all 2,501 positions": {0, 500}, "the 51 kept": {0, 30}}


def test_each_chain_is_named_for_its_start_and_magnified_once_settled(series):
    whole, late = methods.meeting_chains([1, 4, 5], [9, 6, 4], 9, settled=1).axes
    assert series(whole) == {
        "from a shortest game": {0: 1, 1: 4, 2: 5},
        "from a longest game": {0: 9, 1: 6, 2: 4},
    }
    assert series(late) == {"from a shortest game": {1: 4, 2: 5}, "from a longest game": {1: 6, 2: 4}}
