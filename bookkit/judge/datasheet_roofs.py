"""One device's roofs, from its datasheet."""

from bookkit.devices import Device
from bookkit.judge.roofs import Need, Roof, Roofs
from bookkit.models.precision import STORAGE_BYTES


def from_datasheet(device: Device, need: Need, unit: str | None, required: bool) -> Roofs:
    """`required` says that there is no bound without a peak."""
    processors = int(device.cores.base) if device.cores else None
    cores = processors if device.kind == "cpu" else None
    used = min(need.threads, cores) if need.threads and cores else None
    scale = used / cores if used and cores else 1.0
    whole, notes = _peak(device, need, unit, required)
    peak = whole
    if whole and used:
        peak = Roof(whole.value * scale, f"{whole.source} × {used}/{cores} cores")
    others = [peak.fact for peak in device.peaks if may_replace(peak.precision, need.dtype)]
    if need.dtype and (faster := device.fp16_accumulate_peak(need.dtype)):
        others.append(faster)
    return Roofs(
        device=device.name,
        kind=device.kind,
        peak=peak,
        bandwidth=Roof(device.bandwidth.base, "datasheet"),
        link=Roof(device.link.base, f"datasheet, {device.link_name or 'link'}")
        if device.link
        else None,
        switch_reduces=device.switch_reduces,
        cache=device.cache.base if device.cache else None,
        capacity=device.capacity.base if device.capacity else None,
        notes=notes,
        datasheet=device,
        cores=cores,
        processors=processors,
        one_thread_peak=whole.value / cores if whole and cores else None,
        other_peaks=tuple(Roof(fact.base * scale, fact.name) for fact in others),
        dense_peak=whole.value if whole else None,
        has_sparsity=bool(device.has_sparsity and whole and "vector" not in whole.source),
    )


def may_replace(other: str, dtype: str | None) -> bool:
    """A library may widen to FP32, or narrow a float to a float, without a word."""
    if dtype is None or (other.startswith("int") and other != dtype):
        return False
    return other == "fp32" or STORAGE_BYTES.get(other, 0) <= STORAGE_BYTES[dtype]


def _peak(
    device: Device, need: Need, unit: str | None, required: bool
) -> tuple[Roof | None, tuple[str, ...]]:
    dtype = need.dtype
    if dtype is None:
        return None, ()
    if unit is not None or need.is_product:
        if not required and dtype not in device.precisions:
            return None, ()
        fact = device.peak(dtype, unit)
        return Roof(fact.base, f"datasheet, {fact.name}"), ()
    vector = {peak.precision: peak.fact for peak in device.peaks if peak.unit == "vector"}
    if dtype in vector:
        return Roof(vector[dtype].base, f"datasheet, {vector[dtype].name}"), ()
    if "fp32" not in vector or dtype == "fp64":
        return None, ()
    note = f"The catalogue has no {dtype} vector peak for this device; the fp32 one stands in."
    return Roof(vector["fp32"].base, f"datasheet, {vector['fp32'].name}"), (note,) * required
