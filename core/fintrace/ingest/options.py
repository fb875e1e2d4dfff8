"""How a file is to be read, and the digest that identifies that reading."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import Literal

import xxhash

from fintrace.errors import InputError, NotFoundError
from fintrace.graph.sources import Effect

DateOrder = Literal["dmy", "mdy"]
ShareScale = Literal["percent", "fraction"]


@dataclass(frozen=True)
class ImportOptions:
    """What a file cannot say about itself."""

    # Role to column heading.
    mapping: Mapping[str, str] = field(default_factory=dict)
    list_name: str | None = None
    effect: Effect | None = None
    # None is today.
    released: date | None = None
    encoding: str | None = None
    date_order: DateOrder | None = None
    share_scale: ShareScale | None = None
    # The lists already in the graph, whose effect need not be given again.
    known_lists: Mapping[str, Effect] = field(default_factory=dict)


def source_digest(path: Path, options: ImportOptions) -> str:
    """A hex digest of the file's bytes and of the options that shape its reading."""
    if path.is_dir():
        raise InputError(f"{path} is a folder. Name the files in it.")
    if path.exists() and not path.is_file():
        raise InputError(f"{path} is not a regular file. Save it as one and import that.")
    shaping = {name: value for name, value in vars(options).items() if value}
    shaping.pop("known_lists", None)
    shaping["mapping"] = dict(options.mapping)
    digest = xxhash.xxh3_128(json.dumps(shaping, sort_keys=True, default=str).encode())
    try:
        with path.open("rb") as file:
            while block := file.read(1 << 20):
                digest.update(block)
    except FileNotFoundError:
        raise NotFoundError(f"There is no file {path}. Check the path.") from None
    except OSError as error:
        raise InputError(f"{path} cannot be opened: {error.strerror}.") from error
    return digest.hexdigest()
