"""ae/block.c on ARM."""

from ...gen.build import Build, Target
from . import neon_block, thumb_block


def suits(target: Target) -> bool:
    return bool(target.features & {"neon", "thumb1", "thumb2"})


def kernels(build: Build) -> dict[str, str]:
    return neon_block.kernels() if "neon" in build.target.features else thumb_block.kernels(build)
