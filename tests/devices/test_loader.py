import pytest

from bookkit.devices import device_ids, find_device, load_device, reported_device
from bookkit.errors import InputError


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("H100 SXM", "h100-sxm"),
        (" h100_pcie ", "h100-pcie"),
        ("NVIDIA H100 80GB HBM3", "h100-sxm"),
        ("NVIDIA A100-SXM4-80GB", "a100-80gb"),
        ("Tesla V100-SXM2-16GB", "v100"),
        ("NVIDIA GeForce RTX 4090", "rtx-4090"),
        ("AMD Instinct MI300X", "mi300x"),
        ("grace", "gh200-grace"),
        ("NVIDIA A100 80GB PCIe", "a100-pcie-80gb"),
        ("NVIDIA A100-PCIE-40GB", "a100-pcie-40gb"),
        ("a100 80g", "a100-80gb"),
        ("NVIDIA A800-SXM4-80GB", "a800"),
        ("NVIDIA_L40S", "l40s"),
        ("H20", "h20"),
        ("RTX5090", "rtx-5090"),
        ("GB200", "gb200-gpu"),
        ("NVIDIA GH200 480GB", "gh200-gpu"),
        ("NVIDIA GB10", "dgx-spark-gb10"),
        ("NVIDIA TITAN Xp", "titan-xp"),
        ("Tesla P100-PCIE-16GB", "p100-pcie-16gb"),
        ("NVIDIA RTX 6000 Ada Generation", "rtx-6000-ada"),
        ("NVIDIA RTX PRO 6000 Blackwell Server Edition", "rtx-pro-6000-blackwell-server"),
        ("AMD Instinct MI300X VF", "mi300x"),
        ("AMD Radeon 8060S Graphics", "ryzen-ai-max-395"),
        ("AMD RYZEN AI MAX+ 395 w/ Radeon 8060S", "ryzen-ai-max-395"),
        ("M2 Ultra", "apple-m2-ultra"),
    ],
)
def test_names_as_people_type_them(typed, expected):
    assert find_device(typed).id == expected


def test_every_name_and_alias_finds_its_own_device():
    for device in map(load_device, device_ids()):
        assert {find_device(name).id for name in (device.name, *device.aliases)} == {device.id}


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("h100", "ambiguous. Choose from h100-nvl, h100-pcie, h100-sxm"),
        ("A100", "ambiguous. Choose from a100-40gb, a100-80gb, a100-pcie-40gb, a100-pcie-80gb"),
        ("gh200", "ambiguous. Choose from gh200-gpu, gh200-grace"),
        ("mi210 64GB", "Unknown device.*mine.yaml"),
        ("spark", "If you mean dgx-spark-gb10, write that"),
        ("V100 PCIe", "Unknown device"),
        ("", "Unknown device"),
    ],
)
def test_a_doubtful_name_is_never_guessed(typed, message):
    with pytest.raises(InputError, match=message):
        find_device(typed)


@pytest.mark.parametrize(
    "name",
    [
        *("MI250", "MI300A", "L40", "L20", "A10G", "B300", "RTX 5070", "RTX 4090 D", "H200 NVL"),
        *("NVIDIA H20-3e", "NVIDIA GeForce RTX 4090 Laptop GPU", "NVIDIA GeForce RTX 4080 SUPER"),
        *("NVIDIA A100-SXM4-80GB MIG 1g.10gb", "Quadro GV100", "Tesla V100S-PCIE-32GB"),
    ],
)
def test_an_unknown_chip_is_never_corrected_to_another(name):
    assert reported_device(name) is None
    with pytest.raises(InputError, match="Unknown device") as raised:
        find_device(name)
    advice = str(raised.value).replace(name, "").lower().split()
    assert not {word.strip(".,") for word in advice} & set(device_ids())


def test_a_driver_means_one_die_and_a_person_the_card():
    assert find_device("AMD Instinct MI250X").id == "mi250x"
    assert reported_device("AMD Instinct MI250X").id == "mi250x-die"
    assert reported_device("AMD Instinct MI250X/MI250").id == "mi250x-die"
    assert reported_device("Radeon 8060S Graphics (RADV GFX1151)").id == "ryzen-ai-max-395"
    assert reported_device("") is None


def test_a_books_own_devices_come_before_the_catalogues(tmp_path):
    for name in ("t4.yaml", "lab.yml"):
        (tmp_path / name).write_text("name: Ours\nfacts: {memory_bandwidth: 7 GB/s}")
    assert set(device_ids([tmp_path])) == {"lab", *device_ids()}
    assert load_device("t4", [tmp_path]).fact("memory_bandwidth").base == 7e9
    assert load_device("t4").fact("memory_bandwidth").base == 320e9
    assert find_device("LAB", [tmp_path]).name == "Ours"


def test_an_id_is_not_a_path():
    with pytest.raises(InputError, match="Unknown device"):
        load_device("../catalogue/t4")


def test_peaks_by_precision_and_unit():
    a100 = load_device("a100-80gb")
    assert a100.peak("double").name == "fp64_tensor"
    assert a100.peak("FP64", "vector").base == 9.7e12
    assert load_device("mi300x").peak("bfloat16", "tensor").name == "bf16_matrix"
    with pytest.raises(InputError, match="Choose from vector"):
        a100.peak("fp32", "tensor")
    with pytest.raises(InputError, match=r"no bf16 peak for v100\. Choose from fp64, fp32, fp16"):
        load_device("v100").peak("bf16")


def test_cache_cores_and_clock_headroom():
    assert load_device("mi300x").cache.name == "l3_cache"
    assert load_device("gh200-grace").cores.value == 72
    assert load_device("rtx-3090").clock_headroom == pytest.approx(1860 / 1695)
    tpu = load_device("tpu-v5e")
    assert (tpu.cache, tpu.cores, tpu.clock_headroom) == (None, None, None)


def test_unknown_fields_and_precisions_name_the_choices():
    assert load_device("t4").peak("torch.Float32").name == "fp32_vector"
    with pytest.raises(InputError, match="choose from fp64"):
        load_device("t4").peak("quad")
    with pytest.raises(InputError, match="memory_bandwidth"):
        load_device("t4").fact("memory_bandwith")
