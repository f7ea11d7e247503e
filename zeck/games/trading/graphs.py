"""The exact methods for a table: a search for the winner, and folds over the whole graph of the game.

``search.py`` finds the graph, and ``folds.py`` has the kernels, which give each node a value from its children's.
"""

import math
from collections.abc import Callable
from fractions import Fraction
from itertools import compress, product
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from zeck.games.algorithm import Algorithm, Needs, Question
from zeck.games.laws import law_from_powers
from zeck.games.measures import BASIC_MEASURES, Measure
from zeck.probability.law import Law
from zeck.probability.moments import Moments
from zeck.probability.move_moments import MoveMoments
from zeck.support.compilation import Array
from zeck.support.lazy import lazy_property
from zeck.support.memory import require_memory
from zeck.support.numerals import format_count
from zeck.support.progress import CancellableProgress

from . import folds, long_folds, move_counts, search
from .edge_weights import EdgeWeights
from .many_starts import ManyStarts
from .survey import Survey
from .teams import team_wins, words_for

_BITS_OF_A_CHANCE = folds.WIDE_BITS - 56  # what a wide number's digits can be divided by
_LARGEST_MODULUS = 2**62 - 1  # so that a sum of two residues fits 64 bits
_BYTES_TO_RANK, _BYTES_TO_HASH = 4, 350  # for each position, while the graph is found
_INSTEAD_OF_RESIDUES = "use a smaller start, or length_law(..., tolerance=1e-9).mod(z)"


class DepthFirstSearch(Algorithm):
    """Decides a position as soon as one winning move is found, so it seldom visits the whole game."""

    def __init__(self, survey: Survey) -> None:
        self.survey = survey
        self._walks: dict[bool, search.Walk] = {}  # for normal and for misère play; each keeps its outcomes

    def why_unfit(self, question: Question) -> str:
        if question.seating.players > 2 or question.seating.team == 0b11:
            return "it is for one player against one other"
        game = _surveyed(self.survey, question)
        return game.why_no_kernel or game.why_not_ranked

    def why_outdone(self, question: Question) -> str:
        return "" if question.starts else self.survey.why_plain_is_better

    def needs(self, question: Question) -> Needs:
        marks = search.Walk(_surveyed(self.survey, question).ranking).marks
        return Needs(f"up to {format_count(len(marks))} positions", marks.nbytes)

    def winner(self, question: Question) -> int:
        walk = self._walk(question.misere)  # first, since it refuses too large a game
        _, start = self.survey.in_play
        return 2 if walk.is_lost(start, question.misere) else 1

    def winning_moves(self, question: Question) -> list[Any]:
        walk, (table, start) = self._walk(question.misere), self.survey.in_play
        lost = [walk.is_lost(child, question.misere) for child in table.options(start).values()]
        return _first_moves(self.survey, lost)

    def can_force_win(self, question: Question) -> bool:
        player = 1 if question.seating.team == 0b01 else 2
        return self.winner(question) == player

    def lost_starts(self, question: Question) -> list[bool]:
        return self.survey.many(question.starts).lost_by_ranks(question.misere)

    def _walk(self, misere: bool) -> search.Walk:
        if misere not in self._walks:
            self._walks[misere] = search.Walk(self.survey.ranking)
        return self._walks[misere]


class GraphFolds(Algorithm):
    """Two methods, which differ only in how they find the graph: by hashing the positions, or by ranking them."""

    def __init__(self, survey: Survey, is_hashed: bool) -> None:
        self.survey, self.is_hashed = survey, is_hashed

    def why_unfit(self, question: Question) -> str:
        survey = self.survey
        if question.starts:
            return survey.many(question.starts).why_no_kernel
        if question.in_fractions:
            return "it works in floats"
        if survey.why_no_kernel:
            return survey.why_no_kernel
        if not self.is_hashed and survey.why_not_ranked:
            return survey.why_not_ranked
        if question.name == "length_law":
            return survey.why_pairs_overflow(question.measure, _BITS_OF_A_CHANCE)
        return survey.why_pairs_overflow(question.measure)

    def why_outdone(self, question: Question) -> str:
        if not question.starts and self.survey.why_plain_is_better:
            return self.survey.why_plain_is_better
        if question.name == "residue_excess" and self.survey.is_better_followed(question.measure):
            return "it would list every position of a large game, and these players may reach few"
        if self.is_hashed and not _surveyed(self.survey, question).is_hashed:
            return "the possible positions are few enough to rank, which is faster"
        return ""

    def needs(self, question: Question) -> Needs:
        size, memory = self._foresee(question)
        self._refuse_ahead(question)
        # The length of their numbers depends on the answer.
        return Needs(size, None if question.name in ("residue_excess", "chance_against_random") else memory)

    def _foresee(self, question: Question) -> tuple[str, int]:
        """The graph's size in words, and the memory for it and for the question's values."""
        table, start = self.survey.in_play
        if self.is_hashed:
            graph = self.survey.many(question.starts).hashed_graph()[0] if question.starts else self.graph
            nodes, edges, table = len(graph.first) - 1, len(graph.edges), graph.table
            size, to_find = f"{format_count(nodes)} positions", _BYTES_TO_HASH
        else:
            nodes = len(search.Walk(self.survey.ranking, np.int32, search.MOST_EXPLORED).marks)
            edges = self.survey.ranking.most_moves()
            size, to_find = f"up to {format_count(nodes)} positions", _BYTES_TO_RANK
        per_node, per_edge = _bytes_of_values(question, len(table.kinds(start)))
        # What finds the graph is freed before the values are made.
        finding = to_find * nodes + 4 * min(edges, search.EDGES_AT_ONCE)
        return size, 8 * nodes + 4 * edges + max(finding, per_node * nodes + per_edge * edges)

    def _refuse_ahead(self, question: Question) -> None:
        """Refuse too large a job before its graph is listed, if the job labels or weighs every edge."""
        if question.name == "move_moments":
            job, instead = "counting the moves over", move_counts.INSTEAD
        elif question.name == "residue_excess" and question.measure not in BASIC_MEASURES:
            job, instead = "weighing the moves of", _INSTEAD_OF_RESIDUES
        else:
            return
        if self.is_hashed or self.survey.has_a_modest_graph:
            return
        size, memory = self._foresee(question)  # first, since it refuses a huge game with no search
        if not self.survey.can_be_listed:
            require_memory(memory, f"{job} {size}", instead)

    # Perfect play.

    def winner(self, question: Question) -> int:
        return 1 if self.can_force_win(question) else 2

    def winning_moves(self, question: Question) -> list[Any]:
        wins = team_wins(self.graph, question.seating)
        children = self.graph.edges[self.graph.first[-2] :]
        return _first_moves(self.survey, (~wins[children]).tolist())

    def can_force_win(self, question: Question) -> bool:
        return bool(team_wins(self.graph, question.seating)[-1])

    def lost_starts(self, question: Question) -> list[bool]:
        return self.survey.many(question.starts).lost_by_hashing(question.seating)

    def chance_against_random(self, question: Question) -> tuple[Fraction, Fraction]:
        return long_folds.chances_against_random(self.graph, self.longest_length(question))

    def grundy(self, question: Question) -> int:
        seen_by = np.full(np.diff(self.graph.first).max() + 1, -1)
        return int(self.graph.fold(folds.grundy, self._new(np.int32), seen_by)[-1])

    # Lengths and counts.

    def shortest_length(self, question: Question) -> int:
        return int(self.extremes[-1, 0])

    def longest_length(self, question: Question) -> int:
        return int(self.extremes[-1, 1])

    def shortest_game(self, question: Question) -> list[Any]:
        return self._best_game(self.extremes[:, 0], np.argmin)

    def longest_game(self, question: Question) -> list[Any]:
        return self._best_game(self.extremes[:, 1], np.argmax)

    def _best_game(self, values: Array, best: Callable[[Array], Any]) -> list[Any]:
        """The moves of the game that always goes to the child with the ``best`` value."""
        (first, edges, _), node, places = self.graph, self.nodes - 1, []
        while len(children := edges[first[node] : first[node + 1]]):
            places.append(int(best(values[children])))
            node = children[places[-1]]
        return self.survey.ruleset.moves_at(places)

    def perfect_length(self, question: Question) -> int:
        return int(self.graph.fold(folds.perfect_lengths, self._new(np.int32), int(question.misere))[-1])

    def count_positions(self, question: Question) -> int:
        return self.nodes

    def count_games(self, question: Question) -> int:
        return self._count(shortest_only=False)

    def count_shortest_games(self, question: Question) -> int:
        return self._count(shortest_only=True)

    def _count(self, shortest_only: bool) -> int:
        """The number of games, from its residues by the Chinese remainder theorem."""
        digits, exponent = self.rough_counts[-1]
        bits = math.log2(digits) + folds.WIDE_BITS * exponent + 1
        del self.rough_counts  # to make room
        shortest = self.extremes[:, 0].copy() if shortest_only else np.empty(0, np.int32)
        counts = self._new(np.int64)
        count, known_modulo = 0, 1
        modulus = _LARGEST_MODULUS
        with CancellableProgress("Counting", math.ceil(bits), "bits") as bar:
            while math.log2(known_modulo) < bits:
                if math.gcd(known_modulo, modulus) == 1:
                    residue = int(self.graph.fold(folds.count_modulo, counts, modulus, shortest)[-1])
                    count += known_modulo * ((residue - count) * pow(known_modulo, -1, modulus) % modulus)
                    known_modulo *= modulus
                    bar.update(math.log2(modulus))
                modulus -= 2
        return count

    # Laws.

    def length_law(self, question: Question) -> Law:
        """One length is weighed at a time, so a node keeps one number and not a whole law.

        That number is *wide*, as ``folds.py`` defines it: digits and an exponent. The start is the last node.
        """
        measure, extremes = question.measure, self.extremes
        shortest, longest = extremes[-1].tolist()
        # For each player, the chance of each edge. With None, the kernel treats a node's edges alike.
        shares = [None] if measure in BASIC_MEASURES else list(self._shares(measure))
        turns = len(shares)
        # A node can be so many moves from the end only if its number is from begins[moves] to before ends[moves].
        every = np.arange(longest + 1, dtype=np.int32)
        begins = np.searchsorted(np.maximum.accumulate(extremes[:, 1]), every - 1).tolist()
        ends = np.searchsorted(np.minimum.accumulate(extremes[::-1, 0])[::-1], every, "right").tolist()
        wide = self._new(float, 2)  # [node]: the weight of ending in exactly that many moves
        weights = np.empty((longest + 1, 2))  # [moves]: the same for the start
        with CancellableProgress("Length law", turns * (longest + 1), "lengths") as bar:
            # The moves left say whose turn it is, once the parity of the whole length is fixed.
            for parity, moves in product(range(turns), range(longest + 1)):
                turn = (parity - moves) % turns
                if moves == 0:
                    wide[:] = 0, folds.NOTHING
                    wide[extremes[:, 1] == 0] = 1, 0
                else:
                    for first, edges, begin, end in reversed(self._stages):
                        stage = first, edges, max(begin, begins[moves]), min(end, ends[moves])
                        folds.one_move_longer(stage, wide, extremes, moves, measure == "random", shares[turn])
                if turn == 0:
                    weights[moves] = wide[-1]
                bar.update()
        digits, exponents = weights[shortest:].T
        mantissas, extra_bits = np.frexp(digits)
        return law_from_powers(shortest, mantissas, folds.WIDE_BITS * exponents + extra_bits, measure)

    def length_moments(self, question: Question) -> Moments:
        measure = question.measure
        central = self._new(float, len(measure.players) or 1, 4)
        self.graph.fold(folds.moments, central, *self._chances(measure))
        return Moments.from_central(*central[-1, 0])

    def move_moments(self, question: Question) -> MoveMoments:
        self._refuse_ahead(question)
        chances = self._chances(question.measure)
        return move_counts.move_moments(*self.survey.in_play, self.graph, question.measure, *chances)

    def residue_excess(self, question: Question) -> dict[int, Fraction]:
        self._refuse_ahead(question)
        shortest, longest = self.extremes[-1].tolist()
        z, lengths = question.modulus, range(shortest, longest + 1)
        if z == 1:
            return {0: Fraction(0)}
        if question.measure.players:
            return long_folds.players_excess(self.graph, lengths, z, self._whole_weights(question.measure))
        games = self.count_games(question)
        return long_folds.uniform_excess(self.graph, lengths, z, games, self.rough_counts)

    def _chances(self, measure: Measure) -> tuple[Array, Array]:
        """The ``games`` and the ``shares`` from which a kernel finds each move's chance."""
        return self.rough_counts if measure == "uniform" else np.empty((0, 2)), self._shares(measure)

    def _shares(self, measure: Measure) -> NDArray[np.float64]:
        """[player, edge]: the chance that it is played. Random play and the uniform measure need none."""
        if measure in BASIC_MEASURES:
            return np.empty((0, 0))
        _, start = self.survey.in_play
        return EdgeWeights(self.graph, start, measure).chances

    def _whole_weights(self, measure: Measure) -> NDArray[np.int32]:
        """[player, edge]: long numbers in the same proportions."""
        if measure == "random":
            return long_folds.ALIKE
        _, start = self.survey.in_play
        return EdgeWeights(self.graph, start, measure).in_whole_numbers(self.survey.bits_of_ways)

    # The graph, and the values that several questions use.

    @lazy_property
    def graph(self) -> search.Graph:
        return self.survey.hashed_graph() if self.is_hashed else search.ranked_graph(self.survey.ranking)

    @property
    def nodes(self) -> int:
        return len(self.graph.first) - 1

    @lazy_property
    def extremes(self) -> NDArray[np.int32]:
        """[node]: the lengths of the shortest and of the longest game from it."""
        return self.graph.fold(folds.extremes, self._new(np.int32, 2))

    @lazy_property
    def rough_counts(self) -> NDArray[np.float64]:
        """[node]: the number of games from it, as digits and an exponent."""
        return self.graph.fold(folds.count_roughly, self._new(float, 2))

    @lazy_property
    def _stages(self) -> list[folds.Stage]:
        return self.graph.stages()

    def _new(self, dtype: DTypeLike, *width: int) -> Array:
        """An empty row for each node."""
        needed = self.nodes * math.prod(width) * np.dtype(dtype).itemsize
        require_memory(needed, f"a value for each of {self.nodes:,} positions", "use a smaller start")
        return np.empty((self.nodes, *width), dtype)


def _bytes_of_values(question: Question, kinds: int) -> tuple[int, int]:
    """What the folds for a question keep for each node, and for each edge."""
    turns = len(question.measure.players) or 1
    heights, shares = 8 * kinds, 0 if question.measure in BASIC_MEASURES else 8 * turns
    match question.name:
        case "move_moments":
            return 16 * (question.measure == "uniform") + max(heights, 16 * turns), 4 + shares
        case "length_law" | "residue_excess":
            per_node = 24
        case "length_moments":
            per_node = 32 * turns + 16 * (question.measure == "uniform")
        case "count_games" | "count_shortest_games" | "sample_lengths" | "sample_games":
            return 20, 0
        case "can_force_win":
            return 8 * words_for(question.seating), 0
        case _:
            return 8, 0
    return per_node + (heights if shares else 0), shares


def _surveyed(survey: Survey, question: Question) -> Survey | ManyStarts:
    """The facts about the start, or the starts, that a question concerns."""
    return survey.many(question.starts) if question.starts else survey


def _first_moves(survey: Survey, chosen: list[bool]) -> list[Any]:
    """Some of the moves from the start, as the ruleset names them."""
    return list(compress(survey.ruleset.options(survey.ruleset.start), chosen))
