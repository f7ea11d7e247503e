"""What every proof of the winner claims."""

from dataclasses import dataclass
from typing import NamedTuple

from zeck.games.trading.pieces import Pieces
from zeck.games.trading.table import Table
from zeck.support.checks import whole_number
from zeck.support.numerals import in_words


class Place(NamedTuple):
    """A position for every N at once: N − ``spent`` pieces in the heap, which is usually of ones, and the others."""

    others: Pieces
    spent: int

    @classmethod
    def of(cls, position: Pieces, heap: int, n: int) -> "Place":
        """The place that is this position in the game on n."""
        return cls(Pieces(dict(position.counts) | {heap: 0}), n - position.count(heap))

    def at(self, heap: int, n: int) -> Pieces:
        """The position in the game on n."""
        return Pieces(dict(self.others.counts) | {heap: n - self.spent})

    @property
    def heap_size(self) -> str:
        """How many pieces the heap has, in terms of N."""
        return f"(N{-self.spent:+})".replace("-", "−") if self.spent else "N"


@dataclass(frozen=True, repr=False)
class Proof:
    """What :func:`prove_winner` returns. Print it for the argument, and draw it with :func:`proof_plot`.

    >>> proof = zeck.prove_winner(lambda n: variants.black_hole(n, 3))
    >>> proof.period, proof.winners, proof.winner_at(10**100 + 1), proof.check()
    (3, (2, 2, 1), 1, True)
    """

    #: The player, 1 or 2, who can force a win when N is 0, 1, ... modulo the period.
    winners: tuple[int, ...]
    #: The argument holds for every N from this one on. Below it, ask :func:`winner`.
    least_n: int
    #: Whether the last player to move loses.
    misere: bool
    table: Table
    heap: int
    start: Place
    #: The N at which the family's own start and table were checked. That it is alike at the others is assumed.
    sizes_seen: tuple[int, ...]

    @property
    def period(self) -> int:
        """The least period of the winner, as N grows. It is 1 if one player always wins."""
        return len(self.winners)

    @property
    def winner(self) -> int:
        """The player who can force a win at every N ≥ ``least_n``. It is an error if the period is not 1."""
        if self.period != 1:
            raise ValueError(f"the winner changes with N, with period {self.period}; ask winner_at(n)")
        return self.winners[0]

    def winner_at(self, n: int) -> int:
        """The player who can force a win in the game on n, for any n ≥ ``least_n``."""
        if (n := whole_number(n, "n", 0)) < self.least_n:
            raise ValueError(
                f"the proof covers N ≥ {self.least_n}; for N = {n}, give that game to zeck.winner"
            )
        return self.winners[n % self.period]

    def check(self) -> bool:
        """Whether the argument proves the claim for the table, for every N ≥ ``least_n``.

        This trusts none of the search's reasoning. It gets a position's moves from the table's own code.
        """
        raise NotImplementedError("each kind of proof has its own checker")

    @property
    def _claim(self) -> str:
        play = " in misère play" if self.misere else ""
        if self.period == 1:
            return f"Player {self.winner} wins{play} for every N ≥ {self.least_n}"
        rarer = min((1, 2), key=self.winners.count)
        return f"Player {rarer} wins{play} for N ≥ {self.least_n} exactly when {self._residues_of(rarer)}"

    def _residues_of(self, player: int) -> str:
        residues = (str(residue) for residue, winner in enumerate(self.winners) if winner == player)
        return f"N ≡ {in_words(residues, 'or')} (mod {self.period})"

    def __repr__(self) -> str:
        return f"<Proof: {self._claim}, if the rules do not change with N>"

    def _ipython_display_(self) -> None:
        from IPython.display import display

        from zeck.figures.proof import proof_plot

        print(self)
        display(proof_plot(self))
