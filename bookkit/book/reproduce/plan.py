"""Which claims a reproduction covers, and which pinned runs they rest on."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from bookkit.book.prose.check import check_project, claims_of
from bookkit.book.prose.pages import chapter_numbers, page_paths
from bookkit.book.prose.run_code import timing_runs
from bookkit.errors import InputError
from bookkit.home import Book
from bookkit.measure.pinned import Notes, Origin, Origins, read_notes
from bookkit.registry import Registry, conditions
from bookkit.registry.recompute import parse_reference

# Warm-up and set-up take about as long again as the samples, and a process takes time to start.
_WALL_OVER_TIMED, _START_SECONDS, _QUICK_SHARE = 1.7, 2.0, 0.5


@dataclass(frozen=True)
class Job:
    """A pinned run, to be made again."""

    file: str
    pinned: Mapping[str, Any]
    origin: Origin | None
    notes: Notes

    @property
    def name(self) -> str:
        return self.file.removeprefix("measurements/").removesuffix(".json")

    def seconds(self, quick: bool) -> float:
        """A first guess, from how long the book's samples took."""
        series = self.pinned["series"].values()
        timed: float = sum(sum(each["samples"]) * each.get("inner_loops", 1) for each in series)
        return _START_SECONDS + _WALL_OVER_TIMED * timed * (_QUICK_SHARE if quick else 1)


class Plan:
    """The current claims of some chapters, with those whose findings their pages state."""

    def __init__(self, book: Book, chapters: Sequence[str] = ()) -> None:
        self.book, self.registry = book, Registry(book.root)
        self.chapters = chapter_numbers(book.root, chapters)
        # A project with no site has no chapter's page, so all its files are read for sentences.
        narrowed = self.chapters if page_paths(book.root, self.chapters) else ()
        self.report = check_project(book.root, narrowed, self.registry)
        self.runs_under = cache(self._runs_under)
        self._pinned: dict[str, Mapping[str, Any]] = {}
        own = claims_of(self.registry, self.chapters)
        stated = {said.link.target.id for said in self.report.statements if narrowed}
        chosen = sorted({*own, *stated.intersection(self.registry.ids())})
        current = [i for i in chosen if not self.registry.successor(i)]
        #: The names of the findings that rest on a timing, for each claim that is covered.
        self.findings: dict[str, list[str]] = {}
        #: How many other findings there are, which no machine can change.
        self.untimed = 0
        files: set[str] = set()
        for claim_id in current:
            names = [
                name
                for name in self.registry.verify(claim_id).findings
                if claim_id in own or self.sentences(claim_id, name)
            ]
            under = {name: self.runs_of_finding(claim_id, name) for name in names}
            timed = [name for name in names if under[name]]
            self.untimed += len(names) - len(timed)
            if timed or (claim_id in own and self.runs_under(claim_id)):
                self.findings[claim_id] = timed
                files = files.union(self.runs_under(claim_id), *under.values())
        notes, self.origins = read_notes(book.root), Origins(book)
        self.jobs = [
            Job(file, run, self.origins.find(run), notes.get(file, Notes()))
            for file, run in sorted(self._pinned.items())
            if file in files
        ]

    def sentences(self, claim_id: str, finding: str) -> list[tuple[str, str]]:
        """Return the place and the text of each sentence that states a finding."""
        stating = (
            (str(said.place), said.sentence)
            for said in self.report.statements
            if (said.link.target.id, said.link.target.finding) == (claim_id, finding)
        )
        return list(dict.fromkeys(stating))

    def quoted(self, claim_id: str) -> list[str]:
        """Return the fields of a claim that the pages quote, in the order in which they do."""
        targets = (binding.link.target for binding in self.report.bindings)
        paths = (t.field for t in targets if (t.scheme, t.id) == ("claim", claim_id) and t.field)
        return list(dict.fromkeys(map(self.registry.verify(claim_id).canonical_path, paths)))

    def sources(self, claim_id: str, finding: str) -> set[str]:
        """Return the claims whose fields a finding names."""
        try:
            comparisons = conditions.parse(self.registry.verify(claim_id).findings[finding])
            sides = (side for each in comparisons for side in (each.left, each.right))
            paths = (path for side in sides for path in conditions.paths(side))
            named = [parse_reference(p if "#" in p else f"claim:{claim_id}#{p}") for p in paths]
        except InputError:
            return {claim_id}  # Evaluating it gives the reason.
        return {reference.target for reference in named if reference.scheme == "claim"}

    def runs_of_finding(self, claim_id: str, finding: str) -> frozenset[str]:
        return frozenset().union(*map(self.runs_under, self.sources(claim_id, finding)))

    def _runs_under(self, claim_id: str) -> frozenset[str]:
        """The book's own runs that a claim rests on. The packaged book's stay as they are."""
        if self.registry.owner(claim_id) is not self.registry:
            return frozenset()
        claim = self.registry.verify(claim_id)
        own = timing_runs(claim)
        self._pinned |= {file: claim.data(key) for key, file in own.items()}
        return frozenset(own.values()).union(
            *map(self.runs_under, self.registry.dependencies(claim_id))
        )
