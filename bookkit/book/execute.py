"""Run a notebook and store its outputs, so that an unchanged result leaves an unchanged file."""

import copy
import os
import re
import tempfile
from pathlib import Path
from typing import Any

from traitlets.config import Config

from bookkit.book.prose.pages import read_notebook
from bookkit.errors import CheckError, InputError
from bookkit.files import read_bytes, write_text
from bookkit.registry.schema import import_jsonschema

import_jsonschema()  # before nbformat does, slowly

import nbformat  # noqa: E402
from nbclient import NotebookClient  # noqa: E402
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError  # noqa: E402

CELL_TIMEOUT_SECONDS = 300
_KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}
_TRANSIENT_METADATA = ("execution", "ExecuteTime", "collapsed", "scrolled")
_COLOR = re.compile(r"\x1b\[[0-9;]*m")


def load_notebook(path: Path) -> Any:
    """Return a notebook in nbformat's own form."""
    stored = read_notebook(path)
    try:
        notebook = nbformat.v4.to_notebook_json(stored)  # type: ignore[no-untyped-call]
        nbformat.validate(notebook)
    except (nbformat.ValidationError, AttributeError, KeyError, TypeError) as error:
        cause = str(error).partition("\n")[0]
        raise InputError(f"{path}: not a valid notebook ({cause}). Save it in Jupyter.") from None
    return notebook


def store_notebook(path: Path, notebook: Any) -> None:
    """Write a notebook atomically, laid out as Jupyter lays it out."""
    write_text(path, nbformat.v4.writes(notebook) + "\n")  # type: ignore[no-untyped-call]


def execute_notebook(path: Path) -> bool:
    """Run every cell in a fresh kernel, and say whether the stored notebook changed.

    If a cell raises, the file stays as it was.
    """
    on_disk, before = read_bytes(path), load_notebook(path)
    notebook = copy.deepcopy(before)
    if any(cell.cell_type == "code" for cell in notebook.cells):
        with tempfile.TemporaryDirectory() as sockets:
            _run(notebook, path, sockets)
    # Versions would change with every interpreter, and jupytext's note with every round trip.
    notebook.metadata.pop("jupytext", None)
    notebook.metadata.update(
        kernelspec=_KERNEL, language_info={"name": "python", "pygments_lexer": "ipython3"}
    )
    for cell in notebook.cells:
        for key in _TRANSIENT_METADATA:
            cell.metadata.pop(key, None)
    if notebook == before:
        return False
    if read_bytes(path) != on_disk:
        raise CheckError(f"{path}: edited while it ran, so it is left as it is. Refresh again.")
    store_notebook(path, notebook)
    return True


def _run(notebook: Any, path: Path, sockets: str) -> None:
    # Kernels that start together can pick the same TCP port, and each warns about TCP.
    private = {"transport": "ipc", "ip": f"{sockets}/kernel"} if os.name == "posix" else {}
    started = [0]
    client = NotebookClient(
        notebook,
        config=Config(KernelManager=private),
        kernel_name="python3",
        timeout=CELL_TIMEOUT_SECONDS,
        record_timing=False,
        coalesce_streams=True,
        force_raise_errors=True,
        resources={"metadata": {"path": str(path.parent)}},
        on_cell_start=lambda cell, cell_index: started.append(cell_index + 1),
    )
    try:
        client.execute()
    except CellExecutionError as error:
        cause = f"raised {error.ename}: {_COLOR.sub('', error.evalue)}"
    except CellTimeoutError:
        cause = f"ran for more than {CELL_TIMEOUT_SECONDS} s"
    except (DeadKernelError, RuntimeError) as error:
        cause = f"stopped the kernel ({error})"
    else:
        return
    raise CheckError(
        f"{path}, cell {started[-1]}: {cause.rstrip('.')}. "
        "Mend the cell; the stored outputs are kept."
    )
