import sys

import needs
import pytest

from bookkit.errors import InputError
from bookkit.judge import judge
from bookkit.judge.profiling import profile

ROOFS = {"peak": "10TFLOP/s", "bandwidth": "400GB/s"}


@pytest.fixture(scope="module")
def torch():
    return needs.module("torch")


def flop_of(report, group):
    results = (each for each in report.results if each.record.group == group)
    return sum(each.flop * each.calls for each in results)


def test_a_module_on_a_real_trace(torch):
    model = torch.nn.Sequential(torch.nn.Linear(64, 256), torch.nn.GELU(), torch.nn.LayerNorm(256))
    report = profile(model, torch.ones(128, 64), steps=4, **ROOFS)
    results = {result.name: result for result in report.results}
    product = results["aten::addmm 128x256x64 fp32"]
    assert (product.calls, product.flop, product.verdict) == (4, 2 * 128 * 256 * 64, "below-bound")
    assert results["aten::gelu 128x256 fp32"].bytes == 2 * 4 * 128 * 256
    assert results["aten::native_layer_norm 128x256 fp32"].calls == 4
    timeline = report.timeline
    assert 0 < timeline.counted_seconds < timeline.busy_seconds < timeline.span_seconds
    # Operators nest, and yet their times add up to the busy time.
    total = sum(result.total_seconds for result in report.results)
    assert total == pytest.approx(timeline.busy_seconds, rel=1e-3)
    assert "<table>" in report._repr_html_()
    assert "addmm" in report._repr_html_()


def test_a_training_step_has_the_flop_that_pytorch_counts(torch):
    from torch.utils.flop_counter import FlopCounterMode

    nn = torch.nn
    model = nn.Sequential(
        nn.Conv2d(3, 8, 3, stride=2, padding=1),
        nn.Conv2d(8, 4, (3, 1), dilation=2),
        nn.ConvTranspose2d(4, 6, 4, stride=2, padding=1),
        nn.Linear(16, 5),
    )

    def step(x, *, scale):
        (model(x).sum() * scale).backward()

    x = torch.ones(2, 3, 16, 16)
    with FlopCounterMode(display=False) as counter:
        step(x, scale=2)
    report = profile(step, x, keywords={"scale": 2}, steps=1, **ROOFS)
    assert flop_of(report, "convolution") + flop_of(report, "product") == counter.get_total_flops()


def test_attention_forward_and_backward(torch):
    q = torch.ones(2, 4, 32, 16, requires_grad=True)

    def step():
        torch.nn.functional.scaled_dot_product_attention(q, q, q, is_causal=True).sum().backward()

    assert flop_of(profile(step, steps=1, **ROOFS), "attention") == 3 * 2 * 2 * 4 * 32 * 32 * 16


def test_with_no_profile_it_gives_the_times_and_says_how_to_get_verdicts(torch):
    report = profile(torch.relu, torch.ones(1000))
    assert not any(result.verdict for result in report.results)
    assert "bookkit measure" in report.warnings[0]


def test_a_real_trace_without_shapes(torch, tmp_path):
    with torch.profiler.profile() as profiler:
        torch.ones(64, 64) @ torch.ones(64, 64)
    profiler.export_chrome_trace(str(tmp_path / "trace.json.gz"))
    report = judge(tmp_path / "trace.json.gz")
    assert "aten::mm" in [result.name for result in report.results]
    assert "record_shapes=True" in report.text()


def test_what_cannot_be_profiled(monkeypatch):
    with pytest.raises(InputError, match="Pass a module or a function"):
        profile("model.pt")
    with pytest.raises(InputError, match="Unknown device"):
        profile(pytest.fail, device="nonesuch")
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(InputError, match="needs PyTorch"):
        profile(print)


def test_a_device_whose_kernels_are_not_recorded_is_not_judged_as_the_cpu(torch):
    with pytest.raises(InputError, match="no kernels on meta"):
        profile(torch.relu, torch.ones(1000, device="meta"))


def test_a_sparse_tensor_is_not_counted_as_dense(torch):
    report = profile(torch.ones(64, 64).add_, torch.eye(64).to_sparse(), steps=1)
    (added,) = (result for result in report.results if result.operator == "aten::add_")
    assert (added.bytes, added.name) == (None, "aten::add_ 64x64, 64x64 fp32/sparse")
