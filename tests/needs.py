"""What is optional on a developer's machine: without it a test skips, but in CI it fails."""

import importlib
import importlib.util
import os
import shutil

import pytest


def _missing(name):
    if os.environ.get("CI"):
        pytest.fail(f"{name} is not installed, and in CI this test must run")
    pytest.skip(f"{name} is not installed", allow_module_level=True)


def program(*names):
    """The path of the first of these that is on the PATH."""
    return next(filter(None, map(shutil.which, names)), None) or _missing(names[0])


def module(name):
    if importlib.util.find_spec(name) is None:
        _missing(name)
    return importlib.import_module(name)
