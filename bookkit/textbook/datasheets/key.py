"""The answer key of chapter 2."""

from bookkit.book.exercises import Audit, Choice, Code, Key, Pencil, Written
from bookkit.book.exercises.feedback import MULTIPLY_ADD, OVERLAP
from bookkit.models import language_model
from bookkit.textbook.shared.products import square_bound

A100 = "c02-exercise-a100-peaks-001#"
CORES = "c02-exercise-cores-001#"
RIDGE = "c02-exercise-ridge-order-001#"
TOKENS = "c02-exercise-tokens-001#"
TOO_FAST = "c02-exercise-too-fast-001#"
UTILISATION = "c02-exercise-utilisation-001#"

SPARSE = "That uses the sparse peak. Were the matrices pruned?"
SPARSE_OR_WORD = "Is your peak the dense one, and is your word as wide as a BF16 number?"
WHOLE_SERVER = "That counts cores which the job was not given."
THREADS = "Did you count threads as cores, or FP32 lanes for FP64 numbers?"


def _share_of_bound(
    order: int, word_bytes: int, seconds: float, peak: float, bandwidth: float
) -> float:
    return square_bound(order, word_bytes, peak, bandwidth) / seconds


KEY: Key = {
    "fp32_peak": Pencil(
        A100 + "vector_flop_per_second", {A100 + "slips.vector_once_flop_per_second": MULTIPLY_ADD}
    ),
    "fp16_peak": Pencil(
        A100 + "tensor_flop_per_second",
        {
            A100 + "slips.tensor_once_flop_per_second": MULTIPLY_ADD,
            A100 + "slips.one_tensor_core_flop_per_second": "An SM has several tensor cores.",
            A100 + "sparse_flop_per_second": "That is the slide's figure. Do the parts give it?",
        },
    ),
    "slide": Choice("sparse", {"dense": "Compare it with the peak you derived.", "sparse": ""}),
    "job_peak": Pencil(
        CORES + "peak_flop_per_second",
        {
            CORES + "slips.server_flop_per_second": WHOLE_SERVER,
            CORES + "slips.threads_flop_per_second": THREADS,
            CORES + "slips.once_flop_per_second": "Count both pipes, and both operations.",
        },
    ),
    "job_share": Pencil(
        CORES + "fraction_of_peak",
        {
            CORES + "slips.server_fraction": WHOLE_SERVER,
            CORES + "slips.threads_fraction": f"{THREADS} Or a multiply-add as one operation?",
        },
    ),
    "ridge": Pencil(RIDGE + "ridge", {RIDGE + "slips.sparse_ridge": SPARSE}),
    "ridge_order": Pencil(RIDGE + "ridge_order", {RIDGE + "slips.sparse_order": SPARSE_OR_WORD}),
    "small_share": Pencil(
        RIDGE + "fraction_of_peak", {RIDGE + "slips.sparse_fraction": SPARSE_OR_WORD}
    ),
    "single_rate": Pencil(
        TOKENS + "tokens_per_second",
        {
            TOKENS + "slips.arithmetic_tokens_per_second": (
                "That is what the arithmetic allows. The weights must also be read."
            ),
            TOKENS + "slips.wider_word_tokens_per_second": "How wide is an FP8 weight?",
        },
    ),
    "least_batch": Pencil(TOKENS + "least_batch"),
    "share_of_bound": Code(
        _share_of_bound,
        cases=[
            (512, 4, 13.04e-6, 494e12, 4e12),
            (512, 4, 17.23e-6, 67e12, 4e12),
            (256, 2, 5e-6, 989e12, 3.35e12),
            (2000, 8, 0.2, 1e11, 3e10),
        ],
        slips={
            (lambda n, w, t, p, b: 2 * n**3 / p / t): (
                "That is the share of the peak. What if the traffic takes longer?"
            ),
            (lambda n, w, t, p, b: (2 * n**3 / p + 3 * w * n**2 / b) / t): OVERLAP,
            (lambda n, w, t, p, b: _share_of_bound(n, 4, t, p, b)): "Not every word is FP32.",
            (lambda n, w, t, p, b: 1 / _share_of_bound(n, w, t, p, b)): "That is upside down.",
        },
    ),
    "tokens_per_second": Code(
        language_model.decoding_rate,
        cases=[
            (7e9, 2, 1, 989e12, 3.35e12),
            (7e9, 2, 32, 989e12, 3.35e12),
            (7e9, 2, 1024, 989e12, 3.35e12),
            (13e9, 1, 8, 242e12, 3e11),
        ],
        slips={
            (lambda n, w, batch, p, b: batch * b / (w * n)): (
                "A large batch runs out of something else. Bound the arithmetic too."
            ),
            (lambda n, w, batch, p, b: 1 / max(2 * n * batch / p, w * n / b)): (
                "That counts steps. How many tokens does a step yield?"
            ),
            (lambda n, w, batch, p, b: 1 / max(2 * n / p, w * n / b)): (
                "The conversations of a batch share one read of the weights."
            ),
            (lambda n, w, batch, p, b: batch / max(n * batch / p, w * n / b)): MULTIPLY_ADD,
        },
    ),
    "fast_audit": Audit(
        {
            "rate": Pencil(
                TOO_FAST + "achieved_flop_per_second",
                {TOO_FAST + "slips.once_flop_per_second": MULTIPLY_ADD},
            ),
            "cause": Choice(
                "TF32",
                {
                    "boost clock": "A clock moves a peak by per cent, not by a multiple.",
                    "warm cache": "A cache saves traffic. Can it lift a rate above the peak?",
                    "sparsity": "Nobody pruned these matrices.",
                    "TF32": "",
                },
            ),
            "share": Pencil(
                TOO_FAST + "fraction_of_tf32", {TOO_FAST + "slips.once_fraction": MULTIPLY_ADD}
            ),
            "experiment": Written(),
        }
    ),
    "utilisation_audit": Audit(
        {
            "rate": Pencil(
                UTILISATION + "achieved_flop_per_second",
                {UTILISATION + "slips.dense_flop_per_second": "Which peak did the script use?"},
            ),
            "utilisation": Pencil(
                UTILISATION + "fraction_of_dense", {UTILISATION + "slips.sparse_fraction": SPARSE}
            ),
            "safeguard": Written(),
        }
    ),
}
