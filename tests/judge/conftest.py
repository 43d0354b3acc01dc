import json
from functools import partial
from pathlib import Path

import pytest
from synthetic_profiles import synthetic_profile


@pytest.fixture(scope="session")
def fixtures():
    return Path(__file__).parents[1] / "fixtures"


@pytest.fixture(scope="session")
def profile(tmp_path_factory):
    """Four cores of 100 GFLOP/s; L1 32 KiB and L2 1 MiB each; DRAM 20 GB/s for one, 30 for all."""
    path = tmp_path_factory.mktemp("profile") / "roofs.json"
    path.write_text(json.dumps(synthetic_profile()))
    return path


@pytest.fixture
def run(cli):
    """Run `bookkit judge`, and return its exit status, output and errors."""
    return partial(cli, "judge")
