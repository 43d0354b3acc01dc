"""Give each student a mark for each exercise, from the instructor's key."""

from collections.abc import Generator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from threading import Event

from bookkit import book_code
from bookkit.book.exercises.versions import Questions, load_questions
from bookkit.book.grading.marks import count_parts, count_right, is_data
from bookkit.book.grading.running import Limits, Run, run_notebook
from bookkit.book.grading.submissions import Notebook, Submission
from bookkit.errors import InputError
from bookkit.home import find_book

#: From 0 to 1 for each exercise, by its number.
Marks = dict[str, float]


@dataclass(frozen=True)
class Grade:
    student: str
    chapters: Mapping[str, Marks]
    notes: Sequence[str]

    @property
    def score(self) -> float:
        return sum(sum(marks.values()) for marks in self.chapters.values())

    @property
    def total(self) -> int:
        return sum(map(len, self.chapters.values()))


def chapters_to_grade(submissions: Sequence[Submission], named: Sequence[str]) -> list[str]:
    """Return the named chapters as two digits, or else all that anyone handed in."""
    known = book_code.chapter_modules("key", find_book())
    wanted = {name.strip().zfill(2) for names in named for name in names.split(",")}
    if unknown := sorted(wanted - set(known)):
        raise InputError(f"Chapter {unknown[0]} has no exercises. Choose from: {', '.join(known)}.")
    handed_in = {notebook.chapter for each in submissions for notebook in each.notebooks}
    return sorted(wanted or handed_in & set(known) or known)


def grade(
    submissions: Sequence[Submission], chapters: Sequence[str], limits: Limits, jobs: int
) -> Generator[Grade, None, None]:
    """Yield each student's grade, in order, running `jobs` notebooks at a time."""
    questions, cancelled = cache(load_questions), Event()
    pool = ThreadPoolExecutor(jobs)
    try:
        runs, refused = {}, {}
        for notebook in (n for each in submissions for n in each.notebooks):
            try:
                questions(notebook.chapter, notebook.version)
            except InputError as error:
                refused[notebook.path] = f"{notebook.path.name} was not graded: {error}"
                continue
            if notebook.chapter in chapters:
                runs[notebook.path] = pool.submit(run_notebook, notebook, limits, cancelled)
        for submission in submissions:
            notes = [*submission.notes]
            notes += [refused[n.path] for n in submission.notebooks if n.path in refused]
            best, missing = {}, []
            for chapter in chapters:
                tried = [
                    _marked(n, questions(chapter, n.version), runs[n.path].result())
                    for n in submission.notebooks
                    if n.chapter == chapter and n.path in runs
                ]
                if tried:
                    best[chapter], said = max(tried, key=_share)
                    notes += said
                else:
                    best[chapter] = _marks(questions(chapter), Run())
                    missing.append(str(int(chapter)))
            if missing:
                several = f"chapters {', '.join(missing)} are missing"
                notes.append(several if missing[1:] else f"chapter {missing[0]} is missing")
            yield Grade(submission.student, best, notes)
    finally:
        cancelled.set()
        pool.shutdown(cancel_futures=True)


def _share(attempt: tuple[Marks, list[str]]) -> float:
    return sum(attempt[0].values()) / max(len(attempt[0]), 1)


def _marked(notebook: Notebook, questions: Questions, run: Run) -> tuple[Marks, list[str]]:
    notes = [f"{notebook.path.name}: {', '.join(run.notes)}"] if run.notes else []
    return _marks(questions, run), notes


def _marks(questions: Questions, run: Run) -> Marks:
    """An exercise is worth one mark, which the things that it asks for share equally."""

    def right(name: str) -> int:
        if is_data(question := questions.key[name]):
            return count_right(question, run.answers[name]) if name in run.answers else 0
        return min(max(run.right.get(name, 0), 0), count_parts(question))

    return {
        number: sum(map(right, names)) / parts
        for number, names in questions.exercises.items()
        if (parts := sum(count_parts(questions.key[name]) for name in names))
    }
