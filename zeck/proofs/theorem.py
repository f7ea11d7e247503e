"""Write a proof by a safe set as a theorem, which names its own game and can be read with no program at hand."""

from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING

from zeck.support.numerals import in_runs, in_words

if TYPE_CHECKING:
    from .periodic import PeriodicProof

COUNT_NAMES, _FACTOR_NAMES = "abcdefgh", "ijklmnpq"


def as_theorem(proof: "PeriodicProof") -> str:
    """The statement, its proof, and what is assumed of the family."""
    names = COUNT_NAMES[: len(proof.kinds)]
    paragraphs = (
        f"Theorem. {_rules(proof)} Then {proof._claim}.",
        f"Proof. {_notation(proof, names)} {_why_play_ends(proof, names)} {_safe_set(proof)}",
        _why_safe(proof, names),
        f"{_conclusion(proof)} ∎",
        f"The start and the table were read at N = {in_runs(proof.sizes_seen)}, where they give the theorem's game. "
        "It is assumed that they do at any other N.",
    )
    return "\n\n".join(paragraphs)


def _rules(proof: "PeriodicProof") -> str:
    name, start, trades = proof.table.name, proof.start, proof.table.trades
    others = f", together with {start.others.write(name, 3)}" if start.others else ""
    ordinary, last = (
        [replace(trade, label="").write(name) for trade in trades if trade.last_resort == is_last]
        for is_last in (False, True)
    )
    moves = f"play {in_words(ordinary or last, 'or')}"
    if ordinary and last:
        moves += f"; only if no such move is legal, they play {in_words(last, 'or')}"
    return (
        f"Start from {start.heap_size} copies of the piece {name(proof.heap)}{others}. Players 1 and 2 take turns to "
        f"{moves}. The last to move {'loses' if proof.misere else 'wins'}."
    )


def _notation(proof: "PeriodicProof", names: str) -> str:
    pieces = in_words(str(proof.table.name(piece)) for piece in proof.kinds)
    if len(names) == 1:
        notation = f"Write a position as the number {names} of copies of the piece {pieces}"
    else:
        notation = (
            f"Write a position as {_position(names)}, where {in_words(names)} count the pieces {pieces}"
        )
    has_idle_pieces = set(proof.table.kinds(proof.start.others)) - set(proof.kinds)
    return f"{notation}; no move takes any other piece." if has_idle_pieces else f"{notation}."


def _why_play_ends(proof: "PeriodicProof", names: str) -> str:
    terms = (_linear(0, weight, name) for weight, name in zip(proof.weights, names, strict=True) if weight)
    return f"Every move lowers {' + '.join(terms)}, so play ends."


def _safe_set(proof: "PeriodicProof") -> str:
    forms = [
        _position(_linear(*part, factor) for part, factor in zip(form, _FACTOR_NAMES, strict=False))
        for form in proof.forms
    ]
    factors = sorted(set(_FACTOR_NAMES).intersection("".join(forms)))
    free = f", for whole numbers {', '.join(factors)} ≥ 0" if factors else ""
    return f"Let S be the set of the positions of the form {in_words(forms, 'or')}{free}."


def _why_safe(proof: "PeriodicProof", names: str) -> str:
    claim = "each move from a position of S has a reply that leads back into S"
    if proof.misere:
        claim = "each position of S has a move, and each such move ends the game or has a reply that leads back into S"
    changes = (
        f"{name} grows by {period}" + (f" from {threshold} or more" if threshold else "")
        for name, (threshold, period) in zip(names, proof.scales, strict=True)
    )
    taken = (f"{margin} from {name}" for name, margin in zip(names, proof.margins, strict=True))
    bounds = (f"{name} < {bound}" for name, bound in zip(names, proof.bounds, strict=True))
    return (
        f"We claim that {claim}. No position enters or leaves S when {', or '.join(changes)}. "
        f"A move and its reply take at most {in_words(taken)}. So for two moves, any position behaves like one with "
        f"{in_words(bounds)}. Of those, S holds {len(proof.members):,}, and a program has checked the claim at each."
    )


def _conclusion(proof: "PeriodicProof") -> str:
    sizes = proof.sizes_to_check
    start = _position([proof.start.heap_size.strip("()"), *map(str, proof.start_at(proof.least_n)[1:])])
    is_won = "has a move into S"
    if proof.misere and not all(proof.children(proof.start_at(n)) for n in sizes):
        is_won += " or no move at all"
    if proof.period == 1:
        verdict = "lies in S" if proof.winner == 2 else is_won
    else:
        verdict = f"lies in S if {proof._residues_of(2)}, and otherwise {is_won}"
    return (
        "Hence the player to move from S loses, since the opponent keeps returning to S and "
        f"{'never makes' if proof.misere else 'makes'} the last move. Finally, the start {start} {verdict}. "
        f"That was checked for N from {sizes[0]} to {sizes[-1]}, and each larger start behaves like one of these."
    )


def _linear(constant: int, multiple: int, name: str) -> str:
    term = {0: "", 1: name}.get(multiple, f"{multiple}{name}")
    return f"{term} + {constant}" if term and constant else term or str(constant)


def _position(counts: Iterable[str]) -> str:
    first, *others = counts
    return f"({', '.join([first, *others])})" if others else first
