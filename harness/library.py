"""The library under test: a `lib` folder, its parameter sets and its `configure.py`."""

import difflib
import json
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, model_validator

from . import cache, files, locations, process
from .boards import Board
from .errors import Finding, MotebenchError, unknown


class Parameters(BaseModel):
    """One file of `params`. The keys that its `kind` adds are read with `number` or by index."""

    model_config = ConfigDict(extra="allow", frozen=True)

    name: str
    kind: str
    aliases: tuple[str, ...] = ()
    security: str
    reproduction_only: bool = False

    @model_validator(mode="after")
    def _spells_the_optional_keys(self) -> "Parameters":
        for key in self.model_extra or {}:
            if meant := difflib.get_close_matches(key.lower(), ("aliases", "reproduction_only"), cutoff=0.75):
                raise ValueError(f"{key} is not a known key; did you mean {meant[0]}?")
        return self

    @model_validator(mode="after")
    def _is_small_enough(self) -> "Parameters":
        for key, value in (self.model_extra or {}).items():
            for item in value if isinstance(value, list) else [value]:
                bits = 4 * len(item[2:]) if isinstance(item, str) and item[:2].lower() == "0x" else 0
                if (item if key == "polynomial" and isinstance(item, int) else bits) > files.MAX_BITS:
                    raise ValueError(f"{key} has more than the limit of {files.MAX_BITS} bits")
        return self

    def __contains__(self, key: str) -> bool:
        return key in (self.model_extra or {})

    def __getitem__(self, key: str) -> Any:
        if key not in self:
            raise MotebenchError(f"params/{self.name}.toml: {key} is missing")
        return getattr(self, key)

    def __hash__(self) -> int:
        return hash(self.name)

    def number(self, key: str) -> int:
        """An integer, or a string such as "0x1f"."""
        try:
            return int(str(self[key]), 0)
        except ValueError:
            raise MotebenchError(
                f'params/{self.name}.toml: {key} is not a number, such as 7 or "0x1f"'
            ) from None


@dataclass(frozen=True)
class Configuration:
    """What `configure.py` made: a folder of generated files, and every source to compile."""

    folder: Path
    sources: tuple[Path, ...]
    includes: tuple[Path, ...]


class Library:
    """A view of the folder as it was when first read: make a new one after editing its files."""

    def __init__(self, root: Path) -> None:
        if not is_library(root):
            raise MotebenchError(f"{root} is not a motebench library: it lacks configure.py or include/mote")
        self.root = root.resolve()

    @classmethod
    def find(cls, chosen: "Library | Path | str | None" = None) -> "Library":
        """The chosen folder; else `lib` of the checkout that we are in; else the installed copy."""
        if chosen is not None:
            return chosen if isinstance(chosen, Library) else cls(Path(chosen))
        around = (folder / "lib" for folder in (Path.cwd(), *Path.cwd().parents))
        return cls(next(filter(is_library, around), locations.LIBRARY))

    @cached_property
    def digest(self) -> str:
        return cache.tree_digest(self.root)

    @cached_property
    def commit(self) -> str | None:
        """The checkout's commit, marked -dirty if the library differs from it."""
        try:
            tracked, head, changes = (
                process.run(["git", "--no-optional-locks", *arguments], cwd=self.root, deadline=60)
                for arguments in (["ls-files", "configure.py"], ["rev-parse", "HEAD"], ["status", "-s", "."])
            )
        except MotebenchError:
            return None
        if head.returncode or not tracked.stdout:
            return None
        return head.stdout.strip() + ("-dirty" if changes.stdout else "")

    @cached_property
    def parameters(self) -> dict[str, Parameters]:
        paths = sorted((self.root / "params").glob("*.toml"))
        sets = {p.stem: files.validate(Parameters, files.read_toml(p) | {"name": p.stem}, p) for p in paths}
        kinds = [path.stem.replace("_", "-") for path in (self.root / "recipes").glob("[!_]*.py")]
        for each in sets.values():
            if kinds and each.kind not in kinds:
                raise MotebenchError(f"params/{each.name}.toml: {unknown('kind', each.kind, kinds)}")
        _check_names(sets.values())
        return sets

    def canonical(self, pattern: str) -> str:
        """A benchmark's name or pattern in lower case, with any alias of a parameter set replaced."""
        aliases = {alias.lower(): p.name.lower() for p in self.parameters.values() for alias in p.aliases}
        parts = pattern.strip().lower().split("/")
        parts[1:2] = [aliases.get(part, part) for part in parts[1:2]]
        return "/".join(parts)

    def implementations(self, board: Board) -> dict[str, list[str]]:
        """For each parameter set, those that the board has, fastest first."""

        def make(folder: Path) -> None:
            (folder / "list.json").write_text(self._configure(board))

        try:
            folder = cache.entry("implementations", cache.digest(self.digest, _target(board)), make)
        except Finding as finding:
            raise MotebenchError(f"{self.root}: {finding.message}") from None
        found: dict[str, list[str]] = json.loads((folder / "list.json").read_text())
        return found

    def configure(self, parameters: str, board: Board, impl: str) -> Configuration:
        def make(folder: Path) -> None:
            self._configure(board, parameters, "--impl", impl, "-o", str(folder))

        folder = cache.entry("configured", cache.digest(self.digest, _target(board), parameters, impl), make)
        listed = json.loads((folder / "sources.json").read_text())
        sources = [self.root / name for name in listed["portable"]]
        sources += [folder / name for name in listed["generated"]]
        return Configuration(folder, tuple(sources), (folder, self.root / "include", self.root))

    def _configure(self, board: Board, *arguments: str) -> str:
        # No bytecode: it would be trusted after an edit that kept a generator's size and time.
        command = [sys.executable, "-B", "-S", str(self.root / "configure.py"), *_target(board), *arguments]
        result = process.run(command, deadline=600, env={"PYTHONHASHSEED": "0", "PYTHONUTF8": "1"})
        if result.returncode:
            raise Finding("build-failed", f"configure.py failed: {process.last_line(result.stderr)}")
        return result.stdout


def _check_names(sets: Iterable[Parameters]) -> None:
    """A file that was copied with its aliases would be measured in its neighbour's place."""
    owners: dict[str, str] = {}
    for each in sets:
        for name in (each.name, *each.aliases):
            if (owner := owners.setdefault(name.lower(), each.name)) != each.name:
                raise MotebenchError(
                    f"params/{owner}.toml and params/{each.name}.toml both claim the name {name}"
                )


def is_library(root: Path) -> bool:
    return (root / "configure.py").is_file() and (root / "include" / "mote").is_dir()


def _target(board: Board) -> list[str]:
    word = ["--word-bits", str(board.word_bits)] if board.word_bits else []
    return ["--cpu", board.cpu, *word, *(f"--feature={name}" for name in sorted(board.features))]
