"""What claim functions read from the series of a pointer chase."""

from bookkit.registry.series import Series, quartile_rates, quartile_times


def step_times(chase: Series) -> dict[str, float]:
    """The median and quartiles of one step, in which every chain makes one load."""
    return quartile_times(chase, chase["parameters"]["steps"])


def step_seconds(chase: Series) -> float:
    return step_times(chase)["median_seconds"]


def fetched_rates(chase: Series, line_bytes: int) -> dict[str, float]:
    """The rate at which whole lines arrive, although a load uses one word of each."""
    about = chase["parameters"]
    lines = {"bytes": about["chains"] * about["steps"] * line_bytes}
    return quartile_rates({"samples": chase["samples"], "parameters": lines}, "bytes")
