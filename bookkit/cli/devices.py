"""`bookkit devices`: the catalogue, with sources."""

import click
from rich import box
from rich.table import Table

from bookkit.cli.output import out, print_json, printable, say
from bookkit.cli.parts import Command
from bookkit.devices import PRECISIONS, Device, Fact, device_ids, find_device, load_device
from bookkit.units import format_number

_WIDE = 110
_EVERY_COLUMN = {precision.upper(): (precision,) for precision in PRECISIONS}
_FEW_COLUMNS = {"FP64": ("fp64",), "FP32": ("fp32",), "16-bit": ("bf16", "fp16"), "INT8": ("int8",)}


@click.command(cls=Command)
@click.argument(
    "name", required=False, metavar="[ID]", help="One device, such as h100-sxm or mine.yaml."
)
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def command(name: str | None, as_json: bool) -> None:
    """List the catalogue of datasheet figures, or show one device with its sources."""
    if name is not None:
        device = find_device(name)
        if as_json:
            print_json(device.to_json())
        else:
            _print_device(device)
        return
    devices = [load_device(device_id) for device_id in device_ids()]
    if as_json:
        print_json({"devices": [device.to_json() for device in devices]})
    else:
        _print_overview(devices)


def _print_overview(devices: list[Device]) -> None:
    # An ID that is cut short cannot be typed, so a narrow terminal gets fewer precisions.
    columns = _EVERY_COLUMN if out.width >= _WIDE else _FEW_COLUMNS
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=0)
    table.add_column("ID", no_wrap=True)
    for heading in (*columns, "GB/s", "GiB", "Link"):
        table.add_column(heading + " ", justify="right")
    for device in devices:
        peaks = [
            next((device.peak(p) for p in precisions if p in device.precisions), None)
            for precisions in columns.values()
        ]
        table.add_row(
            device.id,
            *(_number(peak, 1e12) for peak in peaks),
            _number(device.bandwidth, 1e9),
            _number(device.capacity, 2**30),
            _number(device.link, 1e9),
        )
    out.print(table)
    out.print(
        "\nPeaks are dense, in TFLOP/s or TOP/s, on each precision's default unit. GB/s and GiB "
        "are the memory's. The link is in GB/s each way. * Sources differ."
    )
    out.print("For every figure and its source: bookkit devices ID")


def _number(fact: Fact | None, scale: float) -> str:
    if fact is None:
        return "- "
    return format_number(fact.base / scale) + ("*" if fact.conflicts else " ")


def _print_device(device: Device) -> None:
    out.print(printable(f"{device.name} ({device.id})"), style="bold")
    if device.note:
        out.print(printable(device.note))
    if device.link_name:
        switch = " Its switch can reduce." if device.switch_reduces else ""
        out.print(printable(f"Its link is {device.link_name}; rates are each way.{switch}"))
    if device.clock_is_reference:
        out.print("Its peaks are at the reference clock, which most cards exceed.")
    sparsity = " Headline figures with sparsity are twice as high." if device.has_sparsity else ""
    out.print(f"Peaks are dense; * marks each precision's default.{sparsity}\n")

    sources: dict[tuple[str, str | None], int] = {}
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    table.add_column("Field", overflow="fold", no_wrap=out.width >= 80)
    table.add_column("Value", justify="right", overflow="fold", no_wrap=out.width >= 80)
    table.add_column("Source and notes", overflow="fold")
    for name, fact in device.facts.items():
        marked = name + (" *" if name in device.default_peaks else "")
        for label, figure in ((marked, fact), *(("  conflict", c) for c in fact.conflicts)):
            number = sources.setdefault((figure.source, figure.url), len(sources) + 1)
            unit = " " + figure.unit if figure.unit != "ratio" else "×"
            origin = f"[{number}] {figure.provenance}" + (f". {figure.note}" if figure.note else "")
            cells = (label, f"{figure.value}{unit}".strip(), origin)
            table.add_row(*map(printable, cells), style=None if figure is fact else "yellow")
    out.print(table)
    out.print()
    for (title, url), number in sources.items():
        # An address that is broken across lines cannot be clicked or copied.
        address = url or "(no stable address)"
        say(f"[{number}] {title}\n    {address}")
