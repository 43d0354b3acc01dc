"""What a draft model's guesses yield, and what they cost."""


def tokens_a_round(acceptance: float, drafted: int) -> float:
    """The guesses before the first wrong one, and the large model's own token."""
    return sum(acceptance**kept for kept in range(drafted + 1))


def round_speedup(acceptance: float, drafted: int, draft_cost: float) -> float:
    """A round's tokens, over its time in steps of the large model."""
    return tokens_a_round(acceptance, drafted) / (1 + drafted * draft_cost)
