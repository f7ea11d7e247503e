"""Every exact question on each of eight games, against the time of the length's law. Takes half a minute.

Each question is put to a solver that has found its graph, and is timed in seconds of CPU. Then the commands that
ask questions are timed, with starting Python.
"""

import resource
import subprocess
import sys
import time
from functools import partial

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
    "length_law": zeck.length_law,
    "winner": zeck.winner,
    "winning_moves": zeck.winning_moves,
    "can_force_win": partial(zeck.can_force_win, players=3, team={1, 2}),
    "grundy": zeck.grundy,
    "perfect_length": zeck.perfect_length,
    "longest_length": zeck.longest_length,
    "count_games": zeck.count_games,
    "count_shortest_games": zeck.count_shortest_games,
    "length_moments": zeck.length_moments,
    "move_moments": zeck.move_moments,
    "move_moments, weights": partial(zeck.move_moments, measure={"split": 3}),
    "move_moments, uniform": partial(zeck.move_moments, measure="uniform"),
    "residue_excess 2": partial(zeck.residue_excess, z=2),
    "residue_excess 2, uniform": partial(zeck.residue_excess, z=2, measure="uniform"),
    "residue_excess 2, weights": partial(zeck.residue_excess, z=2, measure={"split": 3}),
    "residue_excess 10": partial(zeck.residue_excess, z=10),
    "chance_against_random": zeck.Solution.chance_against_random,
    "shortest_game": zeck.Solution.shortest_game,
    "longest_game": zeck.Solution.longest_game,
}
COMMANDS = ["law 40", "law 110", "law 110 --measure uniform", "sample 110", "sample 110 --measure uniform"]


def seconds_of(question, game) -> float:
    solver = zeck.solver(game)
    solver.perfect_length(misere=True)  # finds the graph, and is not among the questions
    began = time.process_time()
    question(solver)
    return time.process_time() - began


def main() -> None:
    for name, (family, small, large) in GAMES.items():
        for question in QUESTIONS.values():
            seconds_of(question, family(small))  # loads the machine code
        for n in small, large:
            times = {asked: seconds_of(question, family(n)) for asked, question in QUESTIONS.items()}
            law = times.pop("length_law")
            print(f"{name} at {n}: {zeck.count_positions(family(n)):,} positions, law {law:.4f} s")
            print("  " + "; ".join(f"{asked} ×{each / law:.1f}" for asked, each in times.items()), flush=True)
    for command in COMMANDS:
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        subprocess.run(
            [sys.executable, "-m", "zeck", *command.split()], check=True, stdout=subprocess.DEVNULL
        )
        print(f"zeck {command}: {sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before:.2f} s")


if __name__ == "__main__":
    main()
