"""What the symbols of the chapter on GPU kernels stand for."""

from bookkit.book.formulas import Values, at_least, formula
from bookkit.textbook.gpu_kernels import sm
from bookkit.textbook.shared import waves


@formula(r=(1, 16), c=(1, 16))
def operands(r: float, c: float) -> Values:
    return {"s": sm.operand_share(r, c)}


@formula(m=(50, 400), n=(50, 400))
def in_waves(m: int, n: int, k: int, t_m: int, t_n: int, p: int, P: float) -> Values:
    tile = t_m, t_n
    return {
        "J": waves.tile_count(m, n, tile),
        "T": at_least(waves.seconds(m, n, k, tile, p, P)),
    }
