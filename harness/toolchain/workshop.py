"""One board's compiler and flags, and the library as they build it."""

import shlex
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field
from pathlib import Path

from ..base import cache
from ..base.errors import MotebenchError
from ..base.once import Once
from ..base.tracking import Store
from . import firmware, stack_depths
from .base import Toolchain
from .compiler import Compiler, Product
from .library import Configuration, Library

DEFAULT_FLAGS = "-O2"
# The firmware around the operation is the same whatever the library's flags. It is never part of link-time
# optimisation, so the timed work cannot be moved or dropped.
FIRMWARE_FLAGS = ("-Os", "-fno-lto")


def split_flags(cflags: str | None) -> list[str]:
    """The library's flags. They follow the default, and so override it."""
    try:
        given = shlex.split(cflags or "")
    except ValueError as error:
        raise MotebenchError(f"cannot read the flags {cflags!r}: {error}") from None
    return given if any(flag.startswith("-O") for flag in given) else [DEFAULT_FLAGS, *given]


@dataclass(frozen=True)
class Build:
    """What a driver is compiled and linked with."""

    objects: Sequence[Product]
    archives: Sequence[Product]
    flags: Sequence[str]
    includes: Sequence[Path]
    digest: str  # of the sources that were built
    roots: Sequence[Path] = ()  # folders whose copies elsewhere may share the driver's object file
    libraries: Sequence[str] = ()  # for the end of the linker's command
    primitives: Mapping[str, str] = field(default_factory=dict)  # whose Keccak, SHA-2 and AES added code has


class Workshop:
    """Threads may share it."""

    def __init__(
        self, library: Library, toolchain: Toolchain, cflags: str | None, pool: Executor, store: Store
    ) -> None:
        self.library, self.toolchain, self.flags = library, toolchain, split_flags(cflags)
        self.compiler = Compiler(toolchain, store)
        self._pool, self._store = pool, store
        self._archives = Once[tuple[Configuration, Product]]()
        self._builds = Once[Build]()
        self._firmware, self._drivers = Once[Product](), Once[Product]()

    def compile_all(
        self,
        sources: Iterable[tuple[Path, Sequence[str]]],
        includes: Sequence[Path],
        roots: Sequence[Path] = (),
    ) -> list[Product]:
        """Each source with the workshop's flags and then its own, in parallel."""
        futures = [
            self._pool.submit(self.compiler.compile, source, [*self.flags, *flags], includes, roots)
            for source, flags in sources
        ]
        return [future.result() for future in futures]

    def shared_flags(self, build: Build) -> tuple[str, ...]:
        """Those that the firmware around this code needs too."""
        return tuple(self.toolchain.shared_flags([*self.flags, *build.flags]))

    def firmware(self, source: Path, *flags: str) -> Product:
        options = [*FIRMWARE_FLAGS, *flags]
        return self._firmware.get(
            (source, flags), lambda: self.compiler.compile(source, options, [firmware.FOLDER])
        )

    def driver(self, text: str, build: Build) -> Product:
        def compiled() -> Product:
            folder = cache.entry(
                "drivers", cache.digest(text), lambda new: (new / "driver.c").write_text(text)
            )
            # Macros and ABI options must reach the headers that the driver shares with the code.
            # A leading level is overridden anyway, and without it builds at several levels share a driver.
            given = self.flags[1:] if self.flags[0].startswith("-O") else self.flags
            flags = [*given, *build.flags, *FIRMWARE_FLAGS]
            made = self.compiler.compile(
                folder / "driver.c", flags, [firmware.FOLDER, *build.includes], build.roots
            )
            self.library.snapshot.confirm(made.reads)
            return made

        return self._drivers.get((text, *build.flags, *build.includes), compiled)

    def archive(self, parameters: str, impl: str) -> tuple[Configuration, Product]:
        """The library for one parameter set."""
        return self._archives.get((parameters, impl), lambda: self._archive(parameters, impl))

    def library_build(self, parameters: str, impl: str) -> Build:
        def described() -> Build:
            configuration, archive = self.archive(parameters, impl)
            digest = self.library.snapshot.extended(self.library.digest, archive.reads, [self.library.root])
            return Build((), [archive], (), configuration.includes, digest, configuration.roots)

        return self._builds.get((parameters, impl), described)

    def objects(self, configuration: Configuration) -> list[Product]:
        """One for each source, in their order."""
        depths = configuration.folder / stack_depths.SOURCE
        sources = [source for source in configuration.sources if source != depths]

        def compiled(*flags: str) -> list[Product]:
            each = [(source, flags if source.suffix == ".c" else ()) for source in sources]
            return self.compile_all(each, configuration.includes, configuration.roots)

        is_deferred = any(flag.startswith("-flto") for flag in self.flags)  # so no frame is known yet
        objects = compiled() if is_deferred else compiled(*stack_depths.FLAGS)
        if depths in configuration.sources:
            measured = compiled(*stack_depths.FLAGS, "-fno-lto") if is_deferred else objects
            source = stack_depths.source(self.library.root, (m.path for m in measured), margin=is_deferred)
            objects.insert(configuration.sources.index(depths), self.compiler.compile(source, self.flags))
        return objects

    def _archive(self, parameters: str, impl: str) -> tuple[Configuration, Product]:
        configuration = self.library.configure(parameters, self.toolchain.board, impl, self._store)
        recipe = [
            self.flags,
            stack_depths.digest(self.library.root),
            *configuration.sources,
            *configuration.includes,
            *self.toolchain.system_includes(),
        ]
        archive = self.compiler.archive(lambda: self.objects(configuration), recipe, configuration.roots)
        self.library.snapshot.confirm(archive.reads)
        return configuration, archive
