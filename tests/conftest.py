import pytest

from bookkit.cli import main

# A student's notebook keeps the outputs that its release gave. test_saved_files.py runs it.
collect_ignore = ["fixtures/release-1.0.0"]


def pytest_collection_modifyitems(items):
    """Start with the browser's tests, the longest, so that no worker is left alone with them."""
    items.sort(key=lambda item: item.path.parent.name != "site")


@pytest.fixture(autouse=True)
def data_folder(tmp_path, monkeypatch):
    """Keep every test away from the profile of whoever runs it."""
    folder = tmp_path / "data"
    monkeypatch.setenv("BOOKKIT_DATA_DIR", str(folder))
    return folder


@pytest.fixture
def cli(capsys):
    """Run `bookkit`, and return its exit status, output and errors."""

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main(list(map(str, arguments)))
        return stop.value.code, *capsys.readouterr()

    return run
