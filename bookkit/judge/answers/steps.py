"""The words and steps that the answers of all families share."""

from collections.abc import Sequence

from bookkit.judge.roofs import Roof
from bookkit.judge.verdict import Assessment
from bookkit.judge.wording import Step, roof_text, seconds_text, share_text, shortened, trimmed
from bookkit.workloads.work import OWN

_ROOFS_SHOWN = 8


def verdict_sentence(result: Assessment, seen: str, roof: str, close: str | None = None) -> str:
    """`close` replaces what is said of a result above its bound."""
    assert result.verdict is not None
    if close is None:
        is_above = result.verdict == "above-bound"
        close = ", so the measurement or an assumption of the bound is wrong" * is_above
    opening = result.verdict.removesuffix("-bound").capitalize()
    share = f"{share_text(result.fraction)}{'' if result.fraction >= 2 else ' of'}"
    seen = seen if result.name == OWN.name else f"{shortened(result.name, 60)} at {seen}"
    return f"{opening} the bound: {seen} reaches {share} what the {roof} roof allows{close}."


def roof_steps(results: Sequence[Assessment]) -> list[Step]:
    """The device, and each roof that one of these results is held to."""
    roofs: dict[tuple[str, Roof, str, str], None] = {}
    for r in results:
        if r.roofs.peak and (r.compute_share or r.bound.compute_seconds):
            roofs["P", r.roofs.peak, "FLOP/s", ""] = None
        if r.bandwidth and (r.memory_share or r.bound.memory_seconds):
            roofs["B", r.bandwidth, "B/s", f"{r.level.name}, " if r.level else ""] = None
        if r.roofs.link and (r.link_share or r.bound.link_seconds):
            roofs["link", r.roofs.link, "B/s", "each way, "] = None
    alike: dict[tuple[str, str, str], list[tuple[Roof, str]]] = {}
    for symbol, roof, unit, of in sorted(roofs, key=lambda roof: roof[0] != "P"):
        alike.setdefault((symbol, unit, roof.source), []).append((roof, of))
    shown = [
        text for (symbol, unit, _), each in alike.items() for text in _texts(symbol, unit, each)
    ]
    devices = {(r.count, r.roofs.device): None for r in results if r.roofs.device}
    named = "; ".join(f"{count} × {name}" if count > 1 else name for count, name in devices)
    listed = "; ".join(shown[:_ROOFS_SHOWN]) + "; …" * (len(shown) > _ROOFS_SHOWN)
    return [(label, text) for label, text in (("Device", named), ("Roofs", listed)) if text]


def _texts(symbol: str, unit: str, roofs: list[tuple[Roof, str]]) -> list[str]:
    """Roofs from one source. The levels of one machine name it once."""
    places = [of.removesuffix(", ") or "memory" for _, of in roofs]
    if len(roofs) == 1 or len(set(places)) < len(places):
        return [roof_text(symbol, roof, unit, of) for roof, of in roofs]
    values = (
        f"{trimmed(r.value, unit)} from {at}" for (r, _), at in zip(roofs, places, strict=True)
    )
    return [f"{symbol} = {', '.join(values)} ({roofs[0][0].source})"]


def fraction_step(result: Assessment, of_rate: str) -> list[Step]:
    """`of_rate` is how the fraction is found where there is a rate and no time."""
    if not result.fraction:
        return []
    how, measurement = of_rate, result.measurement
    if result.seconds is not None:
        how = f"{seconds_text(result.bound_seconds)} / {seconds_text(result.seconds)}"
        if measurement.repeats > 1:
            how += f" ({measurement.statistic} of {measurement.repeats:,})"
    return [("Fraction", f"{how} = {share_text(result.fraction)}; {thresholds([result])}")]


def thresholds(results: Sequence[Assessment]) -> str:
    kinds = {(r.near, r.above, r.roof.origin) for r in results}
    bands = (
        f"{share_text(near)} to {above:.0%} of a {kind} roof" for near, above, kind in sorted(kinds)
    )
    return f"near is {' or '.join(bands)}"


def good_range(result: Assessment) -> list[Step]:
    if (good := result.work.kind.good) is None:
        return []
    return [("Good runs", f"reach {good[0]:.0%} to {good[1]:.0%} of a datasheet's bound")]
