import contextlib
import csv
import io
import json
import math
import random
import runpy
from dataclasses import astuple, replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import zeck
from zeck.chapters.tables import find_recipes
from zeck.games.measures import BASIC_MEASURES
from zeck.support.paths import DATA, ROOT
from zeck.tables.rebuild import Recipe, rebuild
from zeck.tables.stamps import RELEASED_STAMPS

# The keys whose rows are quick enough to recompute.
QUICK = {
    "laws": range(1, 130),
    "counts": range(1, 150),
    "moments": range(1, 180),
    "residues": range(60, 130),
    "grundy": range(1, 180),
    "ordered_winners": range(1, 30),
    "ordered_longest": range(1, 27),
    "ordered_laws": range(1, 15),
    "ordered_samples": [30, 50],
    "moore": [1],
    "partizan": ["{5}"],
    "birthdays": [20],
    "hexadecimal": [0],
    "simulations": [1000],
    "certified_laws": [350, 400],
    "certified_moments": [600, 1000],
    "limits": ["random", "uniform"],
    "split_weights": [1000],
    "uniform_samples": [],  # its smallest piece takes minutes, so a test of its own draws a part
    "random_samples": [10**5],
    "fairness_bounds": range(2, 6),
    "classes": [30, 300],
    "uniform_course": [300],
    "family_winners": [*range(1, 13), *range(18, 100)],
    "family_laws": [*range(1, 13), *range(18, 60)],
    "family_samples": [30],
    "family_limits": ["2-1-nacci"],
    "bergman": range(1, 16),
    "alliances": range(1, 50),
}


@pytest.mark.slow
@pytest.mark.parametrize("recipe", find_recipes(), ids=lambda recipe: recipe.name)
@pytest.mark.large
def test_a_sample_of_rows_is_recomputed(recipe):
    stored, keys = recipe.stored(DATA), QUICK[recipe.name]
    assert list(stored) == [str(key) for key in recipe.keys]
    for key in random.Random(1).sample(keys, min(len(keys), 5)):
        fresh, kept = (
            pd.read_csv(io.StringIO(text), header=None, dtype=str)
            for text in (recipe.text(key), stored[str(key)])
        )
        differ = (fresh != kept) & (fresh.notna() | kept.notna())
        # Whole numbers must match to the digit; floats may differ in their last places between machines.
        for new, old in zip(fresh.to_numpy()[differ], kept.to_numpy()[differ], strict=True):
            assert not old.isdigit() and float(new) == pytest.approx(
                float(old), rel=1e-9, abs=2e-10 * (recipe.name in ("moments", "family_laws"))
            )


def test_every_table_and_column_is_described():
    readme = (DATA / "README.md").read_text(encoding="utf-8")
    assert {path.stem for path in DATA.glob("*.csv")} == {recipe.name for recipe in find_recipes()}
    for recipe in find_recipes():
        section = readme.split(f"## {recipe.name}\n")[1].split("\n## ")[0]
        assert all(f"`{column}`" in section for column in recipe.columns), recipe.name


def test_n_200_and_300_match_the_reference(reference):
    counts, prime = zeck.table("counts").set_index("n"), 2**61 - 1
    for row in reference["large"]:
        stored = counts.loc[row["n"]]
        assert stored.games % prime == int(row["games_mod_2_61_minus_1"])
        assert stored.shortest_games % prime == int(row["shortest_games_mod_2_61_minus_1"])
        assert all(stored[name] == row[name] for name in ("positions", "shortest", "longest", "winner"))
        assert stored.log10_games == pytest.approx(row["log10_games"], abs=1e-8)
        for measure in BASIC_MEASURES:
            moments = astuple(zeck.stored_law(row["n"], measure).moments())
            assert moments[:3] == pytest.approx(list(row[measure].values()), abs=1e-6)


def test_the_tables_agree_with_each_other_to_the_tails():
    counts, moments = zeck.table("counts").set_index("n"), zeck.table("moments").set_index(["n", "measure"])
    for n, row in counts.iterrows():
        for measure in BASIC_MEASURES:
            law = zeck.stored_law(n, measure)
            assert law.support() == (row.shortest, row.longest)
            assert law.probabilities.min() > 1e-307 and law.probabilities.sum() == pytest.approx(1, abs=1e-12)
            assert astuple(law.moments()) == pytest.approx(
                moments.loc[n, measure].tolist(), abs=1e-9, nan_ok=True
            )
        assert law.pmf(row.shortest) == pytest.approx(row.shortest_games / row.games, rel=1e-12, abs=0)
    assert np.isfinite(moments.loc[4:]).all(axis=None)
    assert zeck.table("grundy").groupby("n").positions.sum().equals(counts.positions)


def test_big_integers_keep_every_digit():
    games = zeck.table(" Counts.CSV ").set_index("n").games
    assert {type(count) for count in games} == {int} and len(str(games[300])) == 467
    with pytest.raises(ValueError, match=r"the tables are .*laws"):
        zeck.table("../pyproject")


@pytest.mark.parametrize(
    "text", ["n;games\n1;1\n", "n,games\n30,3.65881E+20\n", "Counts,\nn,games\n1,1\n", ""]
)
def test_a_table_that_a_spreadsheet_has_changed_is_refused(tmp_path, text):
    (tmp_path / "counts.csv").write_text(text)
    with pytest.raises(ValueError, match=r"counts\.csv is not as zeck data wrote it"):
        zeck.table("counts", tmp_path)


def squares(done, fail_at=None):
    def rows(n):
        if n == fail_at:
            raise KeyboardInterrupt
        done.append(n)
        yield n, n * n, math.nan

    return Recipe("squares", "n square nothing", range(1, 5), rows)


def test_an_interrupted_rebuild_keeps_the_old_table_and_resumes(tmp_path):
    path, done = tmp_path / "squares.csv", []
    path.write_text("n,square,nothing\n1,old,\n")
    with pytest.raises(KeyboardInterrupt):
        rebuild(squares(done, fail_at=3), tmp_path)
    assert path.read_text() == "n,square,nothing\n1,old,\n"
    rebuild(squares(done), tmp_path)
    assert done == [1, 2, 3, 4] and path.read_text() == "n,square,nothing\n1,1,\n2,4,\n3,9,\n4,16,\n"
    assert list(tmp_path.iterdir()) == [path]


def test_a_partial_rebuild_keeps_the_other_rows(tmp_path):
    path = tmp_path / "squares.csv"
    path.write_text("n,square,nothing\r\n1,old,\r\n4,16,\r\n9,81,\r\n", encoding="utf-8-sig")
    rebuild(squares([]), tmp_path, up_to=2)
    assert path.read_text() == "n,square,nothing\n1,1,\n2,4,\n4,16,\n9,81,\n"


def test_someone_elses_file_is_not_replaced(tmp_path):
    (tmp_path / "squares.csv").write_text("town,area\n")
    with pytest.raises(ValueError, match="is not zeck's squares table"):
        rebuild(squares([]), tmp_path)
    assert (tmp_path / "squares.csv").read_text() == "town,area\n"


@pytest.mark.parametrize("name", ["laws", "moments", "residues"])
def test_every_float_is_read_as_it_was_written(name):
    with (DATA / f"{name}.csv").open(encoding="utf-8") as file:
        written = [float(row[-1] or "nan") for row in list(csv.reader(file))[1:]]
    assert np.array_equal(zeck.table(name).iloc[:, -1], written, equal_nan=True)


def test_two_runs_do_not_rebuild_one_table_at_once(tmp_path):
    def rows(n):
        with pytest.raises(ValueError, match=r"another zeck is writing .*squares\.csv"):
            rebuild(squares([]), tmp_path)
        yield n, n * n, ""

    rebuild(Recipe("squares", "n square nothing", [3], rows), tmp_path)
    assert zeck.table("squares", tmp_path).square.tolist() == [9]


def test_the_tables_and_unfinished_pieces_of_version_1_are_taken_up(tmp_path):
    (tmp_path / "residues.csv").write_text("n,measure,z,residue,excess\n100,uniform,2,0,0.0\n")
    (tmp_path / ".parts/residues").mkdir(parents=True)
    (tmp_path / ".parts/residues/31.part").write_text("1,random,2,0,0.5\n")
    rebuild(*find_recipes(["residues"]), tmp_path, up_to=2)
    assert zeck.table("residues", tmp_path).n.value_counts().to_dict() == {1: 1, 2: 108, 100: 1}


def test_certified_moments_stored_without_their_bounds_are_taken_up(tmp_path):
    (tmp_path / "certified_moments.csv").write_text("n,mean,var,skew,kurtosis,error\n800,1,2,3,4,1e-9\n")
    (tmp_path / ".parts/certified_moments").mkdir(parents=True)
    (tmp_path / ".parts/certified_moments/363030.part").write_text("600,5,6,7,8,1e-9\n")
    rebuild(*find_recipes(["certified_moments"]), tmp_path, up_to=600)
    rows = zeck.table("certified_moments", tmp_path)
    assert rows["mean"].tolist() == [5, 1] and rows.var_error.isna().tolist() == [False, True]


RELEASED = json.loads((ROOT / "tests/reference/pieces.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize(
    ("version", "piece"),
    [
        pytest.param(
            version, piece, marks=[pytest.mark.large] if piece.startswith("family_limits/6e") else []
        )
        for version, pieces in RELEASED.items()
        for piece in pieces
    ],
)
def test_a_piece_that_a_release_left_becomes_todays_rows(tmp_path, version, piece):
    """The pieces are those that each release's own code wrote before it was interrupted."""
    part = tmp_path / ".parts" / piece
    part.parent.mkdir(parents=True)
    part.write_text(RELEASED[version][piece], encoding="utf-8")
    (recipe,), name = find_recipes([part.parent.name]), bytes.fromhex(part.name.partition(".")[0]).decode()
    only_this = replace(
        recipe,
        keys=[key for key in recipe.keys if str(key) == name],
        rows=lambda key: pytest.fail("recomputed"),
    )
    path = rebuild(only_this, tmp_path)
    assert recipe.stored(tmp_path) == {name: recipe.stored(DATA)[name]}
    assert list(tmp_path.iterdir()) == [path]


def test_the_recorded_stamps_are_those_of_tables_that_still_exist():
    assert set(RELEASED_STAMPS) <= {recipe.name for recipe in find_recipes()}


def test_a_piece_is_resumed_only_by_the_code_that_computed_it(tmp_path, caplog):
    source, folder = tmp_path / "powers.py", tmp_path / "out"

    def run(power, stop_at=None):
        source.write_text(f"def rows(n):\n    note(n)\n    yield n, n**{power}\n")
        done = []

        def note(n):
            if n == stop_at:
                raise KeyboardInterrupt
            done.append(n)

        rows = runpy.run_path(str(source), {"note": note})["rows"]
        with contextlib.suppress(KeyboardInterrupt):
            rebuild(Recipe("powers", "n power", range(1, 5), rows), folder)
        return done

    assert run(2, stop_at=3) == [1, 2] and not caplog.text
    assert run(3) == [1, 2, 3, 4] and "The code has changed" in caplog.text
    assert zeck.table("powers", folder).power.tolist() == [1, 8, 27, 64]
    assert run(2) == [3, 4] and zeck.table("powers", folder).power.tolist() == [1, 4, 9, 16]
    assert not (folder / ".parts").exists()


@pytest.mark.slow
@pytest.mark.large
def test_the_stored_uniform_games_are_like_fresh_ones():
    rows = zeck.table("uniform_samples").query("n == 1000")
    fresh = zeck.sample_lengths(1000, 1500, "uniform", rng=1, method="mcmc")
    assert stats.ks_2samp(rows.length.repeat(rows.frequency), fresh).pvalue > 1e-3
