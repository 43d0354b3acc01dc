"""Read and check one device's YAML file, whether it is the catalogue's or a reader's own."""

import math
import re
from collections.abc import Collection
from dataclasses import replace
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from types import MappingProxyType
from typing import Any

import yaml

from bookkit import units
from bookkit.devices.device import PEAK_NAMES, Device, Fact
from bookkit.errors import InputError
from bookkit.files import read_text

FORMAT_VERSION = 1
SUFFIXES = (".yaml", ".yml")
SIZE_LIMIT = 2**20

_KINDS = ("gpu", "cpu", "tpu")
_FLAGS = ("has_sparsity", "switch_reduces", "unified_memory", "clock_is_reference")
_TEXTS = ("name", "vendor", "kind", "note", "link", "die")
_KEYS = ("format_version", *_TEXTS, *_FLAGS, "aliases", "default_peaks", "facts", "sources")
_FACT_KEYS = ("value", "unit", "source", "derived", "note", "conflicts")
_SOURCE_KEYS = ("title", "url", "from_vendor")
# The facts that a verdict rests on, each with a unit of its dimension.
_UNIT_LIKE = {
    **dict.fromkeys(PEAK_NAMES, "TFLOP/s"),
    **dict.fromkeys(("memory_bandwidth", "link_bandwidth", "host_link_bandwidth"), "GB/s"),
    **dict.fromkeys(("memory_capacity", "l2_cache", "l3_cache"), "MiB"),
    **dict.fromkeys(("clock_max", "clock_base", "clock_tensor"), "MHz"),
    **dict.fromkeys(("core_count", "sm_count", "cu_count", "die_count"), ""),
}
_NAME_LINES = re.compile(r"^(?:name|aliases):.*(?:\n[ -].*)*", re.MULTILINE)


class _Loader(getattr(yaml, "CSafeLoader", yaml.SafeLoader)):  # type: ignore[misc]
    """PyYAML's safe loader, except that a repeated key does not silently replace the first."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> Any:
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:
                raise ValueError(f"duplicate key {key.value!r} on line {key.start_mark.line + 1}")
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)


def is_device_file(name: str | Path) -> bool:
    """Say whether `name` is meant as the path of a device's file."""
    return str(name).lower().endswith(SUFFIXES)


def read_device(path: Path) -> Device:
    """Return the device that a file describes. Its ID is the file's name."""
    return _parse(path, read_text(path, SIZE_LIMIT))


def read_names(path: Path) -> list[str]:
    """Return a device's name and aliases, in a twentieth of the time that all of it takes."""
    try:
        entry = yaml.load("\n".join(_NAME_LINES.findall(read_text(path, SIZE_LIMIT))), _Loader)
        return [str(name) for name in (entry["name"], *entry.get("aliases", ()))]
    except (yaml.YAMLError, ValueError, TypeError, KeyError):
        device = read_device(path)
        return [device.name, *device.aliases]


@cache
def _parse(path: Path, text: str) -> Device:
    try:
        return _device(path, yaml.load(text, _Loader))
    except (yaml.YAMLError, ValueError) as error:
        cause = " ".join(str(error).replace('in "<unicode string>", ', "at ").split()).rstrip(".")
    raise InputError(f"{path}: not a valid device file ({cause}). See docs/devices.md.")


def _mapping(entry: Any, what: str, keys: Collection[str] | None = None) -> dict[str, Any]:
    if not isinstance(entry, dict):
        raise ValueError(f"{what} must be a mapping, with a `key: value` on each line")
    for key in entry:
        if not isinstance(key, str):
            raise ValueError(f"{what} has the key {key!r}, which is no name")
        if keys is not None and key not in keys:
            raise ValueError(f"{what} has the unknown key {key!r}; it takes {', '.join(keys)}")
    return entry


def _typed(entry: dict[str, Any], key: str, default: Any) -> Any:
    """Return an optional value, which must be of its default's type."""
    value = entry.get(key)
    if isinstance(default, str) and type(value) in (int, float):
        return str(value)
    if value is not None and not isinstance(value, type(default)):
        wanted = {str: "text", bool: "true or false", list: "a list"}[type(default)]
        raise ValueError(f"{key} must be {wanted}")
    return default if value is None else value


def _device(path: Path, loaded: Any) -> Device:
    if _mapping(loaded, "the file").get("format_version", FORMAT_VERSION) != FORMAT_VERSION:
        raise ValueError(f"this release reads format_version: {FORMAT_VERSION}")
    entry = _mapping(loaded, "the file", _KEYS)
    sources = {"": {"title": path.name}, **_mapping(entry.get("sources") or {}, "sources")}
    listed = _mapping(entry.get("facts") or {}, "facts")
    facts = {
        name: replace(_fact(name, item, sources), target=f"device:{path.stem}#{name}")
        for name, item in listed.items()
    }
    if "memory_bandwidth" not in facts:
        raise ValueError("'memory_bandwidth' is missing from facts")
    kind = _typed(entry, "kind", "gpu").lower()
    if kind not in _KINDS:
        raise ValueError(f"kind must be one of {', '.join(_KINDS)}")
    return Device(
        id=path.stem,
        name=_typed(entry, "name", path.stem),
        vendor=_typed(entry, "vendor", ""),
        kind=kind,
        aliases=tuple(str(a) for a in _typed(entry, "aliases", []) if isinstance(a, str | int)),
        note=_typed(entry, "note", ""),
        default_peaks=_default_peaks(_typed(entry, "default_peaks", []), facts),
        facts=MappingProxyType(facts),
        link_name=_typed(entry, "link", "") or None,
        die=_typed(entry, "die", "") or None,
        **{flag: _typed(entry, flag, False) for flag in _FLAGS},
    )


def _default_peaks(stated: list[Any], facts: dict[str, Fact]) -> tuple[str, ...]:
    """One peak for each precision: the one stated, or else the fastest."""
    peaks = [name for name in facts if name in PEAK_NAMES]
    if not all(name in peaks for name in stated):
        raise ValueError(f"default_peaks may name only this file's peaks: {', '.join(peaks)}")
    chosen = {PEAK_NAMES[name][0]: name for name in stated}
    if len(chosen) < len(stated):
        raise ValueError("default_peaks must name one peak for each precision")
    for name in sorted(peaks, key=lambda name: -facts[name].base):
        chosen.setdefault(PEAK_NAMES[name][0], name)
    return tuple(chosen.values())


def _fact(name: str, item: Any, sources: dict[str, Any], is_conflict: bool = False) -> Fact:
    keys = _FACT_KEYS[:-1] if is_conflict else _FACT_KEYS
    entry = _mapping(item if isinstance(item, dict) else {"value": item}, name, keys)
    key = _typed(entry, "source", "")
    if key not in sources:
        raise ValueError(f"the source of {name}, {key!r}, is missing from sources")
    source = _mapping(sources[key], f"the source {key}", _SOURCE_KEYS)
    value, unit = _quantity(name, entry.get("value"), _typed(entry, "unit", ""))
    return Fact(
        name=name,
        value=value,
        unit=unit,
        source=_typed(source, "title", key),
        url=_typed(source, "url", "") or None,
        from_vendor=_typed(source, "from_vendor", False),
        derived=_typed(entry, "derived", False),
        note=_typed(entry, "note", ""),
        conflicts=tuple(_fact(name, c, sources, True) for c in _typed(entry, "conflicts", [])),
    )


def _quantity(name: str, value: Any, unit: str) -> tuple[float, str]:
    # YAML takes "362 TFLOP/s" for text, and "1e3" too.
    if isinstance(value, str) and (parts := units.split(value)):
        if parts[1] and unit:
            raise ValueError(f"{name} has a unit in its value, and another in `unit`")
        value, unit = units.parse_number(parts[0]), parts[1] or unit
        value = int(value) if value.is_integer() else value
    if type(value) not in (int, float) or not 0 < value < math.inf:
        shown = f", not {value!r:.40}" if isinstance(value, str | int | float) else ""
        raise ValueError(f"{name} must be a positive number{shown}")
    like = _UNIT_LIKE.get(name)
    if like is None:
        _refuse_misspelling(name)
        return value, unit
    unit = units.normalise(unit)
    if not (
        units.compatible(unit, like) or (name in PEAK_NAMES and units.compatible(unit, "OP/s"))
    ):
        wanted = f"a unit such as {like}" if like else "no unit"
        raise ValueError(f"{name} takes {wanted}" + (f", not {unit!r}" if unit else ""))
    return value, unit


def _refuse_misspelling(name: str) -> None:
    """A file may hold any other fact, so a roof under a slightly wrong name would go unused."""
    plain = name.lower().replace("-", "_").removesuffix("_derived").removesuffix("_fp32_accumulate")
    alike = [known for known in _UNIT_LIKE if known[:4] == plain[:4]]
    for known in get_close_matches(plain, alike, n=1, cutoff=0.88):
        raise ValueError(f"{name} would not be used: write {known}")
