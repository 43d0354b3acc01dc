"""The answer key of chapter 15."""

from bookkit.book.exercises import Audit, Choice, Code, Key, Pencil, Written
from bookkit.models.language_model import experts_touched
from bookkit.textbook.language_models.speculation import round_speedup, tokens_a_round

CACHE = "c15-exercise-cache-001"
LAPTOP = "c15-exercise-laptop-001"
SERVER = "c15-exercise-server-001"
TRAINING = "c15-exercise-training-001"
BROCHURE = "c15-exercise-brochure-001"

_ADVERTISED = f"{BROCHURE}#advertised_tokens_per_second"


def _best_draft(acceptance: float, cost: float) -> int:
    return max(range(17), key=lambda k: round_speedup(acceptance, k, cost))


def _without_own_token(acceptance: float, cost: float) -> int:
    return max(range(17), key=lambda k: (tokens_a_round(acceptance, k) - 1) / (1 + k * cost))


KEY: Key = {
    "cache_size": Pencil(
        f"{CACHE}#cache_bytes",
        slips={
            f"{CACHE}#slips.keys_only_bytes": "The cache holds a value as well as a key.",
            f"{CACHE}#slips.query_heads_bytes": "Only the KV heads are cached.",
        },
    ),
    "sequences": Pencil(f"{CACHE}#room_batch"),
    "laptop_rate": Pencil(
        f"{LAPTOP}#tokens_per_second",
        slips={f"{LAPTOP}#slips.no_scales_tokens_per_second": "The scales are read too."},
    ),
    "total_rate": Pencil(
        f"{SERVER}#total_tokens_per_second",
        slips={
            f"{SERVER}#slips.each_tokens_per_second": "That is one sequence's rate.",
            f"{SERVER}#slips.no_cache_tokens_per_second": "A step reads the caches too.",
            f"{SERVER}#slips.one_cache_tokens_per_second": "Each sequence has its own cache.",
        },
    ),
    "narrow_gain": Pencil(f"{SERVER}#narrow_cache_speedup"),
    "mfu": Pencil(
        f"{TRAINING}#unmasked_fraction",
        slips={
            f"{TRAINING}#weights_fraction": "That leaves out attention.",
            f"{TRAINING}#causal_fraction": "PaLM's convention ignores the mask.",
        },
    ),
    "causal_share": Pencil(
        f"{TRAINING}#causal_fraction",
        slips={f"{TRAINING}#unmasked_fraction": "The mask removes half of attention's work."},
    ),
    "experts_read": Code(
        lambda experts, chosen, batch: experts * experts_touched(chosen / experts, batch),
        cases=[(8, 2, 1), (8, 2, 4), (128, 8, 16), (256, 8, 64)],
        slips={
            (lambda experts, chosen, batch: min(experts, chosen * batch)): (
                "Two tokens may choose the same expert."
            )
        },
    ),
    "best_draft": Code(
        _best_draft,
        cases=[(0.8, 0.1), (0.6, 0.05), (0.9, 0.02), (0.3, 0.5)],
        slips={_without_own_token: "Every round also yields one token of the large model's own."},
    ),
    "audit": Audit(
        {
            "bound": Pencil(f"{BROCHURE}#bound_tokens_per_second"),
            "generated": Pencil(
                f"{BROCHURE}#generated_tokens_per_second",
                slips={_ADVERTISED: "The prompt's tokens were not generated."},
            ),
            "verdict": Choice(
                "miscounted",
                {
                    "miscounted": "",
                    "impossible": "Hold the answer's tokens alone against the bound.",
                    "as advertised": "Can one stream read the weights that often?",
                },
            ),
            "rewrite": Written(),
        }
    ),
}
