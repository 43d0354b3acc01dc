"""What every command shares: how it is found, and its status when its output goes wrong."""

import errno
import os
import subprocess
import sys
from pathlib import Path

import pytest

from bookkit.cli import find_commands
from bookkit.errors import CheckError

JUDGE = ["judge", "--device", "t4", "--kernel", "gemm", "--shape", "512", "--dtype", "fp32"]
PASSES = [*JUDGE, "--time", "40us", "--min-fraction", "0.5"]
FAILS = [*JUDGE, "--time", "400us", "--min-fraction", "0.5"]
needs_full_device = pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")


def bookkit(arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE, **variables):
    command = [sys.executable, "-m", "bookkit", *arguments]
    return subprocess.run(command, stdout=stdout, stderr=stderr, env=os.environ | variables)


def test_every_module_that_defines_a_command_is_offered_with_the_verdict_first():
    names = list(find_commands())
    modules = (Path(__file__).parents[2] / "bookkit/cli").glob("*.py")
    assert set(names) == {path.stem for path in modules if "\ndef command(" in path.read_text()}
    assert names[0] == "judge"
    assert {"measure", "check", "lock"} <= set(names)
    assert not {"output", "streams", "measure_report"} & set(names)


@needs_full_device
@pytest.mark.parametrize("arguments", [FAILS, [*PASSES, "--json"], ["devices"], ["--help"]])
def test_a_full_disk_is_neither_a_pass_nor_a_failed_gate(arguments):
    with Path("/dev/full").open("wb") as full:
        done = bookkit(arguments, stdout=full)
    assert done.returncode == 2
    assert b"No space left" in done.stderr and b"Traceback" not in done.stderr


@needs_full_device
def test_an_error_that_cannot_be_shown_keeps_its_status():
    with Path("/dev/full").open("wb") as full:
        assert bookkit(["devices", "abacus"], stderr=full).returncode == 2


@pytest.mark.parametrize(("arguments", "status"), [(PASSES, 0), (FAILS, 1), (["devices"], 0)])
def test_a_closed_pipe_leaves_the_status_as_it_was(arguments, status):
    reader, writer = os.pipe()
    os.close(reader)
    done = bookkit(arguments, stdout=writer, PYTHONUNBUFFERED="1")
    os.close(writer)
    assert done.returncode == status
    assert b"Traceback" not in done.stderr and b"Broken pipe" not in done.stderr


@pytest.mark.parametrize(("arguments", "spelled"), [(PASSES, b"40 us"), (["--help"], b"  judge  ")])
def test_an_ascii_terminal_gets_symbols_as_they_are_typed(arguments, spelled):
    done = bookkit(arguments, PYTHONIOENCODING="ascii")
    assert (done.returncode, done.stderr) == (0, b"")
    assert done.stdout.isascii() and spelled in done.stdout


@pytest.mark.parametrize(
    ("error", "message"),
    [
        (OSError(errno.ENOSPC, "No space left"), "No space left"),
        (CheckError(f"cell 2: raised OSError: {os.strerror(errno.ENOSPC)}"), "cell 2"),
        (MemoryError, "memory"),
    ],
)
def test_the_system_s_refusal_is_a_message(cli, monkeypatch, error, message):
    def refuse(arguments):
        raise error

    monkeypatch.setattr("bookkit.cli._run", refuse)
    status, _, err = cli("devices")
    assert (status, message in err) == (2, True)


def test_a_fault_of_bookkit_s_own_is_not_a_failed_gate():
    program = "import bookkit.cli as cli; cli._run = lambda arguments: 1 / 0; cli.main()"
    done = subprocess.run([sys.executable, "-c", program], capture_output=True)
    assert (done.returncode, b"ZeroDivisionError" in done.stderr) == (70, True)
