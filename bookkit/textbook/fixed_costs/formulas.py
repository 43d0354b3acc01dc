"""What the symbols of the chapter on fixed costs stand for."""

from bookkit.book.formulas import Values, above, at_least, formula
from bookkit.models import overhead, roofline
from bookkit.textbook.shared import amortising
from bookkit.textbook.shared.products import square_flop


@formula()
def fixed(T_0: float, W: float, Q: float, P: float, B: float) -> Values:
    seconds = overhead.total_time(T_0, W, Q, P, B)
    return {"T": seconds, "residual": overhead.residual(seconds, W, Q, P, B)}


@formula()
def plateau(T_0: float, W: float, Q: float, R: float, B: float) -> Values:
    return {"T": overhead.total_time(T_0, W, Q, R, B)}


@formula(s=(0, 1))
def share(T_0: float, R: float, s: float) -> Values:
    work = overhead.work_for_share(T_0, R, s)
    return {
        "W": work,
        "T": overhead.total_time(T_0, work, 0, R, 1),
        "half_work": overhead.work_for_share(T_0, R, 1 / 2),
    }


@formula(R=(0.1, 1), P=(1, 10))
def residual(T_0: float, W: float, R: float, P: float) -> Values:
    """A compute-bound call, whose plateau is below the peak."""
    seconds = overhead.total_time(T_0, W, 0, R, 1)
    return {
        "residual": overhead.residual(seconds, W, 0, P, 1),
        "at_plateau": roofline.compute_time(W, R),
        "at_peak": roofline.compute_time(W, P),
    }


@formula()
def compute_bound(Q: float, P: float, B: float) -> Values:
    return {"W": at_least(Q * roofline.ridge(P, B))}


@formula()
def four_fifths(T_0: float, R: float) -> Values:
    return {"W": overhead.work_for_share(T_0, R), "N": overhead.order_for_share(T_0, R)}


@formula()
def product(T_0: float, N: int, R: float) -> Values:
    work = square_flop(N)
    return {"W": work, "T": overhead.total_time(T_0, work, 0, R, 1)}


@formula()
def transfer(T_0: float, B: float) -> Values:
    """The copy that reaches four fifths of a link's bandwidth."""
    traffic = overhead.work_for_share(T_0, B)
    return {
        "Q": traffic,
        "T": overhead.total_time(T_0, 0, traffic, 1, B),
        "half_traffic": overhead.work_for_share(T_0, B, 1 / 2),
    }


@formula()
def team(T_0: float, T_1: float, p: int, c: float) -> Values:
    return {
        "time": amortising.team_time(T_1, T_0, p),
        "woken_in_turn": amortising.team_time(T_1, (p - 1) * c, p),
    }


@formula()
def team_pays(T_0: float, p: int) -> Values:
    return {
        "T_1": above(amortising.break_even_time(T_0, p)),
        "with_two": amortising.break_even_time(T_0, 2),
    }


@formula()
def queue(T_host: float, T_device: float) -> Values:
    one, two = (amortising.queued_time(count, T_host, T_device) for count in (1, 2))
    return {"each_further_call": two - one}


@formula()
def batch(T_0: float, b: int, t: float) -> Values:
    """Work is counted in problems, so the plateau is one in every `t`."""
    return {
        "each": 1 / amortising.achieved_rate(b, T_0, 1 / t),
        "half_batch": overhead.work_for_share(T_0, 1 / t, 1 / 2),
    }
