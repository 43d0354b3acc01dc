"""Counts and lists, as a message says them."""

from collections.abc import Iterable


def counted(number: int, noun: str, plural: str = "") -> str:
    """Return "1 page" or "2 pages"."""
    return f"{number} {noun if number == 1 else plural or noun + 's'}"


def listed(items: Iterable[str], most: int = 8, separator: str = ", ") -> str:
    """The first few distinct items, and how many more there are."""
    unique = list(dict.fromkeys(items))
    more = f" and {len(unique) - most:,} more" if len(unique) > most else ""
    return separator.join(unique[:most]) + more
