"""Reading a network from Leela Chess Zero's file format."""

import gzip
import zlib
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from google.protobuf import descriptor_pb2, message_factory
from google.protobuf.message import DecodeError
from numpy.typing import NDArray

Array = NDArray[np.float32]

MAGIC = 0x1C0
MAX_BYTES = 16_000_000  # Decompressed. Maia's have under 2 MB.

# The fields that Maia uses: each one's number and type. A type in a list is repeated.
_SCHEMA: dict[str, dict[str, tuple[int, str | list[str]]]] = {
    "Layer": {"least": (1, "float"), "most": (2, "float"), "steps": (3, "bytes")},
    "Convolution": {
        "weights": (1, "Layer"),
        "biases": (2, "Layer"),
        "means": (3, "Layer"),
        "variances": (4, "Layer"),
        "gammas": (5, "Layer"),
        "betas": (6, "Layer"),
    },
    "Gate": {"w1": (1, "Layer"), "b1": (2, "Layer"), "w2": (3, "Layer"), "b2": (4, "Layer")},
    "Block": {"first": (1, "Convolution"), "second": (2, "Convolution"), "gate": (3, "Gate")},
    "Weights": {
        "input": (1, "Convolution"),
        "blocks": (2, ["Block"]),
        "policy": (3, "Convolution"),
        "before_policy": (11, "Convolution"),
    },
    "Net": {"magic": (1, "fixed32"), "weights": (10, "Weights")},
}


def read_weights(path: Path) -> Any:
    """The `Weights` message. Raises `ValueError` for a file that holds none."""
    try:
        with gzip.open(path) as file:
            content = file.read(MAX_BYTES + 1)
        if len(content) > MAX_BYTES:
            raise ValueError(f"it is larger than the limit of {MAX_BYTES:,} bytes")
        net = net_class().FromString(content)
    except (OSError, EOFError, zlib.error, DecodeError) as error:
        raise ValueError(error) from error
    if net.magic != MAGIC:
        raise ValueError("it is not a network")
    return net.weights


def values(layer: Any) -> Array:
    steps = np.frombuffer(layer.steps, "<u2").astype(np.float32)
    scaled: Array = layer.least + steps * ((layer.most - layer.least) / 65535)
    return scaled


@cache
def net_class() -> Any:
    field = descriptor_pb2.FieldDescriptorProto
    file = descriptor_pb2.FileDescriptorProto(name="net.proto", syntax="proto2")
    for name, fields in _SCHEMA.items():
        message = file.message_type.add(name=name)
        for key, (number, kind) in fields.items():
            entry = message.field.add(name=key, number=number, label=field.LABEL_OPTIONAL)
            if isinstance(kind, list):
                entry.label, kind = field.LABEL_REPEATED, kind[0]
            if kind in _SCHEMA:
                entry.type, entry.type_name = field.TYPE_MESSAGE, f".{kind}"
            else:
                entry.type = getattr(field, f"TYPE_{kind.upper()}")
    return message_factory.GetMessages([file])["Net"]
