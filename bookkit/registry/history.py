"""What git remembers of a book's files."""

import subprocess
from collections.abc import Iterator
from pathlib import Path

_VERSIONS_SEARCHED = 50


def git(root: Path, *words: str) -> bytes:
    """Return what a git command prints: nothing, where there is no git or no repository."""
    try:
        return subprocess.run(["git", *words], cwd=root, capture_output=True, check=False).stdout
    except OSError:
        return b""


def version_at(root: Path, commit: str, name: str) -> bytes:
    """Return a file as a commit has it, or with no commit as the index does."""
    return git(root, "cat-file", "blob", f"{commit}:./{name}")


def recent_versions(root: Path, name: str) -> Iterator[bytes]:
    """Yield a file as the index has it, and then as its latest commits do."""
    commits = git(root, "log", f"-{_VERSIONS_SEARCHED}", "--format=%H", "--", name).decode().split()
    return (version_at(root, commit, name) for commit in ("", *commits))
