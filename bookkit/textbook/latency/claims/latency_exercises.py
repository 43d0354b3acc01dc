"""Claim functions of chapter 17's exercises."""

from typing import Any

from bookkit.registry import claim_function
from bookkit.textbook.latency import queueing


@claim_function()
def headroom(service: float, rate: int, target: float) -> dict[str, Any]:
    """A server with a fixed service time: its latency, and the load that meets a target."""
    wait = target / service - 1
    return {
        "busy_fraction": queueing.utilisation(rate, service),
        "latency_seconds": queueing.mean_latency(rate, service),
        "most_count": 2 * wait / (1 + 2 * wait) / service,
        "slips": {
            "wait_seconds": queueing.mean_wait(rate, service),
            "exponential_seconds": queueing.mean_latency(rate, service, variation=1),
            "capacity_count": 1 / service,
        },
    }


@claim_function()
def streams(rate: float, each: float, first: float, tokens: int) -> dict[str, Any]:
    """The requests inside a language model's server, and those of them that are decoding."""
    answers, decoding = rate / tokens, (tokens - 1) * each
    return {
        "answers_count": answers,
        "decoding_seconds": decoding,
        "decoding_count": queueing.in_system(answers, decoding),
        "inside_count": queueing.in_system(answers, first + decoding),
    }


@claim_function()
def fan_out(shards: int, level: float, deep: float, confidence: float) -> dict[str, Any]:
    """The tail of a request that waits for many, and the samples that a deep quantile needs."""
    return {
        "slow_fraction": queueing.chance_of_tail(level, shards),
        "fewest_count": queueing.samples_to_bound(deep, confidence),
        "slips": {"added_fraction": shards * (1 - level), "one_beyond_count": 1 / (1 - deep)},
    }


@claim_function()
def omission(
    rate: int, service: float, pause: float, period: float, clients: int
) -> dict[str, Any]:
    """A server that pauses once in each period, as a closed loop and as its users see it."""
    delayed, requests = queueing.delayed_by_pause(rate, service, pause), rate * period
    return {
        "request_count": requests,
        "delayed_count": delayed,
        "closed_fraction": clients / requests,
        "open_fraction": delayed / requests,
        "p99_seconds": queueing.percentile_in_pause(0.99, pause, delayed / requests),
        "slips": {"no_backlog_fraction": pause / period},
    }
