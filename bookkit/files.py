"""Bounded reading, strict JSON, guarded and atomic writing, and content digests."""

import hashlib
import json
import math
import os
import shutil
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from bookkit.errors import InputError

SIZE_LIMIT = 64 * 2**20
#: A folder that holds nothing else is as good as empty.
LEFT_BY_FILE_MANAGERS = frozenset({".DS_Store", "Thumbs.db"})


class FileKind(NamedTuple):
    """What a command writes: its name in a message, and a test of a file's contents."""

    name: str
    matches: Callable[[bytes], bool]


def read_bytes(path: Path, limit: int = SIZE_LIMIT) -> bytes:
    """Return a file's contents, refusing one of more than `limit` bytes."""
    try:
        with path.open("rb") as file:
            # A pipe reports no size, so the read is bounded as well.
            too_large = os.fstat(file.fileno()).st_size > limit
            data = b"" if too_large else file.read(limit + 1)
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror}). Check the path.") from None
    if too_large or len(data) > limit:
        raise InputError(f"{path}: larger than the limit of {limit / 2**20:g} MiB. Split it.")
    return data


def read_text(path: Path, limit: int = SIZE_LIMIT) -> str:
    """Return a file's text, as `decode` reads it."""
    data = read_bytes(path, limit)
    try:
        return decode(data)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def decode(data: bytes, errors: str = "strict") -> str:
    """Unicode text in UTF-8, UTF-16 or UTF-32, with Unix line ends and no byte-order mark."""
    try:
        text = data.decode(json.detect_encoding(data), errors)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(
            f"line {line} is not valid {error.encoding.upper()}: the file has another encoding, "
            "such as Windows-1252 or GBK. Save the file as UTF-8."
        ) from None
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_json(path: Path, limit: int = SIZE_LIMIT) -> Any:
    """Parse a JSON file, refusing duplicate keys and numbers that are not finite."""
    return parse_json(read_text(path, limit), str(path))


def parse_json(text: str, name: str) -> Any:
    """Parse JSON as `read_json` does; `name` says in errors where it came from."""
    try:
        return json.loads(
            text, object_pairs_hook=_unique_keys, parse_float=_finite, parse_constant=_finite
        )
    except json.JSONDecodeError as error:
        cut_short = error.pos >= len(text.rstrip()) or error.msg.startswith("Unterminated")
        cause = "it ends too early" if cut_short else error.msg
        raise InputError(
            f"{name}: not valid JSON at line {error.lineno}, column {error.colno} ({cause}). "
            "Mend it there, or restore the file."
        ) from None
    except RecursionError:
        raise InputError(f"{name}: its JSON is nested too deeply. Restore the file.") from None
    except ValueError as error:
        raise InputError(f"{name}: {error}") from None


def _unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    result: dict[str, Any] = {}
    for key, value in pairs:
        if key in result:
            raise ValueError(f"duplicate key {key!r}. Keep one of the two.")
        result[key] = value
    return result


def _finite(text: str) -> float:
    value = float(text)
    if not math.isfinite(value):
        raise ValueError(f"{text} is not a finite number. Replace it, or restore the file.")
    return value


def require_replaceable(path: Path, kind: FileKind, inputs: Iterable[Path | None] = ()) -> None:
    """Refuse an output that cannot be written, is an input, or holds a file of another kind.

    Call it before the work, so that a refusal loses none.
    """
    require_writable(path)
    if any(source is not None and same_file(path, source) for source in inputs):
        raise InputError(f"{path} is an input, and would be overwritten. Choose another name.")
    # A device, a pipe or an empty file holds nothing to lose.
    if not path.is_file() or path.stat().st_size == 0:
        return
    try:
        matches = kind.matches(read_bytes(path))
    except InputError:
        matches = False
    if not matches:
        raise InputError(
            f"{path} exists and is not {kind.name}, so it was left as it is. "
            "Choose another name, or move the file away."
        )


def require_writable(path: Path) -> None:
    """Refuse a destination that is a folder, or that may not be written."""
    try:
        target = path if path.exists() else path.resolve()
        nearest = next(place for place in (target, *target.parents) if place.exists())
    except (OSError, RuntimeError) as error:
        raise InputError(f"{path}: cannot be written ({error}). Choose another place.") from None
    if target.is_dir():
        raise InputError(f"{path} is a folder. Give the name of a file.")
    if not os.access(nearest, os.W_OK) or not (nearest == target or nearest.is_dir()):
        raise InputError(f"{path}: cannot be written. Choose another place.")


def same_file(first: Path, second: Path) -> bool:
    """Whether two paths lead to one file, by any link. Neither need exist yet."""
    try:
        return first.samefile(second)
    except OSError:
        return os.path.realpath(first) == os.path.realpath(second)


def write_bytes(path: Path, data: bytes) -> None:
    """Replace `path` in one step, so that an interruption leaves the old contents whole."""
    try:
        if path.exists() and not path.is_file():
            # Renaming over a device or a pipe would destroy it.
            path.write_bytes(data)
            return
        target = path.resolve()
        temporary = target.with_name(f".{target.name[:50]}.{os.urandom(4).hex()}.tmp")
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            with temporary.open("wb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, temporary)
            temporary.replace(target)
        finally:
            temporary.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(
            f"{path}: cannot be written ({error.strerror}). Choose another place."
        ) from None


def write_text(path: Path, text: str) -> None:
    """Write UTF-8 text atomically."""
    write_bytes(path, text.encode())


def write_json(path: Path, value: Any) -> None:
    """Write JSON atomically, indented, with each list of numbers on one line."""
    write_text(path, _layout(value, "") + "\n")


def _layout(value: Any, indent: str) -> str:
    inner = indent + "  "
    if isinstance(value, Mapping) and value:
        rows = [f"{_layout(str(key), '')}: {_layout(item, inner)}" for key, item in value.items()]
        return "{\n" + ",\n".join(inner + row for row in rows) + f"\n{indent}}}"
    if isinstance(value, list | tuple) and not all(isinstance(v, int | float) for v in value):
        return "[\n" + ",\n".join(inner + _layout(item, inner) for item in value) + f"\n{indent}]"
    return json.dumps(value, ensure_ascii=False, allow_nan=False, default=dict)


def digest(value: Any) -> str:
    """Return the SHA-256 of parsed JSON in canonical form: sorted keys, no spaces, 1.0 as 1."""
    text = json.dumps(_canonical(value), sort_keys=True, separators=(",", ":"))
    return hashlib.sha256(text.encode()).hexdigest()


def _canonical(value: Any) -> Any:
    if isinstance(value, float):
        return int(value) if value.is_integer() else value
    if isinstance(value, Mapping):
        return {key: _canonical(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_canonical(item) for item in value]
    return value
