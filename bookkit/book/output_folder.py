"""The folder that receives a site. Only files that an earlier build listed are ever replaced."""

import shutil
import tempfile
from pathlib import Path

from bookkit.errors import InputError
from bookkit.files import LEFT_BY_FILE_MANAGERS, read_text, write_text

MANIFEST = ".bookkit-site"


def _files(folder: Path) -> set[str]:
    paths = (path for path in folder.rglob("*") if path.is_symlink() or not path.is_dir())
    names = (p.relative_to(folder).as_posix() for p in paths if p.name not in LEFT_BY_FILE_MANAGERS)
    # The prefix also covers the scratch folder of a build that was killed while it published.
    return {name for name in names if not name.startswith(MANIFEST)}


def write_manifest(site: Path) -> None:
    """Record that every file now in `site` came from a build."""
    write_text(site / MANIFEST, "".join(f"{name}\n" for name in sorted(_files(site))))


def require_replaceable(output: Path) -> None:
    """Refuse a destination that holds anything but a site built here."""
    if not output.exists():
        return
    if not output.is_dir():
        raise InputError(f"{output} is a file. Give --output a new or empty folder.")
    if (output / MANIFEST).is_file():
        foreign = _files(output) - set(read_text(output / MANIFEST).splitlines())
    else:
        foreign = {p.name for p in output.iterdir() if not p.name.startswith(MANIFEST)}
        foreign -= LEFT_BY_FILE_MANAGERS
    if foreign:
        raise InputError(
            f"{output} holds {min(foreign)}, which no build wrote, and a build replaces the whole "
            "folder. Move it away, or give --output a new or empty folder."
        )


def publish(site: Path, output: Path) -> None:
    """Replace the contents of `output` with `site`.

    All that can fail for lack of space happens before the old site is touched. The folder itself
    stays, since it may be a mount point or somebody's working directory.
    """
    write_manifest(site)
    require_replaceable(output)
    try:
        output.mkdir(parents=True, exist_ok=True)
        old_entries = list(output.iterdir())
        with tempfile.TemporaryDirectory(prefix=f"{MANIFEST}-", dir=output) as scratch:
            incoming = Path(shutil.copytree(site, Path(scratch, "incoming")))
            for entry in old_entries:
                entry.rename(Path(scratch, f"old-{entry.name}"))
            for entry in list(incoming.iterdir()):
                entry.rename(output / entry.name)
    except OSError as error:
        raise InputError(f"Cannot write the site to {output}: {error.strerror or error}") from error
