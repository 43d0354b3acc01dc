"""A project of someone's own, with code of every kind that a book can have."""

import json

from bookkit.files import write_json, write_text
from bookkit.registry import Draft

CONFIG = """\
title: A Paper
author: Its authors
copyright: "2027"
bookkit:
  code: {code}
  names: names.txt
  devices: devices
  version: 2.10
  address: https://paper.example/
"""
FUNCTIONS = """\
from bookkit.registry import claim_function

from ..arithmetic import FACTOR


@claim_function()
def ridge(intensity, bandwidth):
    return {"peak_flop_per_second": FACTOR * intensity * bandwidth}
"""
PROTOCOL = '''\
"""A sum of a few numbers."""

TRAFFIC_BOUNDARY = "Not counted"


def measure(run):
    run.time("sum", lambda: sum(range(100)), repetitions=3)
'''
DEVICE = """\
format_version: 1
name: Widget 9000
vendor: Widget
kind: gpu
default_peaks: [fp32_vector]
facts:
  fp32_vector: {value: 2, unit: TFLOP/s, source: sheet}
  memory_bandwidth: {value: 100, unit: GB/s, source: sheet}
sources:
  sheet: {title: The datasheet, url: "https://widget.example/sheet", from_vendor: true}
"""
PAGE = """\
# A Paper

Under ZX81, a Widget 9000 moves [100 GB/s](device:widget#memory_bandwidth) in FP32. A ridge of
[20 FLOP/B](claim:c01-roofline-001#machine_balance_flop_per_byte) needs a peak of
[2 TFLOP/s](claim:c01-mine-001#peak_flop_per_second).
"""
CLAIM = {
    "format_version": 1,
    "id": "c01-mine-001",
    "kind": "model",
    "statement": "The peak that gives the widget the packaged book's ridge.",
    "function": "roofline.ridge",
    "inputs": {
        "intensity": {"ref": "claim:c01-roofline-001#machine_balance_flop_per_byte"},
        "bandwidth": {"ref": "device:widget#memory_bandwidth"},
    },
    "assumptions": ["Both roofs can be reached."],
}


def write_project(root, code="analysis", factor=1):
    texts = {
        "_config.yml": CONFIG.format(code=code),
        "_toc.yml": "format: jb-article\nroot: index\n",
        "index.md": PAGE,
        "names.txt": "ZX81\n",
        "devices/widget.yaml": DEVICE,
        "claims/c01-mine-001.json": json.dumps(CLAIM),
        f"{code}/arithmetic.py": f"FACTOR = {factor}\n",
        f"{code}/claims/roofline.py": FUNCTIONS,
        f"{code}/protocols/small_sum.py": PROTOCOL,
    }
    for name, text in texts.items():
        write_text(root / name, text)
    write_json(root / "claims/lock.json", {"format_version": 1, "claims": {}})
    Draft(root).save()
    return root
