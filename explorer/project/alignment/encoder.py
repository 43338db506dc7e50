"""The optional encoder is found, downloaded and loaded here, by its name on the hub or by its folder."""

import json
from collections.abc import Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor, wait
from contextlib import contextmanager
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from explorer.engine.encoder.encoder import Encoder
from explorer.engine.errors import InputError
from explorer.engine.steps import Progress, Remark, Steps
from explorer.formats.encoder_folder import CONFIG, FILES, check_kind, read_encoder
from explorer.project.resources import RESOURCES

MINILM = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
# The default is MiniLM with our tuning. Models and projects store this name, so a new tuning needs a new one.
DEFAULT_ENCODER = f"{MINILM}+alignment-1"
TUNING = RESOURCES / "encoder" / "alignment-1.npz"
DEFAULT_ENCODER_SIZE = 479_723_763  # bytes, so that it can be stated without the network
DEFAULT_ENCODER_LICENCE = "Apache 2.0"
HOW_TO_INSTALL = 'The encoder is an extra. In the project\'s folder, run: pip install ".[encoder]"'

_REVISIONS = {MINILM: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"}  # that the tuning and the second pass fit
_PACKAGES = ("huggingface_hub", "ml_dtypes", "safetensors", "threadpoolctl", "tokenizers")


def is_installed() -> bool:
    return all(map(find_spec, _PACKAGES))


def is_downloaded(name: str = DEFAULT_ENCODER) -> bool:
    return is_installed() and _folder_with(name) is not None


def encoder_name(name: str) -> str:
    """Gives a folder's full path, which stays right when a project is opened from elsewhere."""
    return str(Path(name).resolve()) if Path(name).is_dir() else name


def hub_name(name: str) -> str:
    return MINILM if name == DEFAULT_ENCODER else name


def encoder_size(name: str = DEFAULT_ENCODER) -> Steps[int]:
    """Finds the bytes to download, by asking the hub unless it is the default encoder."""
    if hub_name(name) == MINILM:
        return DEFAULT_ENCODER_SIZE
    yield Progress("Asking the hub", 0)
    return sum(_fetch(name, file, dry_run=True).file_size for file in FILES)


def download_encoder(name: str = DEFAULT_ENCODER) -> Steps[None]:
    """Downloads an encoder into the hub's cache, unless it is here. The user must have asked for it."""
    from explorer.project.network.downloads import describe_size

    if _folder_with(name):
        return
    name = hub_name(name)
    with _hub_errors(name):  # before the large files
        check_kind(json.loads(Path(_fetch(name, CONFIG)).read_bytes()), name)
    size = yield from encoder_size(name)
    yield Remark(f"Downloading {name} ({describe_size(size)}) from huggingface.co. This is done once.")
    received, is_wanted = 0, True

    from tqdm import tqdm

    class Counter(tqdm):  # type: ignore[misc]
        def __init__(self, **_: Any) -> None:
            super().__init__(disable=True)

        def update(self, n: int = 1) -> None:
            nonlocal received
            received += n
            if not is_wanted:
                raise CancelledError

    pool = ThreadPoolExecutor(1)
    try:
        work = pool.submit(lambda: [_fetch(name, file, tqdm_class=Counter) for file in FILES])
        while not wait([work], 0.1).done:
            yield Progress(f"Downloading the encoder, {describe_size(size)}", min(1.0, received / size))
        work.result()
    finally:
        is_wanted = False
        pool.shutdown(wait=False)


def load_encoder(name: str = DEFAULT_ENCODER) -> Steps[Encoder]:
    """Loads an encoder that is on this machine. It never downloads."""
    if (folder := _folder_with(name)) is None:
        raise InputError(f"The encoder {name} is not on this machine. Ask for it again to download it.")
    yield Progress("Loading the encoder", 0)
    return _read(folder, name, TUNING if name == DEFAULT_ENCODER else None)


def fetch_encoder(asked: bool | str) -> Steps[Encoder | None]:
    """Loads the encoder that a user asked for, if any, and downloads it if need be. True is the default."""
    if not asked:
        return None
    yield from download_encoder(name := DEFAULT_ENCODER if asked is True else encoder_name(str(asked)))
    return (yield from load_encoder(name))


_read = lru_cache(1)(read_encoder)


def _folder_with(name: str) -> Path | None:
    """Looks for a folder of that name, and then in the hub's cache."""
    if not is_installed():
        raise InputError(HOW_TO_INSTALL)
    from huggingface_hub import try_to_load_from_cache

    if Path(name := hub_name(name)).is_dir():
        return Path(name)
    try:
        found = [try_to_load_from_cache(name, file, revision=_REVISIONS.get(name)) for file in FILES]
    except ValueError:  # The hub allows no such name.
        return None
    return Path(str(found[0])).parent if all(isinstance(each, str) for each in found) else None


def _fetch(name: str, file: str, **options: Any) -> Any:
    from huggingface_hub import hf_hub_download

    with _hub_errors(name):
        return hf_hub_download(name, file, revision=_REVISIONS.get(name), **options)


@contextmanager
def _hub_errors(name: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception as error:  # The library passes on those of its HTTP client too.
        cause = str(error.__cause__ or error).splitlines()[0]
        raise InputError(
            f"{name}: is not a folder, and could not be downloaded from the hub: {cause}"
        ) from error
