"""Find a device by its ID, by a name as people and tools write it, or by its file.

`own` is the folders of a book's own devices. An ID there hides the catalogue's, so that a release
which adds the same device changes nothing in that book.
"""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from bookkit.devices.device import Device
from bookkit.devices.device_file import SUFFIXES, is_device_file, read_device, read_names
from bookkit.errors import InputError

CATALOGUE = Path(__file__).parent / "catalogue"

# Words that drivers and people add, and that never tell two chips apart.
_IDLE_WORDS = re.compile(
    r"\b(nvidia|geforce|tesla|amd|instinct|radeon|google|cloud|apple"
    r"|tensor core|graphics|generation|oam|vf|tm|r)\b"
)


def device_ids(own: Sequence[Path] = ()) -> list[str]:
    """Return every ID, sorted."""
    return sorted(_files(own))


def load_device(device_id: str, own: Sequence[Path] = ()) -> Device:
    """Return the device that has exactly this ID."""
    files = _files(own)
    if device_id not in files:
        raise _not_found(device_id, files)
    return read_device(files[device_id])


def find_device(name: str | Path, own: Sequence[Path] = ()) -> Device:
    """Return the device that a person means by `name`, such as "H100 SXM". Never guess."""
    if is_device_file(name):
        return read_device(Path(name).expanduser())
    files = _files(own)
    path = _named(str(name), files)
    if path is None:
        raise _not_found(str(name), files)
    return read_device(path)


def reported_device(name: str) -> Device | None:
    """Return the device that a driver calls `name`, if it is in the catalogue.

    A driver sees each die of a card as a device, under the card's name.
    """
    # Vulkan adds its driver's name. ROCm writes "MI250X/MI250" for both: the faster gives a bound.
    path = _named(re.sub(r"\(RADV [^)]*\)|/ ?MI250$", "", name), _files(()))
    if path is None:
        return None
    device = read_device(path)
    return load_device(device.die) if device.die else device


def _files(own: Sequence[Path]) -> dict[str, Path]:
    return {
        path.stem: path
        for folder in (CATALOGUE, *own)
        for suffix in SUFFIXES
        for path in sorted(folder.glob(f"*{suffix}"))
    }


def _words(name: str) -> list[str]:
    text = re.sub(r"[\W_]+", " ", name[:200].casefold())
    return re.sub(r"(?<=\d) ?gi?b?\b", "gb", _IDLE_WORDS.sub("", text)).split()


def _is_among(words: list[str], names: Iterable[str]) -> bool:
    """Neither the spaces in a name matter, nor the order of its words."""
    return any(
        "".join(words) == "".join(known) or sorted(words) == sorted(known)
        for known in map(_words, names)
    )


def _named(name: str, files: dict[str, Path]) -> Path | None:
    words = _words(name)
    if not words:
        return None
    # IDs are tried first, because that opens no file.
    for device_id, path in files.items():
        if _is_among(words, [device_id]):
            return path
    return next((path for path in files.values() if _is_among(words, read_names(path))), None)


def _not_found(name: str, files: dict[str, Path]) -> InputError:
    """Offer only entries whose names hold every word typed: one letter can make another chip."""
    words = set(_words(name))
    fitting = [
        device_id
        for device_id, path in sorted(files.items())
        if words and any(words <= set(_words(known)) for known in (device_id, *read_names(path)))
    ]
    if len(fitting) > 1:
        return InputError(f"Device {name!r} is ambiguous. Choose from {', '.join(fitting)}.")
    hint = f" If you mean {fitting[0]}, write that." if fitting else ""
    return InputError(
        f"Unknown device {name!r}.{hint} `bookkit devices` lists the catalogue. For another "
        "device, state --peak and --bandwidth, or describe it in a file: --device mine.yaml."
    )
