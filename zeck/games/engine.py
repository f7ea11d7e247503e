"""The questions that can be asked of a ruleset, and the one place where a faster way to answer them plugs in."""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np

from zeck.probability.law import Law
from zeck.probability.moments import Moments
from zeck.support.block_sampler import Filler, Lengths, Sampler
from zeck.support.seeds import Seed, python_random, root_seed, stream

from .playout import random_filler, random_moves
from .ruleset import Ruleset
from .seating import Seating
from .solver import Solution, solve

_PLAIN_COST = 2**14  # as a Sampler counts it; this makes blocks of 256 games
_NO_CHAIN = "there is a Markov chain only for the Zeckendorf game from N ones; leave out method='mcmc'"


class Engine:
    """Answers every question in plain Python.

    A game with a faster way has a subclass that overrides what it can, and whose ``__call__`` gives a
    position's moves. An instance is then the ``moves`` of that game's rulesets. So the engine goes wherever
    those rules go, to another start or another machine, and can never answer for different rules.
    """

    def suits(self, rules: Ruleset) -> bool:
        """Whether this engine is the better one to solve the game from this start."""
        return True

    def solve(self, rules: Ruleset) -> Solution:
        return solve(rules)

    def winner(self, rules: Ruleset) -> int:
        return 1 if self.grundy(rules) else 2

    def grundy(self, rules: Ruleset) -> int:
        return self.solve(rules).grundy()

    def winning_moves(self, rules: Ruleset) -> list[Any]:
        return self.solve(rules).winning_moves()

    def misere_moves(self, rules: Ruleset) -> list[Any]:
        """The moves that win if the last player to move loses."""
        return self.solve(rules).winning_moves(misere=True)

    def can_force_win(self, rules: Ruleset, seating: Seating) -> bool:
        return self.solve(rules)._team_wins(seating)

    def shortest_length(self, rules: Ruleset) -> int:
        return self.solve(rules).shortest_length()

    def longest_length(self, rules: Ruleset) -> int:
        return self.solve(rules).longest_length()

    def count_positions(self, rules: Ruleset) -> int:
        return len(self.solve(rules).positions)

    def count_games(self, rules: Ruleset) -> int:
        return self.solve(rules).count_games()

    def count_shortest_games(self, rules: Ruleset) -> int:
        return self.solve(rules).count_shortest_games()

    def length_law(self, rules: Ruleset, measure: str, exact: bool) -> Law:
        return self.solve(rules).length_law(measure, exact)

    def length_moments(self, rules: Ruleset, measure: str) -> Moments:
        return self.length_law(rules, measure, exact=False).moments()

    def certified_law(self, rules: Ruleset, tolerance: float) -> Law:
        """The law under random play, leaving out at most this probability. By default none is left out."""
        return engine_for(rules).length_law(rules, "random", exact=False)

    def certified_moments(self, rules: Ruleset, tolerance: float) -> Moments:
        return engine_for(rules).length_moments(rules, "random")

    def residue_excess(self, rules: Ruleset, z: int, measure: str) -> dict[int, Fraction]:
        """P(length ≡ r) − 1/z, for at least the r that occur."""
        law, excess = self.length_law(rules, measure, exact=True), dict[int, Fraction]()
        for length, chance in zip(law.lengths.tolist(), law.probabilities, strict=True):
            excess[length % z] = excess.get(length % z, Fraction(-1, z)) + chance
        return excess

    def sampler(self, rules: Ruleset, measure: str, max_moves: int) -> Sampler:
        """How to draw lengths. A user's ``moves`` is never called from two threads at once."""
        if measure == "random":
            return Sampler(partial(random_filler, rules, max_moves), _PLAIN_COST, threaded=False)
        return Sampler(partial(self._uniform_filler, rules), _PLAIN_COST, threaded=False)

    def games(self, rules: Ruleset, size: int, measure: str, rng: Seed, max_moves: int) -> Iterator[Any]:
        """``size`` independent games, each with all its moves."""
        if measure == "random":
            source = python_random(rng)
            return (list(random_moves(rules, source, max_moves)) for _ in range(size))
        solution, seeds = self.solve(rules), stream(root_seed(rng), 0)
        return (solution.sample_game(measure, seeds) for _ in range(size))

    def mcmc_lengths(self, rules: Ruleset, size: int, rng: Seed, client: Any) -> Lengths:
        """The lengths of nearly uniform games, from a Markov chain."""
        raise ValueError(_NO_CHAIN)

    def mcmc_games(self, rules: Ruleset, size: int, rng: Seed) -> list[Any]:
        raise ValueError(_NO_CHAIN)

    def _uniform_filler(self, rules: Ruleset) -> Filler:
        solution = self.solve(rules)

        def fill(rng: np.random.Generator, lengths: Lengths) -> Iterator[float]:
            for game in range(len(lengths)):
                lengths[game] = solution.sample_lengths(1, "uniform", rng)[0]
                yield 1

        return fill


def engine_for(rules: Ruleset, solving: bool = True) -> Engine:
    """The engine that came with the ruleset's moves, if there is one and it suits; otherwise the plain one."""
    own = rules.moves
    return own if isinstance(own, Engine) and (not solving or own.suits(rules)) else Engine()
