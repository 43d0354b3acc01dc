"""Turn what a person typed, or passed from Python, into checked values."""

import re
from collections.abc import Callable, Iterable
from datetime import timedelta

from bookkit import units
from bookkit.errors import InputError
from bookkit.models.precision import precision_name
from bookkit.readers.record import OF_PEAK

_SEPARATOR = re.compile(r"\s*(?:[xX×,]|(?<!\*)\*(?!\*))\s*")
_PER_CALL = re.compile(r"(?:/| per )(?:tok(?:en)?|step|call|it(?:er)?)\s*$")
_PHASE_SPELLINGS = {"decoding": "decode", "training": "train", "tg": "decode", "pp": "prefill"}


def amount(value: object, option: str, unit: str, *, zero: bool = False) -> float:
    """Read a quantity into `unit`. Only counts of FLOP and bytes may be typed without a unit."""
    if isinstance(value, str):
        try:
            value = _PER_CALL.sub("", value) if unit == "s" else value
            value = units.parse(value, unit, unit if unit in ("B", "FLOP") else None).value
        except InputError as error:
            raise InputError(f"{option}: {error}") from None
    elif isinstance(value, timedelta) and unit == "s":
        value = value.total_seconds()
    try:
        number = float(value)  # type: ignore[arg-type]
    except (TypeError, OverflowError):
        kind = type(value).__name__
        raise InputError(
            f"{option} takes one number, or text with a unit, not this {kind}."
        ) from None
    return 0.0 if zero and number == 0 else units.positive(number, option)


def quantity(unit: str, *, zero: bool = False) -> Callable[[object, str], float]:
    return lambda value, option: amount(value, option, unit, zero=zero)


def rate(value: object, option: str) -> units.Quantity:
    """Read a rate of arithmetic, of traffic or of tokens. Its unit says which."""
    if str(value).strip().endswith("%"):
        raise InputError(f"{option} is in FLOP/s, B/s or tok/s. Give a share of the peak as --mfu.")
    try:
        found = units.parse_rate(str(value))
    except InputError as error:
        raise InputError(f"{option}: {error}") from None
    units.positive(found.value, option)
    return found


def mfu(value: object, option: str) -> units.Quantity:
    """A rate of arithmetic as a share of the peak. Only a percentage may pass the whole."""
    text = str(value).strip()
    number = amount(text, option, "fraction") if text.endswith("%") else share(text, option)
    return units.Quantity(units.positive(number, option), OF_PEAK)


def is_bare(value: object) -> bool:
    """Whether this is a number with no unit."""
    parts = units.split(str(value))
    return bool(parts and not parts[1])


def time_or_rate(value: object, option: str) -> units.Quantity:
    parts = units.split(value) if isinstance(value, str) else None
    if parts and parts[1] == "%":
        return mfu(value, option)
    if parts and not units.compatible(units.normalise(parts[1]), "s") and parts[1]:
        return rate(value, option)
    return units.Quantity(amount(value, option, "s"), "s")


def share(value: object, option: str) -> float:
    """Read a fraction, written as 0.6 or as 60%."""
    text = str(value).strip()
    try:
        number = units.parse_number(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except InputError as error:
        raise InputError(f"{option}: {error}") from None
    if not 0 <= number <= 1:
        raise InputError(f"{option} must lie between 0 and 1, such as 0.6 or 60%, not {text!r}.")
    return number


def count_or_share(value: object, option: str) -> float:
    """A whole number, or a share of less than one."""
    if not re.match(r"\s*0?[.,]|.*%|.*e-", str(value)):
        return units.parse_count(value, option)
    if (number := share(value, option)) in (0, 1):
        raise InputError(f"{option} must be a count, or a share above 0 and below 100%.")
    return number


def large_count(value: object, option: str) -> int:
    """A count that may be written as model cards do: 7B, 124M."""
    if match := re.fullmatch(r"(?i)\s*([\d.]+)\s*([kmbgt])\s*", str(value)):
        value = round(units.parse_number(match[1]) * units.COUNT_SUFFIXES[match[2].lower()])
    return units.parse_count(value, option)


def context(value: object, option: str) -> int:
    """A count of tokens, in which 4k is 4096."""
    if thousands := re.fullmatch(r"(\d{1,6})[kK]", str(value).strip()):
        value = int(thousands[1]) * 1024
    return units.parse_count(value, option)


def sizes(value: object, option: str, least: int = 1) -> tuple[int, ...]:
    """Read "512", "8192x64x64" or a sequence of sizes."""
    if isinstance(value, Iterable) and not isinstance(value, str):
        parts = list(value)
    else:
        parts = _SEPARATOR.split(str(value).strip().strip("()[]").rstrip(","))
    return tuple([units.parse_count(part, option, least) for part in parts])


def precision(value: object, option: str) -> str:
    # pytest-benchmark stores a NumPy type as "UNSERIALIZABLE[<class 'numpy.float32'>]".
    text = getattr(value, "__name__", str(value))
    return precision_name(text.split("'")[1] if text.count("'") == 2 else text)


def phase(value: object, option: str) -> str:
    word = _PHASE_SPELLINGS.get(str(value).strip().lower(), value)
    return choice("decode", "prefill", "train")(word, option)


def storage_format(value: object, option: str) -> str:
    # Imported here, so that a verdict on a kernel starts without the models.
    from bookkit.workloads.language_models.storage import storage

    return storage(str(value), option).name


def flag(value: object, option: str) -> bool:
    word = str(value).strip().lower()
    if word not in ("true", "yes", "1", "1.0", "false", "no", "0", "0.0"):
        raise InputError(f"{option} is true or false, not {word[:40]!r}.")
    return word[0] in "ty1"


def choice(*words: str) -> Callable[[object, str], str]:
    def read(value: object, option: str) -> str:
        if (word := str(value).strip().lower()) not in words:
            raise InputError(f"Unknown {option} {value!r}. Choose from {', '.join(words)}.")
        return word

    return read


def as_given(value: object, option: str) -> object:
    """For a value whose meaning depends on other options."""
    return value
