"""The folder that receives a reproduction. Only what an earlier one wrote is ever replaced."""

import os
from pathlib import Path

from bookkit import files
from bookkit.book.reproduce.plan import Job, Plan
from bookkit.book_code import packages
from bookkit.errors import InputError
from bookkit.measure.saving import require_run_path

MARK = ".bookkit-reproduction"
_PAGE = files.FileKind("a reproduction's page", lambda data: b'"bookkit reproduce"' in data[:500])


class Folder:
    """Making one refuses an unfit place, before any work is done."""

    def __init__(self, path: Path, plan: Plan) -> None:
        self.path, self.page = path, path / "index.html"
        root = plan.book.root
        sources = [root / name for name in ("chapters", "claims", "measurements")]
        sources += [package.folder for package in packages(plan.book)]
        for target in (self.page, *map(self.run_path, plan.jobs)):
            real = Path(os.path.realpath(target))
            if held := [folder for folder in sources if real.is_relative_to(folder.resolve())]:
                raise InputError(
                    f"{target} would be among the book's own files, in {held[0]}. "
                    "Give --output a new or empty folder elsewhere."
                )
        if os.path.lexists(path) and not path.is_dir():
            raise InputError(f"{path} is not a folder. Give --output a new or empty one.")
        names = {entry.name for entry in path.iterdir()} if path.is_dir() else set()
        if MARK not in names and (foreign := names - files.LEFT_BY_FILE_MANAGERS):
            raise InputError(
                f"{path} holds {min(foreign)}, which no reproduction wrote, so it was left as it "
                "is. Give --output a new or empty folder."
            )
        files.require_replaceable(self.page, _PAGE)
        for job in plan.jobs:
            require_run_path(self.run_path(job), job.pinned["protocol"])

    def claim(self) -> None:
        """Mark the folder as a reproduction's, so that a later one may resume in it."""
        if not os.path.lexists(self.path / MARK):
            files.write_text(self.path / MARK, "Written by `bookkit reproduce`.\n")

    def run_path(self, job: Job) -> Path:
        return self.path / "runs" / f"{'-'.join(Path(job.name).parts)}.json"
