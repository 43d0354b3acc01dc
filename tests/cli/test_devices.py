import json

from bookkit.devices import device_ids, load_device


def test_the_command_lists_every_device(cli):
    status, output, _ = cli("devices")
    assert status == 0
    assert all(device_id in output for device_id in device_ids())
    assert [d["id"] for d in json.loads(cli("devices", "--json")[1])["devices"]] == device_ids()


def test_the_command_shows_sources_and_conflicts(cli):
    output = cli("devices", "Tesla T4")[1]
    assert "conflict" in output
    assert "300 GB/s" in output
    assert load_device("t4").fact("fp32_vector").url in output
    bandwidth = json.loads(cli("devices", "t4", "--json")[1])["facts"]["memory_bandwidth"]
    assert (bandwidth["value"], bandwidth["from_vendor"]) == (320, False)


def test_the_command_refuses_an_ambiguous_name(cli):
    status, output, errors = cli("devices", "h100")
    assert (status, output) == (2, "")
    assert "h100-pcie, h100-sxm" in errors
