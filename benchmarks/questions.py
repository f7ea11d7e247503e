"""Every exact question on each of eight games, against the time of the length's law. Takes four minutes.

Each question is put to a solver that has found its graph, and is timed in seconds of CPU, at the best of three tries.
Then the commands that ask questions are timed, with starting Python.
"""

import resource
import shlex
import subprocess
import sys
import time
from functools import partial

import pandas as pd

import zeck
from zeck import variants

# Each game with a small N and a large one.
GAMES = {
    "Zeckendorf": (int, 40, 110),
    "Tribonacci": (partial(variants.generalised, c=1, k=2), 50, 150),
    "(2, 1)": (partial(variants.generalised, c=2, k=1), 100, 400),
    "non-constant": (variants.nonconstant, 60, 250),
    "accelerated": (variants.accelerated, 30, 80),
    "reversed": (variants.reversed_game, 40, 105),
    "Quilt": (variants.quilt, 25, 66),
    "Bergman": (variants.bergman, 10, 16),
}
QUESTIONS = {
    "winner": zeck.winner,
    "winning_moves": zeck.winning_moves,
    "can_force_win": partial(zeck.can_force_win, players=3, team={1, 2}),
    "can_force_win, 100 players": partial(zeck.can_force_win, players=100, team={1, 2}),
    "grundy": zeck.grundy,
    "perfect_length": zeck.perfect_length,
    "longest_length": zeck.longest_length,
    "count_games": zeck.count_games,
    "count_shortest_games": zeck.count_shortest_games,
    "chance_against_random": zeck.Solution.chance_against_random,
    "shortest_game": zeck.Solution.shortest_game,
    "longest_game": zeck.Solution.longest_game,
}
UNDER_A_MEASURE = {
    "length_law": zeck.length_law,
    "length_moments": zeck.length_moments,
    "move_moments": zeck.move_moments,
    "residue_excess 2": partial(zeck.residue_excess, z=2),
    "residue_excess 10": partial(zeck.residue_excess, z=10),
}
MEASURES = ["random", "uniform", "split=3", f"split={1 / 3}", "pairs", "combine largest against random"]
QUESTIONS |= {
    f"{name}, {measure}": partial(question, measure=measure)
    for name, question in UNDER_A_MEASURE.items()
    for measure in MEASURES
}
QUESTIONS["residue_excess 1000, random"] = partial(zeck.residue_excess, z=1000)
COMMANDS = [
    [command, str(n), "--measure", measure]
    for command in ("law", "sample")
    for n in (40, 110)
    for measure in MEASURES
]


def seconds_of(question, game) -> float:
    solver = zeck.solver(game)
    solver.perfect_length(misere=True)  # finds the graph, and is not among the questions
    began = time.process_time()
    question(solver)
    return time.process_time() - began


def seconds_of_command(arguments: list[str]) -> float:
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    subprocess.run([sys.executable, "-m", "zeck", *arguments], check=True, stdout=subprocess.DEVNULL)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def print_ratios(sizes: dict[str, tuple]) -> None:
    """A table with a row for each question, and a column for each game."""
    times = {
        name: {
            asked: min(seconds_of(question, family(n)) for _ in range(3))
            for asked, question in QUESTIONS.items()
        }
        for name, (family, n) in sizes.items()
    }
    table = pd.DataFrame(times)
    law = table.loc["length_law, random"]
    for name, (family, n) in sizes.items():
        print(f"{name} at {n}: {zeck.count_positions(family(n)):,} positions, law {law[name]:.4f} s")
    print((table / law).to_string(float_format="%.1f"), end="\n\n", flush=True)


def main() -> None:
    print_ratios({name: (family, small) for name, (family, small, _) in GAMES.items()})
    print_ratios({name: (family, large) for name, (family, _, large) in GAMES.items()})
    for arguments in COMMANDS:
        seconds = min(seconds_of_command(arguments) for _ in range(2))
        print(f"zeck {shlex.join(arguments)}: {seconds:.2f} s")


if __name__ == "__main__":
    main()
