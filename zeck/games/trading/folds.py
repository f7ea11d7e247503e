"""Dynamic programming on a game's graph: each kernel gives a position a value made from those of its children.

A *node* is a position's number, and its children, ``edges[first[node]:first[node + 1]]``, have smaller ones. The
game on 3 ones has the nodes 3, 1 + 2 and 1 + 1 + 1, so ``first`` is [0, 0, 1, 2] and ``edges`` is [0, 1].
A *stage* is those two arrays, with the nodes from ``begin`` to ``end`` that one call does. A kernel overwrites
only the rows of those nodes, in the array that it names. A *wide* number is a row (m, e) that stands for
m·2^(256e), with m from 1 to 2^256, so it cannot leave a float's range.
"""

from typing import Any

from zeck.support.compilation import Array, inlined, kernel

Stage = tuple[Array, Array, int, int]
WIDE_BITS, NOTHING = 256, -1e15  # the second is the exponent of zero
_UP, _DOWN = 2.0**WIDE_BITS, 2.0**-WIDE_BITS


@kernel
def extremes(stage: Stage, lengths: Array) -> None:
    """Overwrite ``lengths[node]`` with the shortest and the longest length from it."""
    first, edges, begin, end = stage
    for node in range(begin, end):
        shortest, longest = len(lengths), -1
        for edge in range(first[node], first[node + 1]):
            shortest, longest = min(shortest, lengths[edges[edge], 0]), max(longest, lengths[edges[edge], 1])
        lengths[node, 0], lengths[node, 1] = min(shortest, longest) + 1, longest + 1


@kernel
def perfect_lengths(stage: Stage, lengths: Array, lost: int) -> None:
    """Overwrite ``lengths[node]`` with the length when the winner hurries and the loser delays.

    Its parity is ``lost`` where the mover loses.
    """
    first, edges, begin, end = stage
    for node in range(begin, end):
        quickest_win, longest = len(lengths), -1
        for edge in range(first[node], first[node + 1]):
            length = lengths[edges[edge]]
            longest = max(longest, length)
            quickest_win = min(quickest_win, length if length & 1 == lost else quickest_win)
        lengths[node] = 1 + min(quickest_win, longest)


@kernel
def grundy(stage: Stage, values: Array, seen_by: Array) -> None:
    """Overwrite ``values[node]`` with its Grundy value. ``seen_by[value]`` is scratch, and starts at −1."""
    first, edges, begin, end = stage
    for node in range(begin, end):
        for edge in range(first[node], first[node + 1]):
            seen_by[values[edges[edge]]] = node
        values[node] = 0
        while seen_by[values[node]] == node:
            values[node] += 1


@kernel
def count_modulo(stage: Stage, counts: Array, modulus: int, shortest: Array) -> None:
    """Overwrite ``counts[node]`` with the number of games. If ``shortest[node]`` is given, only the shortest count."""
    first, edges, begin, end = stage
    for node in range(begin, end):
        count = int(first[node] == first[node + 1])
        for edge in range(first[node], first[node + 1]):
            if not len(shortest) or shortest[edges[edge]] < shortest[node]:
                count += counts[edges[edge]]
                count = count - modulus if count >= modulus else count
        counts[node] = count


@inlined
def _scale(gap: float) -> float:
    """What a wide number's m is worth beside one whose exponent is higher by ``gap``."""
    return 1.0 if gap == 0 else _DOWN if gap == 1 else 0.0


@inlined
def _add_children(first: Array, edges: Array, node: int, wide: Array, factor: float, shares: Any) -> None:
    """Sum the children, each times its edge's share unless those are None."""
    total, top = 0.0, NOTHING
    for edge in range(first[node], first[node + 1]):
        if shares is None or shares[edge]:
            top = max(top, wide[edges[edge], 1])
    for edge in range(first[node], first[node + 1]):
        term = wide[edges[edge], 0] * _scale(top - wide[edges[edge], 1])
        total += term if shares is None else term * shares[edge]
    total *= factor
    if total >= _UP:
        total, top = total * _DOWN, top + 1
    elif 0 < total < 1:
        total, top = total * _UP, top - 1
    wide[node, 0], wide[node, 1] = total, top


@inlined
def _share(games: Array, node: int, child: int) -> Any:
    """The share of the games from a node that go through one move."""
    return games[child, 0] * _scale(games[node, 1] - games[child, 1]) / games[node, 0]


@kernel
def count_roughly(stage: Stage, games: Array) -> None:
    """Overwrite ``games[node]`` with the number of games, as a wide number."""
    first, edges, begin, end = stage
    for node in range(begin, end):
        games[node, 0], games[node, 1] = 1, 0
        if first[node] < first[node + 1]:
            _add_children(first, edges, node, games, 1.0, None)


@kernel
def one_move_longer(stage: Stage, wide: Array, lengths: Array, moves: int, random: bool, shares: Any) -> None:
    """Turn ``wide[node]``, the weight of the games of ``moves`` − 1 moves, into that of ``moves``.

    It works in place, so parents go first. ``lengths`` is from ``extremes``, and ``shares[edge]`` may be None.
    """
    first, edges, begin, end = stage
    for node in range(end - 1, begin - 1, -1):
        if lengths[node, 0] <= moves <= lengths[node, 1] + 1:
            each = 1 / max(first[node + 1] - first[node], 1) if random else 1.0
            _add_children(first, edges, node, wide, each, shares)


@inlined
def _chance(games: Array, shares: Array, turn: int, node: int, edge: int, child: int, count: int) -> Any:
    if len(shares):
        return shares[turn, edge]
    if len(games):
        return _share(games, node, child)
    return 1 / count


@kernel
def moments(stage: Stage, central: Array, games: Array, shares: Array) -> None:
    """Overwrite ``central[node, turn]`` with the mean length and three central moments.

    They are under random play, unless ``games`` counts them for the uniform measure or the players have ``shares``.
    """
    first, edges, begin, end = stage
    turns = central.shape[1]
    for node in range(begin, end):
        for turn in range(turns):
            count, after = first[node + 1] - first[node], turns - 1 - turn
            # Measured from one child's mean, so that a length that cannot vary has a variance of exactly 0.
            origin, offset = -1.0, 0.0
            for edge in range(first[node], first[node + 1]):
                share = _chance(games, shares, turn, node, edge, edges[edge], count)
                if share:
                    origin = central[edges[edge], after, 0] if origin < 0 else origin
                    offset += share * (central[edges[edge], after, 0] - origin)
            second = third = fourth = 0.0
            for edge in range(first[node], first[node + 1]):
                child = edges[edge]
                share = _chance(games, shares, turn, node, edge, child, count)
                gap = central[child, after, 0] - origin - offset
                b, c, d = central[child, after, 1], central[child, after, 2], central[child, after, 3]
                second += share * (b + gap**2)
                third += share * (c + 3 * gap * b + gap**3)
                fourth += share * (d + 4 * gap * c + 6 * gap**2 * b + gap**4)
            central[node, turn, 0], central[node, turn, 1] = origin + offset + 1, second
            central[node, turn, 2], central[node, turn, 3] = third, fourth


@kernel
def visit(stage: Stage, visits: Array, games: Array, shares: Array) -> None:
    """Add to ``visits[child, turn]`` the chance that play comes there from each node. Parents go first.

    ``games`` and ``shares`` give the measure, as for ``moments``.
    """
    first, edges, begin, end = stage
    turns = visits.shape[1]
    for node in range(end - 1, begin - 1, -1):
        count = first[node + 1] - first[node]
        for turn in range(turns):
            for edge in range(first[node], first[node + 1]):
                share = _chance(games, shares, turn, node, edge, edges[edge], count)
                visits[edges[edge], turns - 1 - turn] += visits[node, turn] * share


@kernel
def count_move(
    stage: Stage,
    to_come: Array,
    pairs: Array,
    move: int,
    labels: Array,
    visits: Array,
    games: Array,
    shares: Array,
) -> None:
    """Overwrite ``to_come[node, turn]`` with how often play from there makes ``move``, on average.

    ``labels[edge]`` is an edge's move. Add to ``pairs[label]`` the mean number of pairs of such a move, made from
    these nodes, and a later ``move``.
    """
    first, edges, begin, end = stage
    turns = visits.shape[1]
    for node in range(begin, end):
        count = first[node + 1] - first[node]
        for turn in range(turns):
            total = 0.0
            for edge in range(first[node], first[node + 1]):
                share = _chance(games, shares, turn, node, edge, edges[edge], count)
                later = to_come[edges[edge], turns - 1 - turn]
                total += share * (later + 1 if labels[edge] == move else later)
                pairs[labels[edge]] += visits[node, turn] * share * later
            to_come[node, turn] = total


@kernel
def walk_uniformly(first: Array, edges: Array, games: Array, slots: Array, rng: Any, lengths: Array) -> None:
    """Draw games with equal chance, and overwrite ``lengths[game]``.

    Unless it is empty, ``slots[move]`` gets the place of each move among the legal ones.
    """
    for game in range(len(lengths)):
        node, length = len(games) - 1, 0
        while first[node] < first[node + 1]:
            edge = first[node]
            chance = rng.random() - _share(games, node, edges[edge])
            while chance >= 0 and edge + 1 < first[node + 1]:
                edge += 1
                chance -= _share(games, node, edges[edge])
            if len(slots):
                slots[length] = edge - first[node]
            node, length = edges[edge], length + 1
        lengths[game] = length
