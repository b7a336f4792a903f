"""Text to unit vectors: all-MiniLM-L6-v2 as int8 ONNX, or any sentence-transformers model."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

import numpy as np
from numpy.typing import NDArray

from hapagent.errors import HapagentError
from hapagent.knowledge.settings import DEFAULT_EMBEDDER

if TYPE_CHECKING:
    from hapagent.knowledge.merging import MergingModel

Vectors = NDArray[np.float32]
Span = tuple[int, int]

_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
_FILES = ("tokenizer.json", "onnx/model_quantized.onnx")


class Embedder(Protocol):
    #: The most tokens that it reads of one text.
    limit: int
    #: The cosine that it gives a query and a text that have nothing in common.
    unrelated: float

    def tokens(self, text: str) -> list[Span]:
        """Where each token lies in the text, however long that is."""

    def embed(self, texts: Sequence[str]) -> Vectors: ...

    def embed_query(self, query: str) -> Vectors: ...


@cache
def load_embedder(name: str) -> Embedder:
    if name == DEFAULT_EMBEDDER:
        return OnnxEmbedder(_model_folder())
    from hapagent.knowledge.transformers import TransformerEmbedder

    return TransformerEmbedder(name)


def is_installed() -> bool:
    """Whether the default model is on this machine, so that loading it downloads nothing."""
    return all((_model_folder(download=False) / file).exists() for file in _FILES)


def fingerprint(embedder: Embedder) -> Vectors:
    """Tells models apart even when they go by one name."""
    return embedder.embed(["An airship holds station at 20 km."])[0]


def unit(vectors: Vectors) -> Vectors:
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


class OnnxEmbedder:
    """Runs one text at a time, on the calling thread.

    That needs no padding, and it keeps a vector independent of other texts: in a batch, int8 activations
    share one scale.
    """

    limit = 254
    unrelated = 0.0

    def __init__(self, folder: Path) -> None:
        import onnxruntime
        from tokenizers import Tokenizer

        self._folder, self._options = folder, onnxruntime.SessionOptions()
        self._options.intra_op_num_threads = 1
        self._options.log_severity_level = 4
        with self._loading():
            self._tokenizer = Tokenizer.from_file(str(folder / _FILES[0]))
            self._whole = onnxruntime.InferenceSession(
                folder / _FILES[1], self._options, ["CPUExecutionProvider"]
            )
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()

    def tokens(self, text: str) -> list[Span]:
        return self._tokenizer.encode(text, add_special_tokens=False).offsets

    def embed(self, texts: Sequence[str]) -> Vectors:
        return unit(np.stack([self._mean_state(text, merge_repeats=True) for text in texts]))

    def embed_query(self, query: str) -> Vectors:
        return unit(self._mean_state(query, merge_repeats=False))

    def _mean_state(self, text: str, merge_repeats: bool) -> Vectors:
        encoding = self._tokenizer.encode(text)
        ids = np.array([encoding.ids[:512]], np.int64)
        feed = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        # To the model one figure means much the same as another; it is word search that tells them apart.
        kinds = ["0" if token.lstrip("#").isdigit() else token for token in encoding.tokens[:512]]
        if merge_repeats and len(set(kinds)) < len(kinds):
            return self._merging.mean_state(feed, kinds)
        return self._whole.run(None, feed)[0][0].mean(axis=0)

    @cached_property
    def _merging(self) -> "MergingModel":
        """Slower to load than a search takes, and a search has no need of it."""
        from hapagent.knowledge.merging import MergingModel

        with self._loading():
            return MergingModel(self._folder / _FILES[1], self._options)

    @contextmanager
    def _loading(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # the libraries raise bare Exceptions
            raise HapagentError(
                f"The embedding model in {self._folder} cannot be loaded: {error}. "
                f"That folder needs {' and '.join(_FILES)} of {DEFAULT_EMBEDDER}; download them again."
            ) from None


def _model_folder(download: bool = True) -> Path:
    """The user's folder, else the Hugging Face cache. The slow-starting client loads only to download."""
    if folder := os.environ.get("HAPAGENT_MODEL_FOLDER"):
        return Path(folder).expanduser()
    home = os.environ.get("HF_HOME") or Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache", "huggingface")
    hub = Path(os.environ.get("HF_HUB_CACHE") or Path(home, "hub")).expanduser()
    snapshot = hub / f"models--{DEFAULT_EMBEDDER.replace('/', '--')}" / "snapshots" / _REVISION
    for file in _FILES:
        if download and not (snapshot / file).exists():
            _download(file, hub)
    return snapshot


def _download(file: str, hub: Path) -> None:
    from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url

    try:
        # This fails at once with no network, where the download would retry for half a minute.
        get_hf_file_metadata(hf_hub_url(DEFAULT_EMBEDDER, file, revision=_REVISION))
        hf_hub_download(DEFAULT_EMBEDDER, file, revision=_REVISION, cache_dir=hub)
    except Exception as error:  # its HTTP client's errors have no common base with its own
        raise HapagentError(
            f"The embedding model {DEFAULT_EMBEDDER} (23 MB) is not on this machine and could not be "
            f"downloaded to {hub} ({type(error).__name__}). Connect once to huggingface.co, or copy its "
            f"{' and '.join(_FILES)} into a folder and set HAPAGENT_MODEL_FOLDER to it."
        ) from error
