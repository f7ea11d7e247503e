"""The forward pass as a method. ``certified.py`` runs it, and bounds what it leaves out."""

from dataclasses import replace

from zeck.games.algorithm import Algorithm, Needs, Question
from zeck.games.measures import Measure
from zeck.probability.law import Law
from zeck.probability.moments import Moments
from zeck.probability.move_moments import MoveMoments
from zeck.support.numerals import format_count

from . import certified
from .levels import LevelledGame
from .survey import Survey


class ForwardPassMethod(Algorithm):
    """Follows play from the start. Given a tolerance, it drops the positions that play is least likely to visit."""

    def __init__(self, survey: Survey) -> None:
        self.survey = survey
        self._games: dict[Measure, LevelledGame] = {}

    def why_unfit(self, question: Question) -> str:
        if not question.measure.players:
            return "it follows players, and the uniform measure has none"
        if question.tolerance is None and question.name != "move_moments":
            return "it leaves out unlikely games, and no tolerance was given"
        return self.survey.why_no_kernel

    def why_outdone(self, question: Question) -> str:
        survey = self.survey
        if survey.why_plain_is_better:
            return survey.why_plain_is_better
        if question.tolerance is None and question.measure.uses_every_move and survey.has_a_modest_graph:
            return "it would keep every position, and their graph is quicker"
        if survey.is_small:
            return "the game is small enough to solve exactly"
        # A job past this method's limits is still answered, exactly, if the game can be listed.
        is_past_a_limit = certified.refusal(question.name, self._levelled(question), question.tolerance)
        if (is_past_a_limit or survey.why_pairs_overflow(question.measure)) and survey.can_be_listed:
            return "the job is past its limits, and the game is small enough to list"
        return ""

    def needs(self, question: Question) -> Needs:
        levelled, tolerance = self._levelled(question), question.tolerance
        if refusal := certified.refusal(question.name, levelled, tolerance):
            raise refusal
        kept = "every position" if tolerance is None else "the likely positions"
        levels = format_count(levelled.start_levels)
        return Needs(f"{kept} on {levels} levels; it is refused on the way if play spreads", None)

    def length_law(self, question: Question) -> Law:
        assert question.tolerance is not None
        return certified.length_law(self._levelled(question), question.tolerance)

    def length_moments(self, question: Question) -> Moments:
        assert question.tolerance is not None
        return certified.length_moments(self._levelled(question), question.tolerance)

    def move_moments(self, question: Question) -> MoveMoments:
        return certified.move_moments(self._levelled(question), question.tolerance)

    def _can_be_listed(self) -> bool:
        return self.survey.can_be_listed

    def _levelled(self, question: Question) -> LevelledGame:
        if question.measure not in self._games:
            levelled = self.survey.levelled(question.measure)
            self._games[question.measure] = replace(levelled, can_be_listed=self._can_be_listed)
        return self._games[question.measure]
