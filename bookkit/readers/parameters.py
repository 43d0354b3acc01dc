"""The words by which headings and benchmarks' parameters name the work."""

import re
from collections.abc import Mapping
from functools import lru_cache

_SPELLINGS = {
    "m": "",
    "n": "",
    "k": "",
    "size": "order elements nelements numelements numel matrixsize arraysize",
    "shape": "dims mxnxk mxn mnk",
    "batch": "batchsize globalbatch globalbatchsize batches batchcount bsz numseqs concurrency",
    "b": "",
    "heads": "h nheads numheads",
    "length": "l len seq seqlen sequencelength nctx",
    "dimension": "d dim headdim headdimension headsize dhead",
    "rows": "nrows",
    "columns": "cols ncols",
    "channels": "inchannels",
    "depth": "",
    "height": "",
    "width": "",
    "kv_heads": "numkvheads nkvheads",
    "kv_length": "kvlen",
    "out_channels": "",
    "out_dtype": "",
    "nonzeros": "nnz",
    "filter": "filtersize kernelsize",
    "padding": "",
    "dilation": "",
    "groups": "",
    "stride": "",
    "points": "",
    "causal": "iscausal",
    "backward": "",
    "dtype": "precision datatype",
    "threads": "nthreads numthreads",
    "count": "gpus ngpus numgpus ranks nranks worldsize",
    "kernel": "collective",
    "flop": "work flopcount",
    "bytes": "traffic",
    "written": "",
    "context": "contextlength",
    "phase": "",
    "parameters": "params nparams",
    "active_parameters": "",
    "weights": "",
    "weight_bytes": "",
    "kv_dtype": "",
}
_BY_WORD = {
    word: name
    for name, more in _SPELLINGS.items()
    for word in (name.replace("_", ""), *more.split())
    # A column headed "count" may count anything.
    if word != "count"
}


@lru_cache(maxsize=1024)
def plain(heading: str) -> str:
    """A heading without its letter case, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", heading.lower())


def parameter_name(heading: str) -> str | None:
    """The dimension or option that a heading or a benchmark's parameter stands for."""
    return _BY_WORD.get(plain(heading))


def known_parameters(parameters: Mapping[str, object]) -> dict[str, object]:
    """Those parameters that bear on a verdict, under their usual names."""
    named = ((parameter_name(str(key)), value) for key, value in parameters.items())
    return {name: value for name, value in named if name and value is not None}
