"""The methods that draw games of a table: under any players, and uniformly."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from zeck.games.algorithm import Algorithm, Needs, Question
from zeck.games.samples import draw_lengths, gather_games, sample_needs, stream_of_games
from zeck.support.block_sampler import Filler, Lengths, Sampler, in_one_call
from zeck.support.compilation import Array

from . import folds
from .graphs import GraphFolds
from .random_games import RandomPlay
from .survey import FEW_POSITIONS, Survey

_WEIGHED_IN_FLOATS = 2**28  # ranks
_UNIFORM_COST = 2**10  # as a Sampler counts it


class TableSimulation(Algorithm):
    """Plays each game in a kernel, and solves nothing."""

    def __init__(self, survey: Survey) -> None:
        self.survey = survey

    def why_unfit(self, question: Question) -> str:
        if not question.measure.players:
            return "it follows players, and the uniform measure has none"
        return self.survey.why_not_simulated(question.measure)

    def needs(self, question: Question) -> Needs:
        self.survey.check_sample(question)
        return sample_needs(question)

    def sample_lengths(self, question: Question) -> Lengths:
        return draw_lengths(self._play(question).sampler(), question)

    def sample_games(self, question: Question) -> list[Any]:
        games = self._play(question).games(question.size, stream_of_games(question))
        return gather_games(map(self.survey.as_game, games), question)

    def _play(self, question: Question) -> RandomPlay:
        self.survey.check_sample(question)
        return RandomPlay(*self.survey.in_play, question.measure)


class WeightedWalk(Algorithm):
    """Steps to each child in proportion to the number of games from it, which is known up to rounding."""

    def __init__(self, survey: Survey, hashed: GraphFolds, ranked: GraphFolds) -> None:
        self.survey, self._hashed, self._ranked = survey, hashed, ranked

    def why_unfit(self, question: Question) -> str:
        if question.measure.players:
            return "it is for the uniform measure"
        return self.survey.why_no_kernel

    def why_outdone(self, question: Question) -> str:
        if self.survey.why_plain_is_better:
            return self.survey.why_plain_is_better
        if self.survey.ranks > _WEIGHED_IN_FLOATS and self.survey.reaches_at_most(FEW_POSITIONS):
            return "the game is small enough to draw by its true counts"
        return ""

    def needs(self, question: Question) -> Needs:
        return sample_needs(question, self._folds.needs(question))

    def sample_lengths(self, question: Question) -> Lengths:
        return draw_lengths(Sampler(self._filler, _UNIFORM_COST), question)

    def sample_games(self, question: Question) -> list[Any]:
        games = self._games(question.size, stream_of_games(question))
        return gather_games(map(self.survey.as_game, games), question)

    @property
    def _folds(self) -> GraphFolds:
        return self._hashed if self.survey.is_hashed else self._ranked

    def _filler(self) -> Filler:
        no_record = np.empty(0, np.int64)
        return in_one_call(folds.walk_uniformly, *self._counted_graph, no_record)

    def _games(self, size: int, rng: np.random.Generator) -> Iterator[list[Any]]:
        """The kernel gives each move as its place among the legal ones."""
        rules, longest = self.survey.ruleset, self._folds.extremes[-1, 1]
        places, length = np.empty(longest + 1, np.int64), np.empty(1, np.int64)
        for _ in range(size):
            folds.walk_uniformly(*self._counted_graph, places, rng, length)
            yield rules.moves_at(places[: length[0]].tolist())

    @property
    def _counted_graph(self) -> tuple[Array, Array, Array]:
        """The graph's arrays and the number of games from each node, as ``walk_uniformly`` takes them."""
        return self._folds.graph.first, self._folds.graph.edges, self._folds.rough_counts
