"""A profile of an imaginary machine whose roofs are known exactly."""

KIB, MIB = 2**10, 2**20
# For one thread: capacity, bandwidth, latency. Every cache is private, and DRAM scales by 1.5.
LEVELS = ((32 * KIB, 400e9, 1e-9), (1 * MIB, 150e9, 4e-9), (None, 20e9, 100e-9))
PEAKS = {"fp32": 100e9, "fp64": 50e9}


def synthetic_profile(threads=(1, 4), peak_kernel="fma", lag=0.0, levels=LEVELS):
    """A timing file. A call costs 0.5 µs with one thread and 5 µs with more."""
    series = {}

    def add(name, seconds, **parameters):
        samples = [seconds, seconds * (1 + lag), seconds * (1 + lag)]
        series[name] = {"samples": samples, "inner_loops": 1, "parameters": parameters}

    for count in threads:
        for precision, peak in PEAKS.items():
            peak_of = {"role": "peak", "kernel": peak_kernel, "precision": precision}
            add(f"{precision}_t{count}", 1e-3, **peak_of, threads=count, flop=peak * count * 1e-3)
        for power in range(13, 29):
            size = 2**power * count
            capacity, rate, latency = next(v for v in levels if not v[0] or 2**power <= v[0])
            rate *= count if capacity else min(count, 1.5)
            at = {"threads": count, "working_set_bytes": size}
            add(
                f"load_{size}_t{count}", size / rate, role="stream", kernel="load", bytes=size, **at
            )
            add(f"chase_{size}_t{count}", latency, role="latency", kernel="chase", loads=1, **at)
        cost = 0.5e-6 if count == 1 else 5e-6
        add(f"call_t{count}", cost, role="call", kernel="native", threads=count)
    add("numpy_call", 0.25e-6, role="call", kernel="numpy", threads=1)
    return {
        "format_version": 1,
        "kind": "timing",
        "protocol": "roofs",
        "command": "bookkit measure",
        "date": "2000-01-01",
        "measurement_contract": {
            "device": "an imaginary CPU",
            "stack": "none",
            "warmup": "none",
            "repetitions": 3,
            "statistic": "fastest sample",
            "traffic_boundary": "bytes that the program asks for",
        },
        "machine": {},
        "series": series,
    }
