import shutil
import subprocess
import sys

import pytest

from bookkit import ClaimError, verify_claim

RUN, MODEL, POST, SAMPLES = "c01-run-001", "c01-share-001", "c01-post-001", "measurements/run.json"
SIX_FIELDS = ("device", "stack", "warmup", "repetitions", "statistic", "traffic_boundary")


def test_a_model_follows_from_a_measurement_and_the_catalogue(book):
    claim = verify_claim(MODEL)
    assert claim["result"]["roof_fraction"] == pytest.approx(1e9 / 0.002 / 4e12)
    assert claim["inputs"]["time"]["value"] == 0.002
    assert claim.text("rate_byte_per_second") == "500 GB/s"
    assert claim.field("size") == claim.field("inputs.size") == (1, "GB")
    assert claim.devices[0] == "a test device" and "GH200" in claim.devices[1]


def test_an_artifact_keeps_its_published_units(book):
    assert verify_claim(POST).field("time.512") == (13.04, "µs")


def test_a_claim_is_read_only_at_every_depth(book):
    claim = verify_claim(RUN)
    with pytest.raises(TypeError):
        claim["result"]["median_seconds"] = 1
    with pytest.raises(TypeError):
        claim.data("run")["series"]["copy"]["samples"][0] = 1


@pytest.mark.parametrize(
    ("name", "path", "value", "message"),
    [
        (
            MODEL,
            "result.roof_fraction",
            0.2,
            "roof_fraction is stored as 0.2 but .* 0.125.*refresh",
        ),
        (MODEL, "result.fast", "yes", "stored as 'yes' but recomputes to 'no'"),
        (MODEL, "result.extra", 1, "result.extra is stored as 1 but recomputes to absent"),
        (MODEL, "units.rate_byte_per_second", "GB/s", "stored as 'GB/s'"),
        (MODEL, "inputs.roof.value", 1, "inputs.roof.value is stored as 1"),
        (MODEL, "inputs.size.unit", ..., "size has no unit"),
        (MODEL, "inputs.size.unit", "GBs/", "Unknown unit"),
        (MODEL, "inputs.size.role", "published", "inputs.size.role"),
        (MODEL, "inputs.size.value", "much", "fails on these inputs"),
        (MODEL, "inputs.time.ref", f"claim:{MODEL}#size", "cycle: c01-share-001 → c01-share-001"),
        (MODEL, "inputs.time.ref", f"claim:{RUN}#median", "Did you mean median_seconds"),
        (MODEL, "inputs.time", {"value": -1, "unit": "ms", "role": "supposed"}, "negative time"),
        (MODEL, "inputs.size.value", -1, "negative size"),
        (MODEL, "inputs", [], "inputs must map"),
        (MODEL, "function", "os.system", "unknown function 'os.system'"),
        (MODEL, "function", "published.figures", "only an artifact"),
        (MODEL, "assumptions", ..., "assumptions is missing"),
        (MODEL, "traffic_boundary", ..., "traffic_boundary is missing"),
        (MODEL, "format_version", 2, "Upgrade bookkit"),
        (MODEL, "id", RUN, "duplicate ID c01-run-001"),
        (RUN, "result.median_seconds", 0.001, "c01-run-001.json: result.median_seconds"),
        (RUN, "measurement_contract.stack", " ", "measurement_contract.stack is blank"),
        (RUN, "measurement_contract.stack", None, "measurement_contract.stack"),
        (RUN, "measurement_contract.device", "another", "stored as 'another'"),
        (RUN, "inputs.run.file", "measurements/../claims/lock.json", "leaves measurements/"),
        (RUN, "inputs.run.file", "measurements/absent.json", "absent.json is missing"),
        (SAMPLES, "series.copy.samples.0", 0.004, "run.json has been altered"),
        (SAMPLES, "series.copy.samples.0", -0.003, "-0.003, which is not a possible time"),
        (SAMPLES, "series.copy.samples.0", float("nan"), "NaN is not a finite number"),
        (SAMPLES, "series.copy.samples.0", ..., "2 samples, but .* repetitions says 3"),
    ],
)
def test_a_fault_anywhere_in_the_lineage_is_named(book, name, path, value, message):
    book.edit(name, path, value)
    with pytest.raises(ClaimError, match=rf"c01-share-001\.json.*{message}"):
        verify_claim(MODEL)


@pytest.mark.parametrize("name", [RUN, POST])
@pytest.mark.parametrize("field", SIX_FIELDS)
def test_each_contract_field_is_required(book, name, field):
    book.edit(name, f"measurement_contract.{field}", ...)
    with pytest.raises(ClaimError, match=f"measurement_contract.{field} is missing"):
        verify_claim(name)


def test_floats_agree_to_one_part_in_a_billion(book):
    book.edit(MODEL, "result.roof_fraction", 0.125 * (1 + 5e-10))
    assert book.registry.problems() == []
    book.edit(MODEL, "result.roof_fraction", 0.125 * (1 + 5e-9))
    assert [problem.claim_id for problem in book.registry.problems()] == [MODEL]


def test_a_cycle_through_two_claims(book):
    book.add_model("c01-other-001", time=f"claim:{MODEL}#time")
    book.refresh()
    book.edit(MODEL, "inputs.time.ref", "claim:c01-other-001#time")
    with pytest.raises(ClaimError, match="c01-share-001 → c01-other-001 → c01-share-001"):
        verify_claim(MODEL)


def test_a_link_out_of_the_measurements_folder_is_refused(book):
    shutil.move(book.path(SAMPLES), book.root / "outside.json")
    book.path(SAMPLES).symlink_to(book.root / "outside.json")
    with pytest.raises(ClaimError, match="leaves measurements/"):
        verify_claim(RUN)


def test_a_model_may_not_echo_its_literals_or_use_raw_samples(book):
    time = {"value": 3, "unit": "ms", "role": "supposed"}
    book.add("c01-echo-001", "model", "test.echo", {"assumptions": ["None."]}, time=time)
    book.add("c01-raw-001", "model", "test.median", run={"file": SAMPLES})
    with pytest.raises(ClaimError, match=r"only returns its literals.*\n.*only a measurement"):
        book.refresh()


def test_a_mistyped_id_gets_a_suggestion(book):
    with pytest.raises(ClaimError, match="Did you mean c01-share-001"):
        verify_claim("c01-shar-001")


def test_a_windows_checkout_changes_nothing(book):
    book.registry.lock()
    before = verify_claim(MODEL).digest
    for path in book.root.rglob("*.json"):
        path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    assert book.registry.problems() == []
    assert verify_claim(MODEL).digest == before


def test_refresh_reports_changes_and_writes_nothing_on_failure(book):
    book.edit(SAMPLES, "series.copy.samples.2", 0.0025)
    book.edit(POST, "sources", ...)
    before = book.path(RUN).read_bytes()
    with pytest.raises(ClaimError, match="sources is missing"):
        book.refresh()
    assert book.path(RUN).read_bytes() == before
    run, model = book.refresh([RUN, MODEL])
    assert (run.claim_id, model.claim_id) == (RUN, MODEL)
    assert run.before["median_seconds"].value == 2e-3
    assert verify_claim(RUN).value("median_seconds") == 25e-4
    assert verify_claim(MODEL).value("roof_fraction") == pytest.approx(0.1)
    assert book.refresh([RUN, MODEL]) == []


def test_verify_claim_works_from_any_folder_and_imports_lightly(tmp_path):
    program = (
        "import sys; from bookkit import verify_claim, ClaimError\n"
        "assert not {'matplotlib', 'scipy', 'sphinx', 'nbformat'} & set(sys.modules)\n"
        "print(verify_claim('c00-conventions-001').text('fp32_bytes'))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path) == b"4 B\n"
