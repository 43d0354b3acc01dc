"""Tables as people and spreadsheets save them."""

import pytest
from pytest import approx

from bookkit.errors import InputError
from bookkit.judge import judge
from bookkit.readers.record import NoUnit

GEMM = {"peak": "1 TFLOP/s", "bandwidth": "50 GB/s", "kernel": "gemm", "dtype": "fp32"}
CLEAN = "n,time_ms\n512,0.5\n1024,2.125\n"


def times(report):
    return {result.work.shape[0]: result.seconds for result in report.results}


@pytest.mark.parametrize(
    "content",
    [
        "N,TIME_MS\n512,0.5\n1024,2.125",
        "Size\tTime (µs)\n512\t500\n1024\t2125\n",
        "n;Time [ms]\r\n512;0,5\r\n1.024;2,125\r\n",
        "sep=;\nn;time_ms\n512;0,5\n1 024;2,125\n",
        'n,time_ms\n512,"0,5"\n1024,"2,125"\n',
        'n,time_us\n512,500.0\n"1,024","2,125"\n',
        "m, n, k, time\n512, 512, 512, 500us\n1024, 1024, 1024, 2.125 ms\n",
        "Timing results, second try\n\nn,timeMs,notes\n\n512,0.5,x\n,,\n1024,2.125,\n\n",
        "# time in ms\nn,time_ms\n512,0.5\n# larger\n1024,2.125\n",
        ",shape,median_s,mean_s,std_s\n0,512x512x512,5e-4,1,1\n1,1024,2.125e-3,1,1\n",
        "n,time,unit\n512.0,500,us\n1024.0,2.125,ms\n",
        "| n | time (ms) |\n|---|--:|\n| 512 | 0.5 |\n| 1024 | 2.125 |\n",
        "Size (N),Time (ms)\n512,0.5\n1024,2.125\n",
        "n,time_ms\n512,0.5\nn,time_ms\n1024,2.125\n",
        '[{"n": 512, "time_ms": 0.5}, {"n": 1024, "time_ms": 2.125}]',
        '{"n": 512, "time_ms": 0.5}\r\n\r\n{"n": 1024, "time_ms": 2.125}\r\n',
        "n,time\n,(ms)\n512,0.5\n1024,2.125\n",
        f"```csv\n{CLEAN}```\n",
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("utf-16-le"),
        "n     time_ms\n512   0.5\n1024  2.125\n",
        "n,Time (µs)\n512,500\n1024,2125\n".encode("cp1252"),
        "n,time\n512,500 µs\n1024,2125 µs\n".encode("cp1252"),
        "n,time_ms\n512,0.5 ± 0.1\n1024,2.125 ± 0.1\n".encode("cp1252"),
    ],
)
def test_an_untidy_table_gives_the_clean_ones_result(read, content):
    assert read(content).to_json() == read(CLEAN).to_json()
    assert times(read(content)) == {512: 0.5e-3, 1024: 2.125e-3}


@pytest.mark.parametrize(
    "content", ["run,time_ms\n1,5\n2,7\n", "Run;Time, ms\n1;5\n2;7\n", "time_ms\n5,5\n6,5\n"]
)
def test_a_column_that_is_passed_over_is_never_part_of_the_time(read, content):
    assert read(content, shape=512).result.seconds == approx(6e-3)


def test_a_shape_that_overrules_the_files_own_is_pointed_out(fixtures, read):
    path = fixtures / "benchmark-tools" / "google-benchmark.json"
    assert "64x64x64, 128x128x128" in judge(path, match="matmul", shape=512, **GEMM).warnings[0]
    assert "suggests 512x512x512" in read("n,time_ms\n512,1\n", shape=1024).warnings[0]
    assert not read("n,time_ms\n512,1\n", shape=512).warnings


def test_columns_name_a_table_with_no_header(read):
    content = "512, 512, 512, 0.5ms, 1Tflops\n1024, 1024, 1024, 2.125ms, 1Tflops\n"
    assert read(content, columns="m,n,k,time,-").to_json() == read(CLEAN).to_json()
    with pytest.raises(InputError, match="--columns"):
        read(content)


def test_a_kernel_column_may_hold_the_names_of_programs(read):
    report = read("kernel,n,time_s\nnaive,64,2\ntiled,64,1\n")
    assert [result.name.split(",")[0] for result in report.results] == ["naive", "tiled"]


def test_names_that_only_label_sizes_make_one_sweep(read):
    assert read("name,n,time_s\nsmall,100,1\nmedium,200,8\nlarge,400,64\n").sweep.fits


def test_repeats_give_their_median_and_names_keep_programs_apart(read):
    report = read("impl,n,time_s\na,64,1\nb,64,7\na,64,2\na,64,90\n")
    assert [(r.seconds, r.measurement.repeats) for r in report.results] == [(2, 3), (7, 1)]
    assert "range from 1 s to 90 s" in report.warnings[0]


@pytest.mark.parametrize(
    ("heading", "first", "second"),
    [
        ("layout", "row", "column"),
        ("Tile size", "32", "64"),
        ("stages", "1", "2"),
        ("sparsity", "0.5", "0.875"),
        ("edges", "1200345", "2400111"),
        ("tile", "512", "1.024"),
        ("max_threads", "128", "256"),
        ("config_id", "7", "9"),
        ("block (KB)", "32", "64"),
        ("memory_format", "contiguous", "channels_last"),
        ("power_limit", "250", "300"),
        ("cuda", "12.4.1", "12.6.3"),
        ("memory", "pinned", "pageable"),
        ("used_tensor_cores", "yes", "no"),
        ("loss", "l1", "mse"),
        ("shared_mem", "16384", "49152"),
        ("sparsity", "0.9375", "0.96875"),
    ],
)
def test_rows_that_differ_in_a_setting_are_separate_results(read, heading, first, second):
    content = f"n,{heading},time_s\n64,{first},1\n64,{second},7\n64,{first},2\n"
    report = read(content)
    assert {r.name: r.seconds for r in report.results} == {
        f"gemm 64x64x64, {heading}={first}": 1.5,
        f"gemm 64x64x64, {heading}={second}": 7,
    }
    assert not report.warnings
    assert read(content, columns="n,-,time_s").result.seconds == 2


def test_an_empty_setting_is_one_too_and_only_what_tells_rows_apart_is_named(read):
    report = read("n,flags,grid,time_s\n64,,1,1\n64,-O3,1,2\n128,-O3,4,8\n")
    assert [r.name.partition(", ")[2] for r in report.results] == [
        f"flags={flags}" for flags in ("none", "-O3", "-O3")
    ]


def test_a_setting_is_found_among_many_and_is_never_an_option():
    constant = {f"option{at}": "on" for at in range(30)}
    rows = [constant | {"layers": count, "tok/s": 600 / count} for count in (8, 12)]
    report = judge(rows, device="h100-sxm", model="llama-3.1-8b", phase="decode")
    assert [result.tokens_per_second for result in report.results] == approx([75, 50])


def test_one_long_fraction_does_not_make_a_setting_a_reading(read):
    assert len(read("n,sparsity,time_s\n64,0.5,4\n64,0.75,3\n64,0.9375,2\n").results) == 3


def rows_under(heading, cells):
    return [{"n": 64, heading: cell, "time_s": 1 + at / 100} for at, cell in enumerate(cells)]


@pytest.mark.parametrize(
    ("heading", "cells"),
    [
        ("sm_clock", [1980, 1965, 1755, 1980]),
        ("freq_ghz", [3.41, 3.7, 3.52]),
        ("ts", [1735812001, 1735812004, 1735812007]),
        ("step", [1, 10, 20, 30]),
        ("Versuch", [*range(1, 5), *range(6, 13)]),
        ("Versuch", range(6, 21)),
    ],
)
def test_scattered_values_and_untidy_counts_are_repeats_with_a_note(heading, cells):
    report = judge(rows_under(heading, cells), **GEMM)
    assert report.result.measurement.repeats == len(cells) and heading in report.warnings[0]


@pytest.mark.parametrize(
    ("heading", "cells"),
    [
        ("sm_clock", [1200, 1410, 1980]),
        ("lda", range(4096, 4102)),
        ("vocab", [50257, 50304, 50432]),
        ("sparsity", [0.8, 0.85, 0.9]),
        ("step", [1, 2, 4, 8]),
        ("driver", ["535.104", "550.127"] * 2),
        ("memory", ["pinned", "pageable"]),
    ],
)
def test_a_sweep_is_not_taken_for_readings_or_a_count(heading, cells):
    assert len(judge(rows_under(heading, cells), **GEMM).results) == len(set(cells))


def test_a_long_columns_smallest_values_do_not_speak_for_it():
    rows = rows_under("gemessen", [f"{at / 10_000:.4f}" for at in range(1, 5000)])
    assert judge(rows, **GEMM).result.measurement.repeats == len(rows)


def test_a_long_count_from_one_numbers_the_repeats(read):
    report = read("n,Versuch,time_s\n" + "".join(f"64,{at},1\n" for at in range(1, 11)))
    assert report.result.measurement.repeats == 10 and "'Versuch'" in report.warnings[0]


@pytest.mark.parametrize(
    "cells",
    [
        ("Run #", "1", "2"),
        ("", "0", "1"),
        ("notes", "fan on", "rerun"),
        ("temperature", "61.5", "63"),
        ("cycles", "1200345", "1200999"),
        ("host", "a", "a"),
        ("random seed", "41", "7"),
        ("Unnamed: 0", "0", "1"),
        ("peak_mem_mb", "512", "514"),
        ("max_abs_diff", "0.001", "0.002"),
        ("gemessen", "61.37", "63"),
        ("when", "2025-01-02 10:00", "2025-01-02 10:01"),
        ("when", "1/2/2025 10:00", "1/2/2025 10:01"),
        ("when", "Thu Jan 2 10:00:01 2025", "Thu Jan 2 10:00:09 2025"),
        ("replicate", "1", "2"),
        ("epoch", "1", "2"),
        ("slurm_job_id", "8812340", "8812377"),
        ("rmse", "7.91e-06", "3.2e-06"),
        ("checksum", "a3f91c", "b27e04"),
        ("power", "N/A", "250"),
    ],
)
def test_columns_that_true_repeats_differ_in_keep_them_together(read, cells):
    report = read("n,{},time_s\n64,{},1\n64,{},2\n".format(*cells))
    assert report.result.seconds == 1.5 and not report.warnings


def test_one_json_object_with_a_time_is_one_row(read):
    assert times(read('{"n": 512, "time_ms": 0.5}\n')) == {512: 0.5e-3}


def test_rows_may_bring_their_own_precision_rate_or_counts(read):
    mixed = read("n,dtype,time_s\n100,float32,1\n100,float64,1\n", dtype=None)
    assert [result.bytes for result in mixed.results] == [120_000, 240_000]
    assert read("n,GFLOP/s\n1000,500\n").result.seconds == approx(4e-3)
    counted = read("GFLOP,traffic (MB),time_ms\n1,100,4\n", kernel=None).result
    assert (counted.flop, counted.bytes, counted.fraction_of_bound) == (1e9, 1e8, approx(0.5))


@pytest.mark.parametrize(
    ("name", "shape"),
    [
        ("BM_gemm<float32>/64/32/16/real_time/threads:4", (64, 32, 16)),
        ("BM_gemm/k:16/m:64/n:32/min_time:0.500", (64, 32, 16)),
        ("gemm_avx512_M64_N32_K16", (64, 32, 16)),
        ("test_gemm[64x32x16-fp32]", (64, 32, 16)),
        ("python3.11 gemm_v2.py 64", (64, 64, 64)),
    ],
)
def test_shapes_in_names(name, shape):
    assert judge([{"name": name, "time_s": 1}], **GEMM).result.work.shape == shape


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("n,time\n512,0.5\n", "line 2.*no unit"),
        (
            "n,time_ms\n64,1\n\n64,0\n64,-1\n64,nan\n",
            r"(?s)line 4.*positive.*line 5.*line 6.*finite",
        ),
        ("n,time_ms\n512,\n", "line 2.*empty"),
        ("n,time_ms\n512,0,5\n", "line 2.*decimal commas"),
        ('n,time_ms\n512,"1,250"\n', "1250 or 1.250"),
        ("n,cpu_ms,gpu_ms\n512,1,2\n", "'cpu_ms' or 'gpu_ms'.*--columns"),
        ("n,reps,total_time_s\n512,100,2\n", "one call, or of all its 'reps'"),
        ("Size (MiB),Time (ms)\n512,0.5\n", "needs a shape"),
        ("m,n,time_ms\n512,512,1\n", "lacks k"),
        ("name,time_ms\n./gemm -t 4 256,1\n", "4, 256.*--shape"),
        ("n,dtype,time_ms\n512,fp64,1\n", "fp64.*--dtype"),
        ("n,b,time_ms\n512,32,1\n", "batch or a block"),
        ("kernel,n,time_ms\ncopy,512,1\n", "copy.*--kernel"),
        pytest.param(f"name,time_ms\n{'a' * 100_000},1\n", "needs a shape", id="long name"),
        ("n,time_ms\n", "no measurements"),
        ("", "empty"),
        (b"PK\x03\x04\x00", "Export it as CSV"),
        ('{"results": [{"command": "a 64", "times": [1', "ends too early"),
        ('{"results": [{"command": "a 64", "times": [1], "exit_codes": [139]}]}', "failed"),
        ('{"results": [{"command": "a 64", "times": [NaN]}]}', "'a 64'.*finite"),
        ('{"benchmarks": [{"name": "a", "stats": 3}]}', "wrong type"),
        ('{"n": 1, "time_s": 1}\n\n{"n": 2, "tim', "cut short.*line 3"),
        ('{"other": 1}', "format not recognised.*Google Benchmark"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


THREE = {1024: 1.5e-3, 2048: 12.25e-3, 4096: 1.25}
ROWS = "naive,1024,1.5{0}\ntiled,2048,12.25{0}\npacked,4096,1250{0}\n"


@pytest.mark.parametrize(
    "content",
    [
        "name,n,time_ms\n#1 naive,1024,1.5\ntiled,2048,12.25\npacked,4096,1250\n",
        "name,n,time_ms\nnaive,1024,1.5\ntiled,2048,12.25\ntotal,4096,1250\n",
        "n,time_ms\n1024,1.5\n2048,12.25\n\nname,n,time_us\npacked,4096,1250000\n",
        "n;time_us\n1.024;1.500\n2.048;12.250\n4.096;1.250.000\n",
        "matmul:\n        N  time_ms\n0  1024.0      1.5\n1  2048.0    12.25\n2  4096.0   1250.0\n",
        "n  Time\n1024  1.5 ms\n2048  12.25 ms ± 0.3 ms\n4096  1.25 ± 0.01 s\n",
        "# n time_ms\n1.024e+03 1.5e+00\n2.048e+03 1.225e+01\n4.096e+03 1.25e+03\n",
        'n,time_ms,note\n1024,1.5,"cold,\nfan off"\n2048,12.25,\n4096,1250,\n',
        "name,n,time_ms,exit_code\n" + ROWS.format(",0"),
        "name,n,ms/iter,error\n" + ROWS.format(",1e-7"),
        "name,n,mean_ms,min_ms,images/s\n" + ROWS.format(",1,7"),
    ],
)
def test_no_row_vanishes(read, content):
    report = read(content)
    assert times(report) == approx(THREE)
    assert not any("Left out" in warning for warning in report.warnings)


@pytest.mark.parametrize(
    ("header", "fine", "extra", "named"),
    [
        (",status", ",ok", "big,8192,0.01,FAILED", "line 5: 'status' is 'FAILED'"),
        (",passed", ",True", "big,8192,0.01,False", "line 5: 'passed' is 'False'"),
        (",returncode", ",0", "big,8192,0.01,139", "line 5: 'returncode' is '139'"),
        (",error", ",", "big,8192,,CUDA out of memory", "line 5: 'error' is 'CUDA out"),
        (",how", ",fine", "big,8192,0.01,timeout", "line 5: 'how' is 'timeout'"),
        ("", "", "# big,8192,0.01", "line 5: commented out"),
        ("", "", "Total,,1263.75", "line 5: a summary"),
        ("", "", "Total,7168,1263.75", "line 5: a summary"),
        (",is_correct", ",yes", "big,8192,0.01,no", "line 5: 'is_correct' is 'no'"),
        (",timed_out", ",0", "big,8192,0.01,1", "line 5: 'timed_out' is '1'"),
        ("", "", "name,n,watts\nnaive,1024,250", "line 5, line 6: not a row"),
        ("", "", "big", "line 5: not a row"),
    ],
)
def test_a_line_that_is_no_result_is_named(read, header, fine, extra, named):
    report = read(f"name,n,time_ms{header}\n{ROWS.format(fine)}{extra}\n")
    assert times(report) == approx(THREE) and named in report.warnings[0]


def test_a_row_that_is_commented_out_between_spaces_is_no_result(read):
    report = read("#   n   Time (ms)\n  64   1\n#  128   2\n")
    assert times(report) == {64: 1e-3} and "line 3" in report.warnings[0]


def test_a_status_that_could_mean_either_is_named(read):
    report = read("name,n,time_ms,status\n" + ROWS.format(",1"))
    assert len(report.results) == 3 and "'status' is '1'" in report.warnings[0]


def test_sizes_that_end_in_three_zeros(read):
    assert times(read("n;time_ms\n1.000;15\n2.000;120\n")) == {1000: 0.015, 2000: 0.12}
    assert times(read("n,time_ms\n512.000,1.500\n")) == {512: 0.0015}


def test_a_total_is_divided_by_its_calls_and_a_count_is_never_ignored(read):
    total = read("n,num_iters,total_time_ms\n1024,100,150\n")
    assert total.result.seconds == approx(1.5e-3) and "divided by 'num_iters'" in total.warnings[0]
    both = read("n,calls,total_ms,avg_ms\n1024,100,150,1.5\n")
    assert both.result.seconds == 1.5e-3 and "not 'total_ms'" in both.warnings[0]
    for count in ("iterations", "n_iter", "Iteration Count", "count", "reps", "output_tokens"):
        assert f"not of all its {count!r}" in read(f"n,{count},time_ms\n64,9,2\n").warnings[0]
    assert read("n,reps,total_s\n64,4,2\n", columns="n,calls,total_s").result.seconds == 0.5


def test_a_time_that_is_not_the_calls_is_not_judged(read):
    report = read("n,compile_time_s,GFLOP/s\n1000,3,500\n")
    assert report.result.seconds == approx(4e-3) and "not 'compile_time_s'" in report.warnings[0]


def test_a_time_and_a_rate_that_disagree_are_both_named(read):
    assert not read("n,time_ms,GFLOP/s\n1000,4,500\n").warnings
    (warning,) = read("n,time_ms,GFLOP/s\n1000,400,500\n").warnings
    assert "5 GFLOP/s" in warning and "500 GFLOP/s" in warning
    assert "1 GFLOP, and gemm" in read("n,flop,time_ms\n1000,1e9,4\n").warnings[0]


@pytest.mark.parametrize(
    ("heading", "rate"),
    [
        ("bandwidth (Gb/s)", 1e9),
        ("Mb/s", 1e6),
        ("bw_Gbps", 1e9),
        ("Gbit/s", 1e9),
        ("bandwidth (GB/s)", 8e9),
        ("bandwidth_gb_s", 8e9),
        ("GBps", 8e9),
    ],
)
def test_bits_are_never_bytes(read, heading, rate):
    assert read(f"{heading}\n8\n", kernel=None).result.achieved_byte_per_second == rate


def test_counts_in_bits_and_rates_in_tops(read):
    assert read("bytes (Gb),time_s\n8,1\n", kernel=None).result.bytes == 1e9
    assert read("n,TOPS\n1000,0.5\n").result.seconds == approx(4e-3)


def test_tokens_a_second_are_not_seconds(read):
    own = {"kernel": None, "dtype": None, "peak": None, "bytes": "3.56GiB", "bandwidth": "256GB/s"}
    result = read("name,t/s\ntg128,50.59\n", **own).result
    assert (result.tokens_per_second, result.fraction_of_bound) == approx((50.59, 0.755), rel=1e-3)


def test_each_program_may_have_a_column_and_each_table_a_title(read):
    wide = read("n,cuBLAS (ms),Ours (ms)\n64,1,2\n")
    assert {r.name.split(",")[0]: r.seconds for r in wide.results} == {"cuBLAS": 1e-3, "Ours": 2e-3}
    for again in ("n,time_s\n", ""):
        stacked = read(f"Old\nn,time_s\n64,2\n\nNew\n{again}64,1\n")
        assert {r.name.split(",")[0]: r.seconds for r in stacked.results} == {"Old": 2, "New": 1}


def test_a_parameter_that_counts_nothing_still_tells_rows_apart(read):
    report = read("size (MiB),GB/s\n1,40\n64,10\n", kernel=None)
    assert [result.achieved_byte_per_second for result in report.results] == [40e9, 10e9]
    assert len({result.name for result in report.results}) == 2


def test_bytes_beside_a_kernel_are_what_it_moved(read):
    result = read("kernel,n,bytes,time_s\ngemm,100,500000,1\n", kernel=None).result
    assert (result.bytes, result.measured_bytes) == (120_000, 500_000)


def test_an_option_that_overrules_a_column_is_named(read):
    (warning,) = read("bytes,time_s\n1000,1\n", kernel=None, bytes=2000).warnings
    assert "--bytes 2 kB" in warning and "says 1 kB" in warning


def test_a_plain_list_needs_a_unit(read):
    assert read("1 ms\n2 ms\n3 ms\n", shape=64).result.seconds == 2e-3
    for content in ("1\n2\n3\n", "[1, 2, 3]"):
        assert read(content, shape=64, columns="time_ms").result.seconds == 2e-3
        with pytest.raises(NoUnit, match="--columns time_ms"):
            read(content, shape=64)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("n,time_ms,unit\n64,5,µs\n", "'time_ms' says ms.*'µs' says µs"),
        ("n,time_ms\n64,5us\n", "'time_ms' says ms.*'5us' says µs"),
        ("n,time_ms\n,(s)\n64,5\n", "'time_ms' says ms.*below it says s"),
        ('[{"n": 64, "time_ms": 1, "time_ms": 2}]', "'time_ms' is given twice.*as 1 and as 2"),
        ("size (MiB),time_ms\n64,5\n", "64 MiB, in bytes.*elements"),
        ("name,time_ms\ngemm 64 MiB,5\n", "64 MiB, in bytes.*elements"),
        ("m,n,k,time_ms\n,64,,5\n", "gives n, and leaves m and k empty"),
        ("n,time_ms,comment\n1024,1,5\n", "1,5 could be one number with a decimal comma"),
        ('n,time_ms,note\n64,1.5,"cold\n128,2,warm\n', "line 2 has an unclosed quote"),
        ("n;time_us\n64;1.500\n", "could be 1500 or 1.5"),
        ("n;time_us\n64;0,5\n128;2.125\n", "could be 2125 or 2.125"),
        ("n,Time (μs)\n64,5\n".encode("gbk"), "another encoding than UTF-8"),
        ("m,n,k,shape,time_s\n8,8,8,64,1\n", "64x64x64.*8x8x8"),
        ("n,us_per_element\n64,5\n", "'us_per_element' does not look like"),
        ("n,total_ms,iter\n64,5,100\n", "or of all its 'iter'"),
        ("n,p99_ms\n64,5\n", "no header names a call's time"),
        ("n,bw_gbps\n64,5\n", "bits or bytes"),
        ("n,warmup_ms\n64,5\n", "'warmup_ms' does not look like the time"),
        ("n,foo_time_s,GFLOP/s\n64,5,1\n", "'foo_time_s' or 'GFLOP/s'"),
        ("n,time_ms\n#DIV/0!,5\n", "whole number"),
        ("At that time, in spring, we began.\nIt took 3 days, or 4.\n", "format not recognised"),
        ("real\t0m1.5s\nuser\t0m1.2s\n", "format not recognised"),
        ("<html><td>time</td></html>\n", "format not recognised"),
    ],
)
def test_a_conflict_or_a_doubt_is_named(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)
