import pytest

from bookkit import ClaimError, verify_claim
from bookkit.book.exercises import Pencil
from bookkit.registry import Draft, store

OLD, NEW = "c01-share-001", "c01-share-002"


def supersede(book):
    book.registry.lock()
    book.add_model(NEW, supersedes=OLD)
    book.refresh()


def test_lock_appends_and_never_changes_an_entry(book, cli):
    assert cli("lock")[0] == 0
    first = dict(book.registry.locked)
    assert first == {i: verify_claim(i).digest for i in book.registry.ids()}
    book.add_model("c01-more-001")
    book.refresh()
    assert book.registry.lock() == ["c01-more-001"]
    assert list(book.registry.locked.items())[:3] == list(first.items())


def test_lock_recomputes_each_claim_once(book, cli, monkeypatch):
    recomputed, recompute = [], store.recompute

    def noting(stored, *rest):
        recomputed.append(stored["id"])
        return recompute(stored, *rest)

    monkeypatch.setattr(store, "recompute", noting)
    assert cli("lock")[0] == 0
    assert sorted(recomputed) == book.registry.ids()


def test_a_published_id_cannot_be_given_new_content(book, cli):
    book.registry.lock()
    lock = book.path("lock").read_bytes()
    book.edit(OLD, "statement", "Something else.")
    assert book.refresh() == []
    status, _, error = cli("lock")
    assert status == 1 and "published ID has new content" in error and f"supersede {OLD}" in error
    assert book.path("lock").read_bytes() == lock


def test_a_claim_with_a_wrong_statement_is_not_published(book, cli):
    book.edit(OLD, "statement", "The copy reaches 700 GB/s.")
    status, _, error = cli("lock")
    assert status == 1 and "wrong-statement" in error
    assert not book.registry.locked


def test_a_claim_that_cites_no_known_source_is_not_published(book, cli):
    bibliography = book.root / "references.bib"
    bibliography.write_text("@misc{poster, title = {Another}}")
    status, _, error = cli("lock")
    assert status == 1 and 'claims/c01-post-001.json: references.bib has no entry "post"' in error
    bibliography.write_text("@misc{POST, title = {A post}}")
    assert cli("lock")[0] == 1
    bibliography.write_text("@misc{post, title = {A post")
    status, _, error = cli("lock")
    assert status == 1 and "is not valid BibTeX" in error
    bibliography.write_text("@misc{post, title = {A post}}")
    assert cli("lock")[0] == 0


def test_a_superseded_claim_still_marks_the_notebooks_that_show_it(book):
    supersede(book)
    answer = verify_claim(OLD).value("roof_fraction")
    assert Pencil(f"{OLD}#roof_fraction").judge(answer).message == "Correct."


def test_citing_a_draft_warns(book, cli):
    with (book.root / "_config.yml").open("a") as config:
        config.write("\ntitle: A book\nauthor: Its authors\ncopyright: 2026")
    status, _, error = cli("cite", OLD)
    assert status == 0 and "not yet published" in error
    book.registry.lock()
    assert cli("cite", OLD)[2] == ""


@pytest.mark.parametrize("name", [OLD, "lock"])
def test_a_published_claim_or_the_lock_cannot_vanish(book, name):
    book.registry.lock()
    book.path(name).unlink()
    [problem] = book.registry.problems()
    assert problem.file == f"claims/{name}.json" and "is missing" in problem.message


def test_a_superseded_claim_resolves_without_being_recomputed(book):
    supersede(book)
    book.change_code("def share", "def renamed")
    old = verify_claim(OLD)
    assert old.successor == old["superseded_by"] == NEW
    assert old["result"]["roof_fraction"] == 0.125
    book.edit(OLD, "result.roof_fraction", 0.5)
    with pytest.raises(ClaimError, match="new content"):
        verify_claim(OLD)


def test_a_superseded_measurement_still_needs_its_samples(book):
    book.registry.lock()
    run_file = {"file": "measurements/run.json"}
    book.add(
        "c01-run-002", "measurement", "test.median", {"supersedes": "c01-run-001"}, run=run_file
    )
    book.refresh()
    with pytest.raises(ClaimError, match=r"c01-run-001, which is superseded.*c01-run-002"):
        verify_claim(OLD)
    book.edit("measurements/run.json", "series.copy.samples.0", 1)
    with pytest.raises(ClaimError, match="altered"):
        verify_claim("c01-run-001")


def test_only_a_published_claim_is_superseded_and_only_once(book):
    book.add_model(NEW, supersedes=OLD)
    with pytest.raises(ClaimError, match="Correct an unpublished claim in place"):
        book.refresh()
    book.path(NEW).unlink()
    supersede(book)
    book.add_model("c01-share-003", supersedes=OLD)
    with pytest.raises(ClaimError, match="c01-share-002 already supersedes"):
        book.refresh()


def test_show_prints_the_lineage_and_keeps_text_as_text(book, cli):
    status, shown, _ = cli("show", OLD)
    assert status == 0
    for part in ("[red]A claim.", "12.500%", "claim:c01-run-001", "measurements/run.json"):
        assert part in shown
    assert "the source does not say" in cli("show", "c01-post-001")[1]
    assert "c01-post-001" in cli("show")[1]


def test_show_says_whether_a_citation_stands(book, cli):
    citation = f"{OLD}@{verify_claim(OLD).short_digest}"
    status, shown, _ = cli("show", citation)
    assert status == 0 and "This citation stands" in shown
    status, _, error = cli("show", f"{OLD}@{'0' * 12}")
    assert status == 1 and "does not stand" in error
    assert cli("show", f"{OLD}@xyz")[0] == 2
    assert cli("show", "c01-shar-001")[0] == 2
    supersede(book)
    status, _, error = cli("show", citation)
    assert status == 1 and "superseded" in error and NEW in error


@pytest.mark.parametrize(
    ("now", "verifies"),
    [
        ('[{"a_ratio": 1}], "new_seconds": 2, "more": {"b_ratio": [3]}', True),
        ('[{"a_ratio": 1, "b_ratio": 2}]', True),
        ('[{"a_ratio": 1}, {"a_ratio": 1}]', False),
        ('[{"a_ratio": 2, "b_ratio": 2}]', False),
        ('[{"b_ratio": 1}]', False),
    ],
)
def test_a_published_claim_survives_new_fields_and_no_other_change(book, now, verifies):
    book.change_code('"no"', '[{"a_ratio": 1}]')
    book.refresh()
    book.registry.lock()
    digest = book.registry.digest(OLD)
    book.add_model("c01-later-001")
    book.refresh()
    book.change_code('"no"', now)
    faulty = [problem.claim_id for problem in book.registry.problems()]
    assert faulty == ["c01-later-001"] + [OLD] * (not verifies)
    assert not verifies or book.registry.digest(OLD) == digest


def test_the_packaged_book_does_not_stand_in_for_a_lost_published_claim(book):
    book.add_model("c01-roofline-001")
    book.refresh()
    book.registry.lock()
    book.path("c01-roofline-001").unlink()
    with pytest.raises(ClaimError, match="is missing"):
        verify_claim("c01-roofline-001")


def test_a_draft_writes_nothing_until_it_is_saved(book):
    book.edit(OLD, "inputs.size.value", 2)
    before = book.path(OLD).read_bytes()
    draft = Draft(book.root)
    assert [change.claim_id for change in draft.changes] == [OLD]
    assert draft.verify(OLD).value("roof_fraction") == 0.25
    assert book.path(OLD).read_bytes() == before
    draft.save()
    assert verify_claim(OLD).value("roof_fraction") == 0.25
