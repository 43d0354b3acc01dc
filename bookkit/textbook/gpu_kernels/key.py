"""The answer key of chapter 13."""

from collections import Counter

from bookkit.book.exercises import Audit, Choice, Code, Key, Pencil, Written
from bookkit.textbook.gpu_kernels import sm
from bookkit.textbook.shared import waves

FIT = "c13-exercise-occupancy-001#"
LOADS = "c13-exercise-particles-001#"
WAVES = "c13-exercise-waves-001#"
COMPILED = "c13-registers-001#"
ROUND_UP = "A warp's registers are rounded up, and come from one partition."

KEY: Key = {
    "resident_blocks": Pencil(FIT + "own.block_count", {FIT + "own.unrounded_count": ROUND_UP}),
    "occupancy": Pencil(FIT + "own.occupancy_fraction", {FIT + "own.unrounded_fraction": ROUND_UP}),
    "record_sectors": Pencil(
        LOADS + "by_stride.6.sector_count",
        {LOADS + "by_stride.1.sector_count": "The words that the warp wants are not neighbours."},
    ),
    "used_share": Pencil(LOADS + "by_stride.6.used_fraction"),
    "wave_count": Pencil(
        WAVES + "after.wave_count",
        {WAVES + "before.wave_count": "The tiles that are left over need a wave too."},
    ),
    "allowed_share": Pencil(WAVES + "after.useful_fraction"),
    "bank_passes": Code(
        sm.bank_passes,
        cases=[(sm.strided(stride),) for stride in (1, 2, 0, 32, 33, 12)],
        slips={
            (lambda words: max(Counter(word % sm.BANKS for word in words).values())): (
                "Threads that read one word share a pass."
            )
        },
    ),
    "useful_share": Code(
        waves.useful_share,
        cases=[
            (2304, 1536, (256, 128), 108),
            (2304, 1544, (256, 128), 108),
            (100, 700, (64, 32), 20),
        ],
        slips={
            (
                lambda m, n, tile, sms: (
                    waves.tile_count(m, n, tile) / (sms * waves.wave_count(m, n, tile, sms))
                )
            ): "That counts idle SMs, but not the empty parts of the tiles at the edges."
        },
    ),
    "occupancy_audit": Audit(
        {
            "before": Pencil(COMPILED + "patch_8.occupancy_fraction"),
            "after": Pencil(COMPILED + "forced_8.occupancy_fraction"),
            "sums_live_in": Choice(
                "local memory",
                {
                    "registers": "Count a thread's sums, and then its registers.",
                    "shared memory": "Did the kernel's shared memory change?",
                    "local memory": "",
                },
            ),
            "reply": Written(),
        }
    ),
}
