"""The engine of trading games against plain Python, in one run, and its largest jobs. Takes two minutes."""

from functools import partial

import baseline
from reach import measure
from speedups import moves_per_second, timed

import zeck
from zeck import variants

LARGEST = [
    "zeck.winner(zeck.variants.reversed_game(250))",
    "zeck.longest_length(zeck.variants.reversed_game(250))",
    "zeck.winner(zeck.variants.accelerated(200))",
    "zeck.length_law(zeck.variants.reversed_game(150))",
    "zeck.sample_lengths(zeck.variants.generalised(10**6, 1, 2), 2)",
    "zeck.sample_lengths(zeck.variants.generalised(10**8, 1, 2), 2)",
]


def main() -> None:
    for job in LARGEST:  # first, since a child process starts with its parent's peak memory
        print(measure(job), flush=True)

    games = {
        "Reversed game on 105": variants.reversed_game(105),
        "Tribonacci game on 160": variants.generalised(160, 1, 2),
        "Quilt game on 66": variants.quilt(66),
    }
    for name, rules in games.items():
        positions = zeck.count_positions(rules)
        slow, plain = timed(lambda rules=rules: zeck.solve(rules).winner())
        fast, winner = timed(partial(zeck.winner, rules), 5)
        assert winner == plain
        print(
            f"{name}, {positions:,} positions: {slow:.1f} s against {fast:.3f} s, {slow / fast:.0f} times faster"
        )

    for c, k in ((1, 2), (2, 1)):
        rules = variants.generalised(10**6, c, k)
        trades = [
            (trade.takes.counts, trade.change) for trade in rules.moves.table.within_reach(rules.start).trades
        ]
        slow = moves_per_second(partial(baseline.random_trading_length, 10**6, trades), 1)
        fast = moves_per_second(partial(zeck.sample_lengths, rules, 40, rng=1), 3)
        rates = f"{slow / 1e6:.2f} against {fast / 1e6:.0f} million moves/s"
        print(f"Random play of the ({c}, {k}) game at N = 1,000,000: {rates}, {fast / slow:.0f} times faster")


if __name__ == "__main__":
    main()
