# For mypy: the examples import `motebench`, which in a checkout is the folder `harness`.
from harness import *  # noqa: F403
