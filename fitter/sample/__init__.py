"""A small cut of real English and Russian vectors; see README.md here for their sources."""

from importlib.resources import files
from pathlib import Path

LANGUAGES = ("en", "ru")


def sample_path(language: str = "en") -> Path:
    return Path(str(files(__name__).joinpath(f"sample-{language}.bin")))
