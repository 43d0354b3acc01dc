import json

import pytest

from bookkit.compare import compare
from bookkit.errors import InputError


def lines(values):
    return "".join(f"{value:.6f}\n" for value in values)


def table(heading, rows):
    return "\n".join([heading, *(",".join(map(str, row)) for row in rows)]) + "\n"


def ratios(report):
    return {one.name: round(one.ratio, 1) for one in report.comparisons}


def test_plain_lists_need_a_unit_only_if_the_other_side_has_one(write, suite, times):
    old = write("old.txt", lines(times(10)))
    assert ratios(compare(old, write("new.json", times(20)))) == {"time": 2}
    tool = suite("tool.json", {"test_a": times(0.03)})
    with pytest.raises(InputError, match="no unit"):
        compare(old, tool)
    assert ratios(compare(old, tool, columns="time_ms")) == {"test_a": 3}
    headed = write("headed.csv", "time_us\n" + lines(times(5000)))
    assert ratios(compare(old, headed, columns="time_ms")) == {"time": 0.5}


def test_a_bad_time_is_refused_with_its_file_and_line(write):
    good, bad = (write(f"{t}.csv", f"name,time_ms\na,1\nb,1\nb,{t}\n") for t in (2, -2))
    with pytest.raises(InputError, match=r"-2\.csv: line 4"):
        compare(good, bad)
    assert compare(good, bad, match="a").comparison.ratio == 1


def test_namesakes_are_labelled_by_what_differs(write):
    rows = [("a", 8, "fp32", 1), ("a", 8, "fp16", 1), ("b", 8, "fp32", 1)]
    file = write("one.csv", table("name,n,dtype,time_ms", rows))
    assert list(ratios(compare(file, file))) == ["a dtype=fp32", "a dtype=fp16", "b"]


def test_benchmarks_are_matched_by_name_and_shape_in_any_order(write):
    old = write("old.csv", table("name,n,time_ms", [("a", 1, 1), ("a", 2, 2), ("b", 1, 4)]))
    new = write(
        "new.csv", table("size,name,time_us", [(2, "a", 6000), (1, "a", 1000), (3, "b", 1)])
    )
    report = compare(old, new).to_json()
    assert [one["ratio"] for one in report["comparisons"]] == pytest.approx([1, 3])
    assert (report["only_before"], report["only_after"]) == (["b n=1"], ["b size=3"])


def test_tools_that_spell_a_name_differently_are_matched(write, suite, times):
    runs = [{"name": "BM_matmul/64", "real_time": t, "time_unit": "ms"} for t in times(1, count=5)]
    google = write("google.json", {"context": {}, "benchmarks": runs})
    report = compare(google, suite("new.json", {"test_matmul[64]": times(0.002)}, n=64))
    assert ratios(report) == {"test_matmul[64]": 2}
    assert "Before is 'BM_matmul/64'" in report.text(1000)


def test_other_names_match_only_when_renamed(suite, times):
    old, new = suite("a.json", {"naive[n=1]": times(2)}), suite("b.json", {"tiled[n=2]": times(1)})
    with pytest.raises(InputError, match="--rename"):
        compare(old, new)
    assert ratios(compare(old, new, rename="naive[n=1=tiled[n=2")) == {"tiled[n=2]": 0.5}
    with pytest.raises(InputError, match="no name before holds 'fast'"):
        compare(old, new, rename={"fast": "tiled"})


def test_one_file_may_hold_both_programs(suite, times):
    assert ratios(compare(suite("two.json", {"old": times(1), "new": times(2)}))) == {"new": 2}
    names = {"naive/1": 4, "naive/2": 8, "tiled/1": 2, "tiled/2": 1.6, "other": 1}
    several = suite("several.json", {name: times(time) for name, time in names.items()})
    with pytest.raises(InputError, match="Give a second file"):
        compare(several)
    report = compare(several, rename="naive=tiled")
    assert ratios(report) == {"tiled/1": 0.5, "tiled/2": 0.2}
    assert not report.only_before


def test_match_picks_on_both_sides(suite, times):
    old = suite("old.json", {"Copy": times(1), "sort": times(1)})
    report = compare(old, suite("new.json", {"Copy": times(1), "x": times(1)}), match="copy")
    assert (list(ratios(report)), report.only_before, report.only_after) == (["Copy"], [], [])


def test_a_higher_rate_is_a_shorter_time_and_work_relates_it_to_one(write):
    old, new = (write(f"{r}.csv", f"n,GFLOP/s\n1000,{r}\n") for r in (100, 200))
    assert compare(old, new).comparison.ratio == pytest.approx(0.5)
    timed = write("timed.csv", "n,time_ms\n1000,60\n")
    with pytest.raises(InputError, match="only its work"):
        compare(old, timed)
    work = {"kernel": "gemm", "dtype": "fp32", "device": "t4"}
    assert compare(old, timed, **work).comparison.ratio == pytest.approx(3)


def test_a_folder_is_its_runs_in_the_order_of_their_numbers(tmp_path, write, suite, times):
    for number, speed in enumerate(times(1, 0.3, 12), 1):
        suite(f"old/run{number}.json", {"test_a": times(speed)})
        suite(f"new/{number:02}.json", {"test_a": times(1.1 * speed)})
    write("old/README.md", "Before the change.")
    write("new/.DS_Store", "\0")
    old, new = tmp_path / "old", tmp_path / "new"
    apart = compare(old, new).to_json()["comparisons"][0]
    assert (apart["verdict"], apart["paired"]) == ("inconclusive", False)
    assert (apart["before"]["runs"], apart["before"]["samples"]) == (12, 300)
    assert compare(old, new, paired=True).comparison.verdict == "slower"
    write("new/13.json", '{"benchmarks": [')
    with pytest.raises(InputError, match=r"13\.json"):
        compare(old, new)
    (tmp_path / "empty").mkdir()
    with pytest.raises(InputError, match="holds no runs"):
        compare(old, tmp_path / "empty")


def test_a_benchmark_that_some_runs_lack_is_named(suite, times):
    whole = [suite(f"{n}.json", {"a": times(1), "b": times(1)}) for n in range(3)]
    report = compare(whole, [*whole[:2], suite("part.json", {"a": times(1)})])
    assert "After: some runs lack 'b'" in " ".join(report.warnings)


def test_processes_are_told_apart_where_the_file_does(write, times):
    def files(name, centres):
        runs = [times(centre, 0.001, 3) for centre in centres]
        entry = {"metadata": {"name": "a"}, "runs": [{"values": run} for run in runs]}
        rows = [(number, time) for number, run in enumerate(runs) for time in run]
        return (
            write(f"{name}.json", {"benchmarks": [entry]}),
            write(f"{name}.csv", table("run,seconds", rows)),
        )

    for old, new in zip(files("a", [1, 1.1, 0.9]), files("b", [1.2, 1, 1.1]), strict=True):
        one = compare(old, new).comparison
        assert (len(one.before.runs), one.verdict) == (3, "inconclusive")


def test_tables_are_paired_by_their_rounds(write, times):
    rounds = list(enumerate(times(1, 0.3)))
    old = write("old.csv", table("round,time_ms", rounds))
    new = write("new.csv", table("round,time_ms", [(n, 1.05 * t) for n, t in reversed(rounds)]))
    one = compare(old, new).comparison
    assert one.paired
    assert one.interval == pytest.approx((1.05, 1.05))


def test_series_are_paired_only_within_one_timing_file(write, times):
    series = {name: {"samples": times(1), "rounds": "a"} for name in "ab"}
    first, second = (write(f"{n}.json", {"kind": "timing", "series": series}) for n in "12")
    assert compare(first).comparison.paired
    assert not any(one.paired for one in compare(first, second).comparisons)


def test_it_says_how_the_sides_differ(write, suite, times):
    old = suite("old.json", {"a": times(1)}, "Zen", threads=1, dtype="float32")
    new = suite("new.json", {"a": times(1)}, "Grace", threads=8, dtype="float32")
    said = " ".join(compare(old, new).warnings)
    assert "cpu: Zen before, Grace after" in said
    assert "threads: 1 before, 8 after" in said
    assert "dtype" not in said
    means = write("means.csv", "name,mean_s\na,1.0\n")
    assert "statistic: median before, mean after" in " ".join(compare(old, means).warnings)
    assert "very same samples" in " ".join(compare(old, old).warnings)


def trace(products, dtype="c10::BFloat16"):
    """Products of these orders, each with the microseconds that its kernel took."""
    events, now = [], 0
    for number, (order, duration) in enumerate(products, 1):
        host = {"ph": "X", "pid": 1, "tid": 1, "dur": 4}
        link = {"External id": number, "correlation": number}
        inputs = {"Input Dims": [[order, order]] * 2, "Input type": [dtype] * 2}
        device = {"ph": "X", "pid": 0, "tid": 7, "args": link | {"device": 0, "stream": 7}}
        events += [
            host | {"cat": "cpu_op", "name": "aten::mm", "ts": now, "args": link | inputs},
            host | {"cat": "cuda_runtime", "name": "cudaLaunchKernel", "args": link}
            | {"ts": now + 1, "dur": 2},
            device | {"cat": "kernel", "name": "gemm", "ts": now + 5, "dur": duration},
        ]  # fmt: skip
        now += duration + 10
    devices = [{"id": 0, "name": "NVIDIA A100-SXM4-80GB"}]
    return json.dumps({"deviceProperties": devices, "traceEvents": events})


def test_traces_are_compared_operator_by_operator(write, times):
    def products(order, duration, count):
        return [(order, time) for time in times(duration, count=count)]

    old = trace([*products(64, 5, 8), *products(4096, 1000, 8), *products(32, 4, 1)])
    new = trace([*products(64, 10, 16), *products(4096, 500, 8)])
    report = compare(write("old.json", old), write("new.json", new))
    large, small = report.to_json()["comparisons"]
    assert (large["verdict"], small["verdict"]) == ("faster", "slower")
    assert (small["before"]["calls"], small["after"]["calls"]) == (8, 16)
    bound = 2 * 4096**3 / 312e12
    assert large["after"]["fraction_of_bound"] == pytest.approx(bound / 500e-6, rel=0.02)
    assert report.to_json()["program"]["busy_seconds"] == pytest.approx(
        [8044e-6, 4160e-6], rel=0.02
    )
    assert "Only before: 'aten::mm 32x32x32 bf16'" in report.text()
    assert "number of calls differs" in report.text(1000)


def test_an_operator_is_matched_across_precisions(write):
    old = write("old.json", trace([(512, 40)], "float"))
    report = compare(old, write("new.json", trace([(512, 10)])))
    assert report.comparison.ratio == pytest.approx(0.25)
    assert "differ in dtype" in " ".join(report.warnings)


@pytest.mark.parametrize("heading", ["images/s", "fps", "requests_per_second", "throughput"])
@pytest.mark.parametrize("name", ["", "a,"])
def test_more_of_anything_a_second_is_faster(write, times, heading, name):
    old, new = (
        write(f"{rate}.csv", table("name," * bool(name) + heading, [[f"{name}{x}"] for x in rates]))
        for rate in (100, 200)
        for rates in [times(rate)]
    )
    report = compare(old, new)
    assert (report.comparison.verdict, round(report.comparison.ratio, 1)) == ("faster", 0.5)
    assert "/s" in str(report)


@pytest.mark.parametrize("text", ["score\n98\n99\n", "n,Ours\n512,98\n512,99\n"])
def test_numbers_that_may_be_rates_are_not_taken_for_times(write, text):
    with pytest.raises(InputError, match="no unit"):
        compare(write("old.csv", text), write("new.csv", text))


def test_a_table_of_times_needs_no_unit(write):
    old, new = (write(f"{t}.csv", table("n,time", [(512, t), (512, t)])) for t in (40, 80))
    assert compare(old, new).comparison.ratio == 2


@pytest.mark.parametrize("gap", [", ", ",", " ", "; "])
def test_a_list_may_stand_on_one_line(write, times, gap):
    old, new = (write(f"{t}.txt", gap.join(f"{x:.4f}" for x in times(t))) for t in (1, 2))
    assert ratios(compare(old, new)) == {"time": 2}


def test_a_setting_tells_benchmarks_apart_and_a_counter_does_not(write, times):
    def side(name, slowdown):
        rows = [
            (tile, number, time)
            for tile, centre in ((16, 1), (32, 3 * slowdown))
            for number, time in enumerate(times(centre), 1)
        ]
        return write(name, table("tile,versuch,time_ms", rows))

    report = compare(side("old.csv", 1), side("new.csv", 1.5))
    assert ratios(report) == {"tile=16": 1, "tile=32": 1.5}


def test_a_setting_counts_on_both_sides_though_one_has_a_single_value(write):
    old = write("old.csv", table("tile,time_ms", [(16, 1), (32, 4)]))
    report = compare(old, write("new.csv", table("tile,time_ms", [(32, 2)])))
    assert ratios(report) == {"tile=32": 0.5}
    assert [one.label for one in report.only_before] == ["tile=16"]


def test_a_column_that_differs_between_runs_is_a_setting_only_if_the_sides_share_it(write):
    def runs(side, cells):
        return [write(f"{side}{c}.csv", table("tile,time_ms", [(c, c)])) for c in cells]

    assert ratios(compare(runs("a", (16, 32)), runs("b", (16, 32)))) == {"tile=16": 1, "tile=32": 1}
    assert ratios(compare(runs("c", (1, 3)), runs("d", (2, 6)))) == {"time": 2}


def test_a_logged_clock_hides_no_slowdown(write, times):
    def side(name, centre):
        rows = [((1980, 1965, 1755)[at % 3], time) for at, time in enumerate(times(centre))]
        return write(name, table("sm_clock,time_ms", rows))

    assert ratios(compare(side("old.csv", 1), side("new.csv", 2))) == {"time": 2}


def test_a_column_that_keeps_the_sides_from_matching_can_be_skipped(write):
    old, new = (write(f"{t}.csv", table("tag,time_ms", [(f"{t}a", t), (f"{t}b", t)])) for t in "12")
    with pytest.raises(InputError, match="skip it with - in --columns"):
        compare(old, new)
    assert ratios(compare(old, new, columns="-,time_ms")) == {"time": 2}


@pytest.mark.parametrize(
    ("key", "was", "now"), [("device", "a100-80gb", "h100-sxm"), ("dtype", "bf16", "fp8")]
)
def test_mfus_compare_only_as_shares_of_one_peak(write, key, was, now):
    def side(name, cell, mfu):
        return write(name, table(f"{key},mfu", [(cell, mfu + at / 1000) for at in range(3)]))

    old = side("old.csv", was, 0.5)
    assert ratios(compare(old, side("same.csv", was, 0.25))) == {"time": 2}
    with pytest.raises(InputError, match="different peaks"):
        compare(old, side("new.csv", now, 0.4))
