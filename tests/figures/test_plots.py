import base64
import io
import itertools
import subprocess
import sys

import matplotlib
import nbformat
import numpy as np
import pytest
from matplotlib.colors import to_rgb
from matplotlib.text import Text
from nbclient import NotebookClient
from PIL import Image

from bookkit import figures
from bookkit.errors import InputError
from bookkit.figures import Bar, Point, Roof, Series
from bookkit.figures.diagram import Shape
from bookkit.figures.output import render
from bookkit.figures.style import text_color

ROOF = Roof("FP32", 1e13, 5e11)


def test_importing_draws_nothing():
    code = "import sys, bookkit.figures; assert not {'matplotlib', 'IPython'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_a_notebook_gets_one_output_with_picture_and_digest():
    source = (
        "from bookkit.figures import *\nshow(roofline([Roof('FP32', peak=1e13, bandwidth=5e11)]))"
    )
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source)])
    (output,) = NotebookClient(notebook).execute().cells[0].outputs
    assert output.data["text/plain"] == figures.digest(figures.roofline([ROOF]))
    png = base64.b64decode(output.data["image/png"])
    assert len(png) < 40_000
    # An opaque ground keeps the ink visible on a dark page.
    assert Image.open(io.BytesIO(png)).convert("RGBA").getpixel((0, 0)) == (255, 255, 255, 255)


def test_a_roof_bends_at_its_ridge():
    slope, flat = (line.get_xydata() for line in figures.roofline([ROOF]).axes[0].lines)
    assert slope[:, 1] == pytest.approx(5e11 * slope[:, 0])
    assert tuple(slope[-1]) == tuple(flat[0]) == (20, 1e13)
    assert flat[-1, 1] == 1e13


def test_crowded_labels_stay_apart_and_inside():
    points = [Point(f"kernel {i}", 80, 1e12 * 1.1**i, 9e11, 2e12) for i in range(4)]
    fig = figures.roofline([ROOF, Roof("TF32", 8e13, 5e11)], points, mark_ridges=True)
    render(fig)
    ax = fig.axes[0]
    boxes = [Text.get_window_extent(label) for label in ax.texts if label.get_visible()]
    assert len(boxes) == 9
    assert not any(a.overlaps(b) for a, b in itertools.combinations(boxes, 2))
    assert all(ax.bbox.padded(2).contains(*corner) for box in boxes for corner in box.corners())


def test_a_crowd_of_points_gets_one_label():
    fig = figures.roofline([ROOF], [Point(str(i), i, 1e11) for i in range(1, 2001)])
    assert "line '2,000 results', 2000 points" in figures.digest(fig)


@pytest.mark.filterwarnings("error")
def test_a_users_text_stays_text(tmp_path):
    name = "$\\frac{$ <b>&\x1b[31m 行列" + "x" * 500
    for fig in (
        figures.roofline([ROOF], [Point(name, 1, 1e11)]),
        figures.bars([Bar(name, 1)], axis=(name, "s")),
    ):
        figures.save(fig, tmp_path / "plot.svg")
        svg = (tmp_path / "plot.svg").read_text(encoding="utf-8")
        assert repr("$\\frac{$ <b>&")[:-1] in figures.digest(fig)
        assert "<b>" not in svg
        assert "\x1b" not in svg


def test_saving_picks_the_format_from_the_name(tmp_path):
    fig = figures.distributions({"warm": [1e-3, 2e-3, 4e-3]}, axis=("Time", "s"))
    figures.save(fig, tmp_path / "plot.PDF")
    assert (tmp_path / "plot.PDF").read_bytes().startswith(b"%PDF")
    with pytest.raises(InputError, match=r"\.png, \.svg or \.pdf"):
        figures.save(fig, tmp_path / "plot.csv")
    assert not (tmp_path / "plot.csv").exists()


def test_the_readers_settings_are_left_alone():
    with matplotlib.rc_context({"axes.facecolor": "black"}):
        _, ax = figures.figure()
        assert matplotlib.rcParams["axes.facecolor"] == "black"
    assert ax.get_facecolor() == (1, 1, 1, 1)


@pytest.mark.parametrize(
    ("ends", "unit", "scale", "label", "ticks"),
    [
        ((1e-6, 1e-3), "s", "log", "V", ["1 µs", "10 µs", "100 µs", "1 ms"]),
        ((0, 4e10), "B/s", "linear", "V (GB/s)", ["0", "10", "20", "30", "40"]),
        ((2**19, 2**21), "bytes2", "log", "V", ["512 KiB", "1 MiB", "2 MiB"]),
        ((1e11, 1e12), "FLOP/s", "log", "V (GFLOP/s)", ["100", "200", "500", "1000"]),
        ((0, 0.6), "fraction", "linear", "V", ["0%", "20%", "40%", "60%"]),
        ((1, 3), "", "linear", "V", ["1", "2", "3"]),
        ((1e-9, 1e-6), "", "log", "V", ["10⁻⁹", "10⁻⁸", "10⁻⁷", "10⁻⁶"]),
    ],
)
def test_ticks_know_their_unit(ends, unit, scale, label, ticks):
    _, ax = figures.figure()
    ax.plot(ends, [0, 1])
    figures.unit_axis(ax, "x", "V", unit, scale)
    low, high = ax.get_xlim()
    shown = [t.get_text() for t in ax.get_xticklabels() if low <= t.get_position()[0] <= high]
    assert (ax.get_xlabel(), shown) == (label, ticks)


def test_ticks_follow_limits_that_are_widened_afterwards():
    ax = figures.sweep([Series("a", [1, 1000], [1, 2])], x=("N", ""), y=("T", "s")).axes[0]
    ax.set_xlim(0.01, 1e5)
    assert [tick for tick in ax.get_xticks() if 0.01 <= tick <= 1e5] == pytest.approx(
        np.geomspace(0.01, 1e5, 8)
    )


@pytest.mark.parametrize("samples", [[3e-6] * 5, [1e-6, 2e-6, 2e-6, 9e-3]])
def test_a_histogram_counts_every_sample(samples):
    (steps,) = figures.histogram(samples, axis=("Time", "s")).axes[0].patches
    assert steps.get_data().values.sum() == len(samples)


@pytest.mark.parametrize(
    "draw",
    [
        lambda: figures.roofline([]),
        lambda: figures.roofline([ROOF], [Point("copy", 0, 0)]),
        lambda: figures.sweep([Series("a", [1, 2], [1])], x=("N", ""), y=("T", "s")),
        lambda: figures.sweep([Series("a", [1, 2], [1, -1])], x=("N", ""), y=("T", "s")),
        lambda: figures.bars([], axis=("T", "s")),
        lambda: figures.histogram([1, float("nan")], axis=("T", "s")),
    ],
)
def test_what_cannot_be_drawn_is_refused(draw):
    with pytest.raises(InputError):
        draw()


def test_arrows_start_on_the_edge():
    assert Shape(0, 0, 4, 2).edge_towards(Shape(8, 2, 1, 1)) == (2, 0.5)
    assert Shape(0, 0, 10, 10, True).edge_towards(Shape(6, 8, 1, 1)) == (3, 4)


def test_labels_have_contrast_and_series_differ_without_colour():
    for color in figures.COLORS:
        linear = ((np.array(to_rgb(text_color(color))) + 0.055) / 1.055) ** 2.4
        assert 1.05 / (linear @ [0.2126, 0.7152, 0.0722] + 0.05) >= 4.5
    indices = range(len(figures.COLORS))
    assert len({figures.series_style(i)["linestyle"] for i in indices}) == len(indices)
    assert len({figures.series_style(i, markers=True)["marker"] for i in indices}) == len(indices)
