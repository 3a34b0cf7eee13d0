"""Stanza's model files: which a language needs, whether they are here, and fetching them.

Only `download` imports Stanza, because that imports torch, which takes seconds.
"""

import hashlib
import json
import os
import runpy
import tempfile
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Self

from storyriver.errors import UserError

_PROCESSORS = ("tokenize", "mwt", "pos", "lemma", "ner")
_CATALOGUE = "resources.json"
_TAIL_BYTES = 2**16


@dataclass(frozen=True)
class Models:
    """A language's default models, as Stanza's catalogue lists them."""

    folder: Path
    language: str
    """Stanza's own name for it, such as zh-hans for zh."""
    packages: dict[str, str]
    """The model of each processor that the language has."""
    entries: dict[str, dict[str, Any]]
    """The catalogue's entry for each file, word vectors and character models included."""

    @classmethod
    def listed(cls, catalogue: dict[str, Any], language: str, folder: Path) -> Self | None:
        language = catalogue.get(language, {}).get("alias", language)
        listing = catalogue.get(language, {})
        defaults = listing.get("packages", {}).get("default", {})
        if "tokenize" not in defaults:
            return None
        packages = {name: defaults[name] for name in _PROCESSORS if name in defaults}
        # The identity lemmatiser and other libraries' tokenisers have no file.
        stored = [(kind, name) for kind, name in packages.items() if name in listing.get(kind, {})]
        needed = [
            (dependency["model"], dependency["package"])
            for kind, name in stored
            for dependency in listing[kind][name].get("dependencies", ())
        ]
        entries = {f"{kind}/{name}.pt": listing[kind][name] for kind, name in stored + needed}
        return cls(folder, language, packages, entries)

    @property
    def files(self) -> list[Path]:
        return [self.folder / self.language / name for name in self.entries]

    @property
    def version(self) -> str:
        """Stanza's version and a hash of the models."""
        digest = hashlib.sha256()
        for path in self.files:
            # Every run asks, and the files are large. Any training changes their last weights.
            with path.open("rb") as file:
                size = path.stat().st_size
                file.seek(max(size - _TAIL_BYTES, 0))
                digest.update(b"%d" % size + file.read())
        return f"{_versions()['__version__']}+{digest.hexdigest()[:12]}"


def download_command(language: str) -> str:
    return f"storyriver models download --language {language}"


def installed(language: str) -> Models | None:
    """The language's models, if Stanza and all of their files are on this machine."""
    if not find_spec("stanza"):
        return None
    folder = models_folder()
    try:
        models = Models.listed(json.loads((folder / _CATALOGUE).read_bytes()), language, folder)
    except (OSError, ValueError):
        return None
    return models if models and all(path.is_file() for path in models.files) else None


def installed_version(language: str) -> str | None:
    """The version of Stanza and of the language's models, if all are here. Imports no torch."""
    models = installed(language)
    return models.version if models else None


def download(language: str) -> Models:
    """Fetch the files that are missing or differ from Stanza's catalogue."""
    if not find_spec("stanza"):
        raise UserError("Stanza is not installed; run pip install 'storyriver[stanza]' first.")
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from stanza.resources import common

    folder = models_folder()
    folder.mkdir(parents=True, exist_ok=True)
    # The new catalogue goes in last, so that a failure leaves other languages usable.
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        version, fresh = common.DEFAULT_RESOURCES_VERSION, Path(scratch, _CATALOGUE)
        source = f"{common.DEFAULT_RESOURCES_URL}/resources_{version}.json"
        _fetch(source, fresh, {})
        try:
            catalogue = json.loads(fresh.read_bytes())
            template = common.expand_model_url(catalogue, common.DEFAULT_MODEL_URL)
        except (ValueError, KeyError, TypeError):
            raise _failure(source, "it is not Stanza's catalogue") from None
        if not (models := Models.listed(catalogue, language, folder)):
            raise UserError(f"Stanza has no models for {language!r}; use --annotator rules.")
        for path, (name, entry) in zip(models.files, models.entries.items(), strict=True):
            url = template.format(resources_version=version, lang=models.language, filename=name)
            _fetch(url, path, entry)
        fresh.replace(folder / _CATALOGUE)
    return models


def _fetch(url: str, path: Path, entry: dict[str, Any]) -> None:
    """`stanza.download` would keep an error page or a damaged file as if it were the model."""
    from stanza.resources import common

    checksums = (entry.get("md5"), entry.get("alternate_md5"))
    if path.is_file() and common.get_md5(path) in checksums:
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
        partial = Path(scratch, path.name)
        try:
            common.download_file(url, partial, proxies=None, raise_for_status=True)
        except Exception as error:  # Three HTTP libraries may be behind it, with no common base.
            status = getattr(getattr(error, "response", None), "status_code", None)
            raise _failure(
                url, f"HTTP status {status}" if status else type(error).__name__
            ) from None
        if any(checksums) and common.get_md5(partial) not in checksums:
            raise _failure(url, "its checksum is wrong")
        partial.replace(path)


def _failure(url: str, cause: str) -> UserError:
    return UserError(
        f"Could not download {url}: {cause}. Check the network and run this again, or copy the "
        f"models from another machine into {models_folder()}."
    )


def _versions() -> dict[str, Any]:
    spec = find_spec("stanza")
    return runpy.run_path(str(Path(str(spec and spec.origin)).with_name("_version.py")))


def models_folder() -> Path:
    """Where Stanza itself keeps its models."""
    if chosen := os.environ.get("STANZA_RESOURCES_DIR"):
        return Path(chosen).expanduser()
    from platformdirs import user_cache_path

    version = _versions()["__resources_version__"]
    return user_cache_path("stanza", "StanfordNLP", version) / "resources"
