"""The output of tools that state their work. These files are made up, in the tools' formats."""

import json

import pytest
from pytest import approx

from bookkit.errors import InputError
from bookkit.judge import judge
from bookkit.readers import read_file

LLAMA_MARKDOWN = """\
ggml_cuda_init: found 1 CUDA devices:
  Device 0: NVIDIA GeForce RTX 4090, compute capability 8.9, VMM: yes
| model          |       size |     params | backend | ngl |          test |             t/s |
| -------------- | ---------: | ---------: | ------- | --: | ------------: | --------------: |
| llama 8B Q8_0  |   7.95 GiB |     8.03 B | CUDA    |  99 |        pp 512 | 9000.00 ± 12.00 |
warning: something | else
| llama 8B Q8_0  |   7.95 GiB |     8.03 B | CUDA    |  99 |         tg128 |   100.00 ± 0.10 |
| llama 8B Q8_0  |   7.95 GiB |     8.03 B | CUDA    |  99 | tg32 @ d16384 |    80.00 ± 0.10 |
| llama 8B Q8_0  |   7.95 GiB |     8.03 B | CUDA    |  99 |   pp512+tg128 |   480.00 ± 0.10 |

build: abc1234 (5000)
"""
LLAMA_TEST = {
    "build_commit": "abc1234",
    "cpu_info": "OpenBLAS, Some CPU",
    "gpu_info": "NVIDIA GeForce RTX 4090",
    "backends": "CUDA",
    "model_type": "llama 8B Q8_0",
    "model_size": 8532934912,
    "model_n_params": 8030261248,
    "n_threads": 8,
    "n_gpu_layers": 99,
    "flash_attn": 0,
    "n_prompt": 0,
    "n_gen": 128,
    "avg_ns": 1280000000,
    "avg_ts": 100.0,
}


def test_llama_bench_names_its_device_and_its_work(saved):
    report = judge(saved(LLAMA_MARKDOWN))
    prompt, short, deep = report.results
    assert [r.tokens_per_second for r in report.results] == approx([9000, 100, 80])
    assert (prompt.regime, short.regime, short.bandwidth.value) == ("compute", "memory", 1008e9)
    assert short.bytes == approx(7.95 * 2**30 * 7.505 / 8.03, rel=0.01)
    assert deep.kv_cache_bytes == approx(16400 * 131072, rel=1e-3)
    assert "line 9" in report.warnings[0]


@pytest.mark.parametrize("form", ["json", "lines", "csv", "logged", "sorted"])
def test_every_form_of_llama_bench_reads_alike(saved, form):
    tests = [LLAMA_TEST, LLAMA_TEST | {"flash_attn": 1, "avg_ts": 110.0}]
    rows = [LLAMA_TEST.keys(), *([f'"{v}"' for v in test.values()] for test in tests)]
    content = {
        "json": json.dumps(tests, indent=2),
        "lines": "\n".join(map(json.dumps, tests)),
        "csv": "\n".join(map(",".join, rows)),
        "logged": "load_backend: {loaded}\n[\n" + ",\nllama: busy\n".join(map(json.dumps, tests)),
        "sorted": json.dumps(tests, sort_keys=True),
    }[form]
    assert {r.name: r.tokens_per_second for r in judge(saved(content)).results} == {
        "llama 8B Q8_0 tg128, flash_attn=0": approx(100),
        "llama 8B Q8_0 tg128, flash_attn=1": approx(110),
    }


def test_llama_bench_with_no_layers_on_the_gpu_ran_on_the_cpu(saved):
    (record,) = read_file(saved(json.dumps(LLAMA_TEST | {"n_gpu_layers": 0}))).records
    assert (record.device, record.parameters["threads"]) == ("Some CPU", 8)


def test_an_unknown_mixture_of_experts_is_a_question(saved):
    path = saved(json.dumps(LLAMA_TEST | {"model_type": "newmoe 8B Q8_0", "model_n_params": 9e9}))
    with pytest.raises(InputError, match="--active-parameters"):
        judge(path)
    assert judge(path, active_parameters="1.8e9").result.bytes == approx(8532934912 / 5)


VLLM_RUN = {
    "model_id": "meta-llama/Llama-3.1-8B-Instruct",
    "completed": 100,
    "total_input_tokens": 100_000,
    "total_output_tokens": 20_000,
    "output_throughput": 2000.0,
    "total_token_throughput": 12000.0,
    "mean_tpot_ms": 10.0,
    "median_tpot_ms": 9.0,
}
VLLM_PRINTED = """\
Namespace(backend='vllm', model='meta-llama/Llama-3.1-8B-Instruct', tokenizer=None)
Traffic request rate: inf
============ Serving Benchmark Result ============
Successful requests:                     100
Total input tokens:                      100000
Total generated tokens:                  20000
Output token throughput (tok/s):         2000.00
Peak output token throughput (tok/s):    2900.00
Total Token throughput (tok/s):          12000.00
-----Time per Output Token (excl. 1st token)------
Mean TPOT (ms):                          10.00
Median TPOT (ms):                        9.00
==================================================
"""


@pytest.mark.parametrize("content", [json.dumps(VLLM_RUN), VLLM_PRINTED])
def test_vllm_counts_output_tokens_and_estimates_its_batch(saved, content):
    report = judge(saved(content), device="h100-sxm")
    assert (report.result.tokens_per_second, report.result.work.batch) == (approx(2000), 20)
    assert report.result.kv_cache_bytes == approx(20 * 1100 * 131072, rel=1e-2)
    assert "estimated" in report.warnings[0]
    one_replica = judge(saved(content), device="h100-sxm", batch=5).result
    assert (one_replica.seconds, one_replica.tokens_per_second) == approx((9e-3, 5 / 9e-3))


def nccl_log(rows, columns="redop root", ranks=4, first=""):
    devices = "".join(
        f"#  Rank {rank} Group  0 Pid 7 on node device {rank} [0x1b] NVIDIA H100 80GB HBM3\n"
        for rank in range(ranks)
    )
    timed = "time algbw busbw " + ("#wrong" if "root" in columns else "error")
    return f"{first}# Using devices\n{devices}#   size count type {columns} {timed} {timed}\n{rows}"


@pytest.mark.parametrize(
    ("cells", "columns", "bus", "kind"),
    [
        ("sum -1", "redop root", 150, "all-reduce"),
        ("sum", "redop", 150, "all-reduce"),
        ("sum -1", "redop root", 75, "reduce-scatter"),
        ("none -1", "redop root", 75, "all-gather"),
        ("", "redop", 75, "all-gather"),
        ("none 0", "redop root", 100, "broadcast"),
        ("sum -1", "redop root", 100, "send-receive"),
    ],
)
def test_a_collective_is_told_by_its_bus_bandwidth(saved, cells, columns, bus, kind):
    row = f"  100000000 25000000 float {cells} 1000.0 100.00 {bus} 0  2000 50.00 {bus / 2} 0\n"
    result = judge(saved(nccl_log(row, columns))).result
    assert (result.work.kind.name, result.count, result.seconds) == (kind, 4, 1e-3)
    assert result.fraction_of_bound == approx(bus / 450)


def test_nccl_rows_that_hold_no_result_are_named(saved):
    rows = (
        "  0 0 float none -1 9.0 0.00 0.00 0 9.0 0.00 0.00 0\n"
        "  1000 250 float none -1node:7:7 [0] NCCL INFO Connected all rings\n"
        "  10.0 0.10 0.08 0 10.0 0.10 0.08 0\n"
        "  2000 500 float none -1 10.0 0.20 0.15 12 10.0 0.20 0.15 0\n"
        "  4000 1000 float none -1 10.0 0.4\n"
    )
    report = judge(saved(nccl_log(rows, first="# Collective test starting: alltoall_perf\n")))
    assert (report.result.name, report.result.seconds) == ("all-to-all 1000 B", 1e-5)
    for warning, why in zip(report.warnings, ["nothing", "wrong", "cut short"], strict=False):
        assert why in warning


def test_nccl_tests_json(saved):
    device = {"group": 0, "hostname": "node", "device_info": "NVIDIA H100 80GB HBM3"}
    timed = {"time": 1000.0, "alg_bw": 100.0, "bus_bw": 150.0, "nwrong": None}
    row = {"size": 10**8, "type": "float", "redop": "sum", "root": "    -1", "out_of_place": timed}
    document = {
        "config": {"devices": [device | {"rank": rank} for rank in range(4)]},
        "results": [row | {"experiment_name": "AllReduce"}],
    }
    assert judge(saved(json.dumps(document))).result.fraction_of_bound == approx(150 / 450)


NCU_TEXT = """\
==PROF== Connected to process 9 (/tmp/a.out)
time: 3 s
[9] a.out@127.0.0.1
  gemm_128x128x32(float *, int) (8, 8, 1)x(256, 1, 1), Context 1, Stream 7, Device 0, CC 8.0
    Section: GPU Speed Of Light Throughput
    Memory Throughput                   %        12.00
    Duration                      usecond     1,250.00
    Section: Memory Workload Analysis
    Memory Throughput        Gbyte/second        16.00
"""
NCU_HEAD = '"ID","Process ID","Process Name","Host Name","Kernel Name","Grid Size",'
NCU_ROW = '"0","9","a.out","127.0.0.1","gemm_128x128x32(float *, int)","(8, 8, 1)",'
NCU_DETAILS = (
    f'time: 3 s\n{NCU_HEAD}"Section Name","Metric Name","Metric Unit","Metric Value","Rule Name"\n'
    f'{NCU_ROW}"Speed Of Light","Duration","ns","1,250,000"\n'
    f'{NCU_ROW}"Command line","dram__bytes.sum","Mbyte","20"\n'
)
NCU_RAW = (
    f'{NCU_HEAD}"dram__bytes_read.sum","dram__bytes_write.sum","gpu__time_duration.sum"\n'
    f'"","","","","","","Mbyte","Kbyte","ms"\n{NCU_ROW}"19.5","500","1.25"\nDone.\n'
)
NCU_GERMAN = NCU_TEXT.replace("1,250.00", "1.250,00").replace(".00", ",00")


@pytest.mark.parametrize("content", [NCU_TEXT, NCU_DETAILS, NCU_RAW, NCU_GERMAN])
def test_nsight_compute_gives_a_time_and_traffic_and_asks_for_the_work(saved, content):
    report = judge(saved(content))
    result = report.result
    assert (result.seconds, result.measured_bytes) == approx((1.25e-3, 20e6))
    assert result.verdict is None and "--shape" in report.warnings[-1]
    work = {"device": "a100-80gb", "kernel": "gemm", "dtype": "fp32"}
    judged = judge(saved(content), shape=1000, **work).result
    assert (judged.bytes, judged.measured_bytes, judged.verdict) == (12e6, 20e6, "below-bound")
    with pytest.raises(InputError, match="needs a shape"):
        judge(saved(content), **work)


def nvbench_json(as_lists):
    def listing(key, entries):
        return [{key: name, **entry} for name, entry in entries.items()] if as_lists else entries

    def summary(value):
        entry = {"value": {"type": "float64", "value": str(value)}}
        return {"data": listing("name", entry)} if as_lists else entry

    tags = ["nv/cold/walltime", "nv/cold/time/gpu/mean", "nv/cold/bw/global/bytes_per_second"]
    if not as_lists:
        tags = ["Walltime", "Average GPU Time (Cold)", "Average Global Memory Throughput"]
    summaries = listing("tag", dict(zip(tags, map(summary, (7, 0.002, 2e11)), strict=True)))
    axes = listing("name", {"T": {"type": "string", "value": "U8"}})
    states = {
        "T=U8": {"device": 0, "axis_values": axes, "summaries": summaries},
        "T=U16": {"device": 0, "is_skipped": True, "summaries": None},
    }
    device = {"id": 0, "name": "Some GPU", "global_memory_bus_bandwidth": 8e11}
    benchmark = {"name": "copy", "states": listing("name", states)}
    return json.dumps({"devices": [device], "benchmarks": [benchmark]})


NVBENCH_CSV = """\
Benchmark,Device,Device Name,T,Skipped,Samples,CPU Time (sec),Noise,GPU Time (sec),Noise,\
GlobalMem BW (bytes/sec),BWUtil,Samples,Batch GPU (sec)
copy,0,Some GPU,U8,No,250,0.0021,0.01,0.002,0.01,200000000000,0.25,260,0.0019
copy,0,Some GPU,U16,Yes,,,,,,,,,
"""
# The first versions print percentages, under other headings.
NVBENCH_OLD_CSV = (
    NVBENCH_CSV.replace("BWUtil", "BWPeak (%)").replace("Noise", "Noise (%)").replace("0.25", "25")
)
NVBENCH_MARKDOWN = """\
# Devices
## [0] `Some GPU`
* Global Memory Bus Peak: 800 GB/sec (4096-bit DDR @781MHz)
# Benchmark Results
## copy
### [0] Some GPU
|  T  | Samples | CPU Time | Noise | GPU Time | Noise | GlobalMem BW | BWUtil |
|-----|---------|----------|-------|----------|-------|--------------|--------|
|  U8 |    250x | 2.100 ms | 1.00% | 2.000 ms | 1.00% | 200.000 GB/s | 25.00% |
"""


@pytest.mark.parametrize(
    "content",
    [nvbench_json(True), nvbench_json(False), NVBENCH_CSV, NVBENCH_OLD_CSV, NVBENCH_MARKDOWN],
)
def test_nvbench_states_its_traffic_and_its_roof(saved, content):
    result = judge(saved(content)).result
    assert (result.name, result.seconds, result.bytes) == ("copy T=U8", 2e-3, 4e8)
    assert result.fraction_of_bound == approx(0.25)


def test_nvbench_adds_each_later_benchmarks_columns_at_the_right(saved):
    content = (
        "Benchmark,Device,Device Name,Bytes (pow2),Bytes,Skipped,Samples,CPU Time (sec),"
        "GPU Time (sec),Clock Rate,Hits,Tile,Samples,CPU Time (sec)\n"
        "copy,0,Some GPU,2^10,1024,No,250,0.0021,0.002,1409812345.6,0.31,,,\n"
        "copy,0,Some GPU,2^11,2048,No,250,0.0041,0.004,1408000000.1,0.33,,,\n"
        "sort,,,,,No,,,,,,16,90,0.5\n"
        "copy,0,Some GPU,pair<int, int>,1,No,250,0.0021,0.002,1409812345.6,0.31,,,\n"
    )
    reading = read_file(saved(content))
    assert {record.name: record.samples for record in reading.records} == {
        "copy Bytes=1024": (0.002,),
        "copy Bytes=2048": (0.004,),
        "sort Tile=16": (0.5,),
    }
    assert reading.notes == ["Left out line 5: a cell holds a comma."]


def test_nvbench_prints_a_table_of_its_own_for_the_cpu(saved):
    table = "## sort\n| N | Samples | CPU Time | Noise |\n|---|\n| 8 | 90x | 5.000 ms | 1.00% |\n"
    _, record = read_file(saved(NVBENCH_MARKDOWN + table)).records
    assert (record.name, record.samples, record.device) == ("sort N=8", (5e-3,), None)


def cutlass_csv(name, element, op_class, disposition="passed"):
    return (
        "Problem,Provider,OperationKind,Operation,Disposition,Status,m,n,k,A,B,C,D,batch_count,"
        "op_class,Bytes,Flops,Flops/Byte,Runtime,GB/s,GFLOPs\n"
        f"1,CUTLASS,gemm,cutlass_{name}_128x128_nn,{disposition},success,4000,4000,4000,"
        f"{element}:column,{element}:row,f32:column,f32:column,1,{op_class},"
        "192000000,128032000000,666,10,17.88,12803\n"
    )


@pytest.mark.parametrize(
    ("name", "element", "op_class", "peak"),
    [
        ("simt_sgemm", "f32", "simt", 19.5e12),
        ("tensorop_s1688tf32gemm", "f32", "tensorop", 156e12),
        ("tensorop_s1688bf16gemm", "f32", "tensorop", 312e12),
        ("tensorop_s16816gemm_f16", "f16", "tensorop", 312e12),
        ("simt_dgemm", "f64", "simt", 9.7e12),
    ],
)
def test_cutlass_is_held_to_the_unit_that_its_kernel_uses(saved, name, element, op_class, peak):
    result = judge(saved(cutlass_csv(name, element, op_class)), device="a100-80gb").result
    assert (result.seconds, result.peak_flop_per_second) == (0.01, approx(peak, rel=0.01))
    assert result.flop == approx(128e9, rel=1e-3)


def test_what_cutlass_prints_and_a_wrong_result(saved):
    printed = (
        "  Problem ID: 1\n   Provider: CUTLASS\n   OperationKind: conv2d\n"
        "   Operation: cutlass_tensorop_fprop\n   Status: Success\n   Disposition: Not verified\n"
        "   Arguments: --n=8 --k=64 --Activation=f16:nhwc --Filter=f16:nhwc  \\\n"
        "              --Output=f32:nhwc --op_class=tensorop\n"
        "   Bytes: 2000000  bytes\n   FLOPs: 3000000000  flops\n   FLOPs/Byte: 1500\n"
        "   Runtime: 0.02  ms\n   Memory: 93.13 GiB/s\n"
    )
    result = judge(saved(printed), device="a100-80gb").result
    assert (result.seconds, result.flop, result.bytes, result.work.dtype) == (
        2e-5,
        3e9,
        2e6,
        "fp16",
    )
    with pytest.raises(InputError, match=r"line 2.*incorrect"):
        read_file(saved(cutlass_csv("simt_sgemm", "f32", "simt", "incorrect")))


CUTLASS_PRINTED = """\
=============================
  Problem ID: 1
        Tags: build:{}

        Provider: \x1b[1;37mCUTLASS\x1b[0m
   OperationKind: \x1b[1;37mgemm\x1b[0m
       Operation: cutlass_simt_sgemm_64x64_8x2_nn_align1

          Status: \x1b[1;37mSuccess\x1b[0m
    Verification: \x1b[1;37mON\x1b[0m
     Disposition: \x1b[1;32mPassed\x1b[0m

          cuBLAS: Passed

       Arguments: --gemm_kind=universal --m=1000 --n=2000 --k=500 --A=f32:column  \\
                  --B=f32:column --C=f32:column --batch_count=1 --op_class=simt

           Bytes: 14000000  bytes
           FLOPs: 2004000000  flops
           FLOPs/Byte: 143

         Runtime: {}  ms
          Memory: 65.1926 GiB/s

            Math: 10020 GFLOP/s
"""


def test_cutlass_runs_with_other_tags_are_not_repeats(saved):
    log = CUTLASS_PRINTED.format("old", 0.4) + CUTLASS_PRINTED.format("new", 0.2)
    results = judge(saved(log), device="a100-80gb").results
    assert [(r.seconds, r.work.shape) for r in results] == [
        (time, (1000, 2000, 500)) for time in (4e-4, 2e-4)
    ]


def test_triton_has_a_column_for_each_provider(saved):
    content = "M,N,K,torch.compile (TFLOPS),Triton (TFLOPS)\n1000.000,1000.000,1000.000,2.0,4.0\n"
    report = judge(saved(content), peak="8TFLOP/s", kernel="gemm", dtype="fp16")
    assert [(r.name, r.seconds) for r in report.results] == [
        ("torch.compile, gemm 1000x1000x1000", approx(1e-3)),
        ("Triton, gemm 1000x1000x1000", approx(5e-4)),
    ]


def test_tritons_printed_tables_keep_their_titles_and_their_cases(saved):
    table = (
        "    N_CTX  window  Flash 2 (Time (ms))\n0  1024.0    64.0   1.0\n1  1024.0   128.0   2.0\n"
    )
    content = "".join(f"attn-batch4-head8-d64-causal={flag}:\n{table}" for flag in (False, True))
    report = judge(saved(content), device="a100-80gb", kernel="attention", dtype="fp16")
    assert [r.seconds for r in report.results] == [1e-3, 2e-3] * 2
    assert {r.work.shape for r in report.results} == {(4, 8, 1024, 64)}
    assert report.results[2].flop == approx(report.results[0].flop / 2, rel=0.01)


@pytest.mark.parametrize(
    "content",
    ["N,Torch,Triton\n64.0,1.5,3.0\n", "add:\n      N  Torch  Triton\n0  64.0  1.5  3.0\n"],
)
def test_an_older_triton_file_is_a_question_that_columns_answer(saved, content):
    with pytest.raises(InputError, match=r"no unit.*'N,Torch \(TFLOP/s\),Triton \(TFLOP/s\)'"):
        read_file(saved(content))
    report = judge(saved(content), columns="N,Torch (GB/s),Triton (GB/s)", bandwidth="6GB/s")
    assert [result.fraction_of_bound for result in report.results] == [0.25, 0.5]


@pytest.mark.parametrize(
    ("size", "header"),
    [
        ("Array size = 1000000 (elements), Offset = 0 (elements)", "Best Rate MB/s"),
        ("Array size = 1000000, Offset = 0", "Rate (MB/s)"),
    ],
)
def test_stream_needs_only_a_roof(saved, size, header):
    content = (
        f"This system uses 4 bytes per array element.\n{size}\nNumber of Threads counted = 2\n"
        f"Function    {header}  Avg time     Min time     Max time\n"
        "Copy:           20000.0     0.0005     0.0004     0.0006\n"
        "Triad:          30000.0     0.0005     0.0004     0.0006\n"
    )
    copy, triad = judge(saved(content), bandwidth="40GB/s").results
    assert (copy.bytes, copy.fraction_of_bound) == (8e6, approx(0.5))
    assert (triad.name, triad.seconds, triad.measurement.threads) == ("Triad 1000000", 4e-4, 2)


BABEL = "Running {}\nPrecision: double\nArray size: {}\nUsing CUDA device Tesla T4\n{}\n"
BABEL_TABLE = "Function    {}  Min (sec)   Max         Average\nTriad       {}  0.00503     0.00510"


@pytest.mark.parametrize(
    "content",
    [
        BABEL.format("", "268.4 MB (=0.3 GB)", BABEL_TABLE.format("MBytes/sec", "160000.000")),
        BABEL.format("", "256.0 MiB (=0.2 GiB)", BABEL_TABLE.format("MiBytes/sec", "152587.891")),
        BABEL.format("", "268.4 MB", BABEL_TABLE.format("GB/s", "160.000")),
        BABEL.format("triad 100 times", "268.4 MB", "Bandwidth (GB/s):  160.000"),
        "Using CUDA device Tesla T4\n"
        "phase,n_elements,sizeof,max_mbytes_per_sec,runtime\nInit,33554432,8,900.1,0.9\n"
        "function,num_times,n_elements,sizeof,max_mbytes_per_sec,min_runtime\n"
        "Triad,100,33554432,8,160000,0.005\n",
        "Using CUDA device Tesla T4\nfunction,num_times,n_elements,sizeof,max_MB_per_sec\n"
        "Triad,100,33554432,8,1.6e+05\n",
    ],
)
def test_babelstream_names_its_device(saved, content):
    result = judge(saved(content)).result
    assert (result.bytes, result.achieved_byte_per_second) == (3 * 2**28, approx(160e9))
    assert result.fraction_of_bound == approx(0.5)


def test_babelstreams_csv_keeps_each_runs_device_and_a_failed_check(saved):
    run = (
        "Using CUDA device {}\nfunction,num_times,n_elements,sizeof,gbytes_per_sec,runtime\n"
        "Triad,100,33554432,8,160,0.5\n"
    )
    log = run.format("Tesla T4") + "Validation failed on a[].\n" + run.format("NVIDIA L4")
    reading = read_file(saved(log))
    assert [(r.device, r.rate.value, r.statistic) for r in reading.records] == [
        (device, 160e9, "mean") for device in ("Tesla T4", "NVIDIA L4")
    ]
    assert "failed on line 4" in reading.notes[0]
