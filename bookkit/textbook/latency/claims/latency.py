"""Claim functions of chapter 17: a loaded server, its tails, and a published serving sweep."""

from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import Any

from bookkit.registry import claim_function
from bookkit.registry.series import Series, named
from bookkit.textbook.latency import queueing
from bookkit.textbook.latency.queueing import percentile
from bookkit.textbook.shared.model_steps import step_of, traffic

Run = Mapping[str, Any]


def _summary(latencies: Sequence[float]) -> dict[str, float]:
    return {
        "median_seconds": percentile(latencies, 0.5),
        "mean_seconds": fmean(latencies),
        "p99_seconds": percentile(latencies, 0.99),
        "maximum_seconds": max(latencies),
    }


def _throughput(closed: Series) -> float:
    return len(closed["samples"]) / float(closed["parameters"]["elapsed_seconds"])


def _service(run: Run) -> float:
    """The time between replies while four clients keep the server busy."""
    return 1 / _throughput(run["series"]["closed_4"])


@claim_function()
def closed_loop(run: Run) -> dict[str, Any]:
    """Throughput and latency for each number of clients, and the product of the two."""
    by_clients = {}
    for clients, series in named(run, "closed_").items():
        rate, mean = _throughput(series), fmean(series["samples"])
        by_clients[clients] = {
            "client_count": series["parameters"]["clients"],
            "each_second_count": rate,
            "mean_seconds": mean,
            "inside_count": queueing.in_system(rate, mean),
        }
    return {
        "by_clients": by_clients,
        "work_seconds": run["series"]["closed_1"]["parameters"]["work_seconds"],
        "service_seconds": _service(run),
        "capacity_count": 1 / _service(run),
    }


@claim_function()
def open_loop(run: Run) -> dict[str, Any]:
    """Latency at each rate of arrival: measured, simulated on those arrivals, and by formula."""
    service, by_rate = _service(run), {}
    even = run["series"]["even"]
    for name, series in named(run, "random_").items():
        rate, count = series["parameters"]["rate"], len(series["samples"])
        arrivals = queueing.random_arrivals(rate, count, series["parameters"]["seed"])
        by_rate[name] = _summary(series["samples"]) | {
            "each_second_count": rate,
            "busy_fraction": queueing.utilisation(rate, service),
            "replayed_seconds": fmean(queueing.simulate(arrivals, [service] * count)),
        }
        # A slower machine may be overloaded at this rate, and then has no long-run mean.
        if queueing.utilisation(rate, service) < 1:
            by_rate[name]["formula_seconds"] = queueing.mean_latency(rate, service)
    return {
        "by_rate": by_rate,
        "request_count": len(even["samples"]),
        "even": _summary(even["samples"]),
    }


@claim_function()
def simulation(
    service: float, rates: Sequence[int], requests: int, short: int, trials: int, seed: int
) -> dict[str, Any]:
    """A long simulation against the formula, and the scatter of short ones at the last rate."""

    def mean(rate: int, count: int, seed: int) -> float:
        arrivals = queueing.random_arrivals(rate, count, seed)
        return fmean(queueing.simulate(arrivals, [service] * count))

    by_rate = {}
    for rate in rates:
        simulated, expected = mean(rate, requests, seed), queueing.mean_latency(rate, service)
        by_rate[rate] = {
            "busy_fraction": queueing.utilisation(rate, service),
            "simulated_seconds": simulated,
            "formula_seconds": expected,
            "error_fraction": abs(simulated / expected - 1),
        }
    means = [mean(rates[-1], short, seed + trial) for trial in range(trials)]
    return {
        "by_rate": by_rate,
        "worst_error_fraction": max(row["error_fraction"] for row in by_rate.values()),
        "short_runs": {
            "least_seconds": min(means),
            "median_seconds": percentile(means, 0.5),
            "most_seconds": max(means),
        },
    }


@claim_function()
def pause(run: Run, windows: int) -> dict[str, Any]:
    """One pause as three clients report it, and the open client's p99 window by window."""
    clients = named(run, "pause_")
    plan, latencies = clients["open"]["parameters"], clients["open"]["samples"]
    rate, stop, count = plan["rate"], plan["pause_seconds"], len(latencies)
    delayed = queueing.delayed_by_pause(rate, _service(run), stop)
    result: dict[str, Any] = {name: _summary(one["samples"]) for name, one in clients.items()}
    size = count // windows
    tails = [percentile(latencies[at : at + size], 0.99) for at in range(0, count, size)]
    return result | {
        "request_count": count,
        "each_second_count": rate,
        "busy_fraction": queueing.utilisation(rate, _service(run)),
        "pause_seconds": stop,
        "p99_ratio": result["open"]["p99_seconds"] / result["closed"]["p99_seconds"],
        "due_in_pause_count": rate * stop,
        "delayed_count": delayed,
        "delayed_fraction": delayed / count,
        "predicted_p99_seconds": queueing.percentile_in_pause(0.99, stop, delayed / count),
        "window_request_count": size,
        "mean_of_p99_seconds": fmean(tails),
        "median_of_p99_seconds": percentile(tails, 0.5),
    }


@claim_function()
def tails(level: float, confidence: float, fan_out: int, counts: Sequence[int]) -> dict[str, Any]:
    """How often a tail is met, and how many independent samples can bound it."""
    return {
        "beyond_fraction": 1 - level,
        "any_fraction": queueing.chance_of_tail(level, fan_out),
        "none_fraction": 1 - queueing.chance_of_tail(level, fan_out),
        "fewest_count": queueing.samples_to_bound(level, confidence),
        "by_count": {
            count: {
                "beyond_count": count * (1 - level),
                "deviation_fraction": (level / (count * (1 - level))) ** 0.5,
            }
            for count in counts
        },
    }


@claim_function(units={"by_clients.*.rate": "token/s", "bound_rate": "token/s", "context": "token"})
def serving(
    clients: Sequence[int],
    first: Sequence[float],
    each: Sequence[float],
    rates: Sequence[float],
    tokens_in: int,
    tokens_out: int,
    devices: int,
    bandwidth: float,
) -> dict[str, Any]:
    """Little's law on each row of a serving sweep, and the last row against its memory bound."""
    rows = {}
    for count, to_first, between, rate in zip(clients, first, each, rates, strict=True):
        answers, decoding = rate / tokens_out, (tokens_out - 1) * between
        rows[count] = {
            "client_count": count,
            "first_seconds": to_first,
            "each_seconds": between,
            "rate": rate,
            "answers_count": answers,
            "inside_count": queueing.in_system(answers, to_first + decoding),
            "decoding_count": queueing.in_system(answers, decoding),
        }
    last = rows[clients[-1]]
    batch, context = int(last["decoding_count"]), int(tokens_in + tokens_out // 2)
    step = step_of("llama-3.3-70b", dtype="fp8", kv_dtype="fp8", batch=batch, context=context)
    bound = traffic(step) / (devices * bandwidth)
    return {
        "by_clients": rows,
        "worst_error_fraction": max(abs(row["inside_count"] / n - 1) for n, row in rows.items()),
        "batch_count": batch,
        "context": context,
        "bound_seconds": bound,
        "bound_rate": batch / bound,
        "of_bound_fraction": rates[-1] * bound / batch,
        "prefill_fraction": last["answers_count"] * first[0],
    }
