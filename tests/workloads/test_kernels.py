"""Each kernel's counts against hand calculations, published figures and PyTorch's own counter."""

import needs
import pytest
from pytest import approx

from bookkit.errors import InputError
from bookkit.workloads.collectives import COLLECTIVES
from bookkit.workloads.kernels import KERNELS

# The kernel, its shape and options, and its FLOP and bytes in FP32.
CASES = [
    ("gemm", (2, 3, 5), {}, 60, 4 * (10 + 15 + 6)),
    ("gemm", (2, 3, 5), {"batch": 7}, 420, 28 * 31),
    ("gemm", (2, 3, 5), {"backward": True}, 120, 4 * (31 + 25)),
    ("gemm", (2, 3, 5), {"out_dtype": "fp64"}, 60, 4 * 25 + 8 * 6),
    ("dot", (10,), {"out_dtype": "fp64"}, 20, 80),
    ("gemv", (3, 5), {}, 30, 4 * 23),
    ("attention", (2, 4, 8, 16), {}, 32768, 4 * 4096),
    ("attention", (2, 4, 8, 16), {"causal": True}, 16384, 4 * 4096),
    ("attention", (2, 4, 8, 16), {"kv_heads": 1}, 32768, 4 * 2560),
    ("attention", (2, 4, 8, 16), {"causal": True, "backward": True}, 32768, 4 * 7168),
    ("attention", (1, 1, 2, 16), {"causal": True, "kv_length": 10}, 64 * 18, 4 * 384),
    ("conv", (1, 2, 8, 8), {"filter": 3, "out_channels": 4}, 2 * 64 * 72, 4 * (128 + 72 + 256)),
    ("conv", (1, 2, 8, 8), {"filter": 1, "stride": 2}, 2 * 16 * 4, 4 * (32 + 4 + 32)),
    ("conv", (1, 4, 10), {"filter": 3, "groups": 2, "padding": 0}, 2 * 8 * 24, 4 * (40 + 24 + 32)),
    ("depthwise", (2, 32, 512, 512), {"filter": (3, 3)}, 301_989_888, 134_218_880),
    ("softmax", (3, 5), {}, 75, 120),
    ("layernorm", (3, 5), {}, 105, 160),
    ("rmsnorm", (3, 5), {}, 60, 140),
    ("batchnorm", (2, 3, 4, 4), {}, 7 * 96, 4 * 198),
    ("spmv", (10_000,), {"nonzeros": 0.001}, 200_000, 920_000),
    ("spmm", (4, 3, 5), {"nonzeros": 6}, 36, 48 + 16 + 60 + 48),
    ("stencil", (10, 10), {}, 500, 800),
    ("stencil", (10, 10, 10), {"points": 27}, 27_000, 8000),
    ("copy", (10,), {}, 0, 80),
    ("fill", (10,), {}, 0, 40),
    ("scale", (10,), {}, 10, 80),
    ("add", (10,), {}, 10, 120),
    ("affine", (10,), {}, 20, 80),
    ("triad", (10,), {}, 20, 120),
    ("dot", (10,), {}, 20, 80),
    ("sum", (10,), {}, 10, 40),
]


def test_every_kernel_has_a_case():
    assert {case[0] for case in CASES} == set(KERNELS)


@pytest.mark.parametrize(("name", "shape", "options", "flop", "traffic"), CASES)
def test_the_counts_and_the_formulas_that_are_shown(name, shape, options, flop, traffic):
    work = KERNELS[name].workload(shape, "fp32", **options)
    assert (work.flop, work.traffic_bytes) == (flop, traffic)
    sizes = work.detail.sizes
    for formula, expected in zip(KERNELS[name].formulas(work.detail), (flop, traffic), strict=True):
        python = formula.text(sizes).replace("·", "*").replace("²", "**2").replace("−", "-")
        assert eval(python, {}, sizes) == approx(expected)


def test_a_formula_reads_as_a_person_would_write_it():
    call = KERNELS["attention"].workload((2, 4, 8, 16), "bf16", causal=True).detail
    assert [formula.text(call.sizes) for formula in KERNELS["attention"].formulas(call)] == [
        "2·b·h·L²·d",
        "4·b·h·L·d·w",
    ]


@pytest.mark.parametrize(
    "options",
    [
        {"stride": 1, "padding": 1},
        {"stride": (2, 3), "padding": 0, "groups": 2},
        {"stride": 2, "padding": (1, 2), "dilation": 2, "groups": 4},
    ],
)
def test_a_convolution_has_the_flop_that_pytorch_counts(options):
    torch = needs.module("torch")
    from torch.utils.flop_counter import FlopCounterMode

    layer = torch.nn.Conv2d(4, 8, (3, 5), bias=False, **options)
    with FlopCounterMode(display=False) as counter:
        output = layer(torch.zeros(2, 4, 17, 23))
    work = KERNELS["conv"].workload(
        (2, 4, 17, 23), "fp32", filter=(3, 5), out_channels=8, **options
    )
    assert (work.flop, work.written_bytes) == (counter.get_total_flops(), 4 * output.numel())


@pytest.mark.parametrize(
    ("name", "shape", "options", "message"),
    [
        ("conv", (1, 4, 8, 8), {}, "--filter"),
        ("conv", (1, 4, 8, 8), {"filter": 3, "groups": 3}, "must divide"),
        ("conv", (1, 4, 8, 8), {"filter": 9, "padding": 0}, "does not fit"),
        ("conv", (1, 4, 8, 8), {"filter": (3, 3, 3)}, "3 sizes"),
        ("attention", (1, 6, 8, 8), {"kv_heads": 4}, "must divide"),
        ("attention", (1, 6, 8, 8), {"kv_length": 4, "causal": True}, "less than"),
        ("spmv", (10,), {}, "--nonzeros"),
        ("spmv", (10,), {"nonzeros": 101}, "no room"),
        ("gemm", (10,), {"causal": True}, "--causal does not apply"),
        ("copy", (10,), {"backward": True}, "--backward does not apply"),
    ],
)
def test_an_impossible_call_is_refused(name, shape, options, message):
    with pytest.raises(InputError, match=message):
        KERNELS[name].workload(shape, "fp32", **options)


@pytest.mark.parametrize(
    ("name", "factor"),
    [
        ("all-reduce", 1.75),
        ("all-gather", 0.875),
        ("reduce-scatter", 0.875),
        ("all-to-all", 0.875),
        ("broadcast", 1),
    ],
)
def test_a_link_carries_what_nccl_tests_counts_as_bus_traffic(name, factor):
    assert COLLECTIVES[name].workload(1000, 8).link_bytes == 1000 * factor
