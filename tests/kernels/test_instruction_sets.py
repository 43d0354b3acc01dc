"""One source must be right, and vectorised, on each instruction set and with each compiler."""

import os
import platform
import re
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import needs
import pytest

from bookkit.kernels.loader import FLAGS, SOURCES, compiler

CROSS = "aarch64-linux-gnu-gcc"


class Target(NamedTuple):
    vector_bytes: int
    flags: tuple[str, ...]
    needs: str  # a macro that the host's compiler defines if the host can run it
    register: str
    fma: str
    non_temporal: str
    block_sums: int


TARGETS = {
    "avx512": Target(
        64,
        ("-march=skylake-avx512", "-mprefer-vector-width=512"),
        "__AVX512VL__",
        r"%zmm\d+",
        r"vfmadd\d+ps.*%zmm",
        "vmovntps",
        24,
    ),
    "avx2": Target(
        32, ("-march=haswell",), "__AVX2__", r"%ymm\d+", r"vfmadd\d+ps.*%ymm", "vmovntps", 12
    ),
    "neon": Target(16, ("-march=armv8-a",), "", r"\bq\d+", r"fmla\s+v\d+\.4s", "stnp", 20),
}
CASES = [(cc, name) for cc in ("gcc", "clang") for name in TARGETS]
each_case = pytest.mark.parametrize(("cc", "name"), CASES)


def missing_tools(cc, name):
    tools = {cc, CROSS, "qemu-aarch64"} if name == "neon" else {cc}
    return sorted(tool for tool in tools if not shutil.which(tool))


def build(cc, name, folder):
    """Compiles once, to assembly, and links that: what is inspected is what is run."""
    command = [cc]
    if name == "neon":
        command = [CROSS] if cc == "gcc" else [cc, "--target=aarch64-linux-gnu"]
    assembly, program = folder / f"{cc}-{name}.s", folder / f"{cc}-{name}"
    source = Path(__file__).with_name("selftest.c")
    flags = [*FLAGS, *TARGETS[name].flags]
    for step in (
        [*flags, "-Wall", "-Werror", f"-I{SOURCES}", "-S", source, "-o", assembly],
        [*flags, "-Wno-unused-command-line-argument", "-static", assembly, "-o", program],
    ):
        result = subprocess.run([*command, *step], capture_output=True, text=True)
        assert result.returncode == 0, result.stderr
    return assembly.read_text(), program


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    if (platform.system(), platform.machine()) != ("Linux", "x86_64"):
        pytest.skip("the cross-compilation is set up for x86-64 Linux")
    folder = tmp_path_factory.mktemp("instruction-sets")
    with ThreadPoolExecutor(os.cpu_count()) as workers:
        builds = {c: workers.submit(build, *c, folder) for c in CASES if not missing_tools(*c)}

    def result(cc, name):
        for tool in missing_tools(cc, name):
            needs.program(tool)
        return builds[cc, name].result()

    return result


def function(assembly, name):
    """The instructions of a function, and of the compiler's specialised copies of it."""
    bodies = re.findall(rf"^{name}(?:\.[\w.]+)?:.*?\.cfi_endproc", assembly, re.M | re.S)
    assert bodies, f"{name} is not in the assembly"
    return "\n".join(bodies)


def straight_runs(code):
    return re.split(
        r"^\.L\w+:|^\s+(?:j[a-z]+|b\.?(?:eq|ne|lt|le|gt|ge)|cbn?z)\s.*", code, flags=re.M
    )


@each_case
def test_every_kernel_is_right(built, cc, name):
    _, program = built(cc, name)
    target = TARGETS[name]
    if target.needs not in compiler().target:
        pytest.skip(f"this CPU cannot run {name}")
    command = ["qemu-aarch64", program] if name == "neon" else [program]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.stdout == f"right with vectors of {target.vector_bytes} bytes\n", result


@each_case
def test_the_sums_stay_in_full_width_registers(built, cc, name):
    assembly, _ = built(cc, name)
    target = TARGETS[name]
    accumulators = 12 if name == "avx2" else 24
    for kernel, sums in (("multiply_add", accumulators), ("any_block", target.block_sums)):
        runs = straight_runs(function(assembly, kernel))
        loops = [run for run in runs if len(re.findall(target.fma, run)) >= sums]
        assert loops, f"{kernel} has no run of {sums} vector multiply-adds"
        stack = r"\(%r[sb]p\)|\[sp"
        for line in "\n".join(loops).splitlines():
            spill = re.search(target.register, line) and re.search(stack, line)
            assert not spill or "broadcast" in line, f"{kernel} spills: {line}"


@each_case
def test_loop_order_decides_whether_the_compiler_vectorises(built, cc, name):
    assembly, _ = built(cc, name)
    fma = TARGETS[name].fma
    assert not re.search(fma, function(assembly, "naive"))
    assert re.search(fma, function(assembly, "reordered"))
    assert re.search(fma, function(assembly, "tiled"))


@each_case
def test_streams_move_whole_vectors(built, cc, name):
    assembly, _ = built(cc, name)
    target = TARGETS[name]
    for kernel in ("load", "copy", "copy_nt", "triad"):
        code = function(assembly, kernel)
        assert len(re.findall(target.register, code)) >= 8, kernel
        assert "memcpy" not in code
        assert "memmove" not in code
        assert (target.non_temporal in code) == (kernel == "copy_nt")
