"""Memory grows with the input, and input past a limit is refused before it is parsed."""

import gzip
import json
import os
import tracemalloc

import pytest

from bookkit.errors import InputError
from bookkit.readers import read_file
from bookkit.readers.record import ROW_LIMIT


def peak_bytes(path):
    tracemalloc.start()
    try:
        try:
            outcome = len(read_file(path).records)
        except InputError as error:
            outcome = str(error)
        return tracemalloc.get_traced_memory()[1], outcome
    finally:
        tracemalloc.stop()


def test_short_rows_are_not_padded_to_a_wide_header(saved):
    header = ",".join(["n", "time_s", *(f"extra{at}" for at in range(498))])
    peak, records = peak_bytes(saved(header + "\n" + "1,1\n" * 2000))
    assert records == 2000 and peak < 2000 * records


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: json.dumps([{"time_s": 1, f"k{n}": 1} for n in range(20_000)]), "500 columns"),
        (lambda: "[" + "{}," * 2_000_000 + "{}]", "1,000,000 JSON objects"),
        (lambda: "[" + "1.5," * 6_000_001 + "1]", "6,000,000 JSON values"),
        (lambda: "n,time_s\n" + "1,1\n" * (ROW_LIMIT + 1), "500,000 rows"),
        (lambda: "n,time_s\n1,1\n1,1" + "," * 11_000_000, "limit of"),
        (lambda: gzip.compress(b"n,time_s\n") + gzip.compress(b"1,1\n" * 2**18) * 2**7, "unpack"),
    ],
    ids=["keys", "objects", "values", "rows", "cells", "packed"],
)
def test_input_past_a_limit_is_refused_in_little_memory(saved, make, message):
    peak, outcome = peak_bytes(saved(make()))
    assert message in outcome and peak < 120e6


def test_a_packed_file_that_is_cut_short_says_so(saved):
    with pytest.raises(InputError, match="cut short"):
        read_file(saved(gzip.compress(b"n,time_s\n" + b"1,1\n" * 1000)[:-12]))


@pytest.mark.skipif(not os.path.isdir("/dev/fd"), reason="needs /dev/fd")  # noqa: PTH112
def test_a_pipe_can_be_read(tmp_path):
    out, into = os.pipe()
    os.write(into, b"n,time_s\n64,2\n")
    os.close(into)
    assert read_file(tmp_path / f"/dev/fd/{out}").records[0].samples == (2,)
    os.close(out)
