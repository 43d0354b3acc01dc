import itertools
import math
import shutil
import subprocess

import pytest

from bookkit.errors import InputError
from bookkit.textbook.gpu_kernels import sm
from bookkit.textbook.gpu_kernels.simulations import kernel_resources
from bookkit.textbook.shared import waves

H100 = sm.SM(registers=65536, warps=64, blocks=32, shared_bytes=228 * 1024, reserved_bytes=1024)
CALCULATOR = """
#include <cstdio>
#include <cuda_occupancy.h>
int main() {
    cudaOccDeviceProp p;
    p.computeMajor = 9, p.computeMinor = 0, p.numSms = 132, p.warpSize = 32;
    p.maxThreadsPerBlock = 1024, p.maxThreadsPerMultiprocessor = 2048;
    p.regsPerBlock = p.regsPerMultiprocessor = 65536;
    p.sharedMemPerBlock = 48 * 1024, p.sharedMemPerMultiprocessor = 228 * 1024;
    p.sharedMemPerBlockOptin = 227 * 1024, p.reservedSharedMemPerBlock = 1024;
    cudaOccFuncAttributes f;
    cudaOccDeviceState state;
    cudaOccResult result;
    f.maxThreadsPerBlock = 1024;
    for (int threads; scanf("%d %d %zu", &threads, &f.numRegs, &f.sharedSizeBytes) == 3;) {
        if (cudaOccMaxActiveBlocksPerMultiprocessor(&result, &p, &f, &state, threads, 0)) return 1;
        printf("%d\\n", result.activeBlocksPerMultiprocessor);
    }
}
"""


def test_occupancy_is_that_of_nvidias_examples():
    assert H100.occupancy(128, 37) == 0.75
    assert H100.resident_blocks(320, 37) == 4


def test_blocks_and_shared_memory_can_each_be_the_limit():
    assert H100.resident_blocks(32, 16) == 32
    assert H100.resident_blocks(128, 16, 38 * 1024) == 5


@pytest.mark.skipif(not shutil.which("nvcc"), reason="needs the CUDA Toolkit")
def test_resident_blocks_are_those_of_the_toolkits_calculator(tmp_path):
    (tmp_path / "blocks.cpp").write_text(CALCULATOR)
    command = ["nvcc", "--cudart=none", "blocks.cpp", "-o", "blocks"]
    subprocess.run(command, cwd=tmp_path, check=True)
    cases = list(itertools.product((32, 100, 320, 1024), range(16, 256, 7), (0, 5000, 40000)))
    lines = "\n".join(" ".join(map(str, case)) for case in cases)
    printed = subprocess.check_output([tmp_path / "blocks"], input=lines, text=True)
    assert list(map(int, printed.split())) == [H100.resident_blocks(*case) for case in cases]


@pytest.mark.parametrize("stride", range(1, 70))
def test_simulated_loads_follow_the_closed_forms(stride):
    assert sm.bank_passes(sm.strided(stride)) == math.gcd(stride, 32)
    assert sm.sectors(sm.strided(stride)) == min(4 * stride, 32)


def test_a_broadcast_is_one_sector_and_one_pass():
    assert sm.sectors(sm.strided(0)) == sm.bank_passes(sm.strided(0)) == 1


def test_eight_more_columns_double_the_time_of_nvidias_example():
    full, over = (waves.seconds(2304, n, 4096, (256, 128), 108, 1) for n in (1536, 1544))
    assert full == 2 * 2304 * 1536 * 4096
    assert over == pytest.approx(2 * full)


def test_without_nvcc_the_command_says_what_to_install(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(InputError, match="CUDA Toolkit"):
        kernel_resources.simulate()


def test_a_report_without_a_count_is_refused():
    with pytest.raises(InputError, match="nothing like"):
        kernel_resources.read_report("Compiling entry function 'k' for 'sm_90'\nUsed 8 registers")
