"""Write whole numbers, and lists, for people to read."""

from collections.abc import Iterable
from decimal import Decimal


def format_count(number: int) -> str:
    """Write an integer of any size in a few characters.

    >>> format_count(97075), format_count(7 * 10**5000)
    ('97,075', '7.00e+5000')
    """
    return f"{number:,}" if abs(number) < 10**13 else f"{Decimal(number):.2e}"


def in_words(items: Iterable[str], conjunction: str = "and") -> str:
    """A list as it stands in a sentence.

    >>> in_words("ABC"), in_words("AB", "or"), in_words("A")
    ('A, B and C', 'A or B', 'A')
    """
    *others, last = items
    return f"{', '.join(others)} {conjunction} {last}" if others else last


def in_runs(numbers: Iterable[int]) -> str:
    """Write ascending whole numbers, with each run of three or more given by its ends.

    >>> zeck.paper.in_runs([1, 2, 3, 4, 9, 1000])
    '1 to 4, 9 and 1,000'
    """
    runs: list[list[int]] = []
    for number in numbers:
        if runs and number == runs[-1][-1] + 1:
            runs[-1].append(number)
        else:
            runs.append([number])
    texts: list[str] = []
    for run in runs:
        if len(run) > 2:
            texts.append(f"{run[0]:,} to {run[-1]:,}")
        else:
            texts += map(format_count, run)
    return in_words(texts)
