"""The datasheet catalogue: one YAML file for each device, every figure with its source."""

from bookkit.devices.device import PRECISIONS, REFERENCE_HEADROOM, Device, Fact, Peak
from bookkit.devices.device_file import is_device_file, read_device
from bookkit.devices.loader import device_ids, find_device, load_device, reported_device

__all__ = [
    "PRECISIONS",
    "REFERENCE_HEADROOM",
    "Device",
    "Fact",
    "Peak",
    "device_ids",
    "find_device",
    "is_device_file",
    "load_device",
    "read_device",
    "reported_device",
]
