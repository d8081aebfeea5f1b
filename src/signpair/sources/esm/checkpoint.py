"""Finding a language model's files, in a folder or on Hugging Face, and telling models apart."""

import hashlib
import json
import re
from contextlib import suppress
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from signpair.errors import InputError, reason

FILES = ("config.json", "vocab.txt", "model*.safetensors*")  # never weights that are pickles
PACKAGES = ("torch", "safetensors", "huggingface_hub")


@dataclass(frozen=True)
class Checkpoint:
    name: str  # on Hugging Face, or the folder's absolute path
    folder: Path
    sha256: str  # of the weights
    layers: int
    width: int  # of each layer's output
    size: int  # of the weights, in bytes

    @property
    def weights(self) -> list[Path]:
        return _weights(self.folder)


def find_checkpoint(name: str) -> Checkpoint:
    """Find a folder of this name, or else the model on Hugging Face, which is downloaded once."""
    if missing := [package for package in PACKAGES if not find_spec(package)]:
        raise InputError(
            f"The language model {name} needs {' and '.join(missing)}. Install signpair with its "
            '`embeddings` extra: in a clone, run pip install ".[embeddings]"'
        )
    if (folder := Path(name).expanduser()).is_dir():
        name = str(folder := folder.resolve())
    elif re.fullmatch(r"\w[\w.-]*/[\w.-]+", name):
        folder = _download(name)
    else:
        raise InputError(
            f"{name} is no folder. Check the path, or give a name on Hugging Face, such as "
            "facebook/esm2_t6_8M_UR50D."
        )
    if lacking := _lacking(folder):
        raise InputError(f"{name} has no {lacking[0]}. Give an ESM-2 model in Hugging Face format.")
    weights = _weights(folder)
    size = sum(path.stat().st_size for path in weights)
    return Checkpoint(name, folder, _checksum(weights), *_shape(folder / "config.json"), size)


def _weights(folder: Path) -> list[Path]:
    return sorted(folder.glob("model*.safetensors"))


def _lacking(folder: Path) -> list[str]:
    return [pattern for pattern in FILES if not any(folder.glob(pattern))]


def _download(name: str) -> Path:
    from huggingface_hub import snapshot_download

    patterns = list(FILES)
    with suppress(OSError, ValueError):  # a whole copy on disk needs no network
        folder = Path(snapshot_download(name, allow_patterns=patterns, local_files_only=True))
        if not _lacking(folder):
            return folder
    try:
        return Path(snapshot_download(name, allow_patterns=patterns, library_name="signpair"))
    except Exception as error:  # the hub's client has no common base for its errors
        raise InputError(
            f"{name} is no folder, and could not be fetched from Hugging Face "
            f"({reason(error).splitlines()[0]}). Check the name, or give a folder with the "
            "model's config.json, vocab.txt and model.safetensors."
        ) from error


def _checksum(paths: list[Path]) -> str:
    total = hashlib.sha256()
    for path in paths:
        with path.open("rb") as stream:
            while chunk := stream.read(2**20):
                total.update(chunk)
    return total.hexdigest()


def _shape(path: Path) -> tuple[int, int]:
    """Return the number of layers and their width."""
    with suppress(ValueError, LookupError, TypeError):
        if (config := json.loads(path.read_bytes()))["model_type"] == "esm":
            return int(config["num_hidden_layers"]), int(config["hidden_size"])
    raise InputError(f"{path} does not describe an ESM model. Give an ESM-2 model.")
