import os

from hypothesis import HealthCheck, settings
from sanitizer_support import ENVIRONMENT, FIXED_ADDRESS, SANITIZERS

from motebench.toolchain.host import Host

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--sanitize", action="store_true", help="build all host code under ASan and UBSan")


def pytest_configure(config):
    if config.getoption("--sanitize"):
        Host.compile_flags = lambda self: [*SANITIZERS, FIXED_ADDRESS]
        os.environ.update(ENVIRONMENT)
