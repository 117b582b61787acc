"""Measure cryptography on small devices. docs/commands.md lists these functions."""

import importlib
from typing import TYPE_CHECKING, Any

__version__ = "0.1.0"

# Each name's module is imported on first use, so that the command line starts quickly.
_HOMES = {
    "Finding": "errors",
    "MotebenchError": "errors",
    "Record": "records",
    "call": "calling",
    "call_many": "calling",
    "check": "gate.checking",
    "compare": "gate.checking",
    "ct": "constant_time",
    "doctor": "diagnosis",
    "export": "exporting",
    "frame": "frames",
    "history": "gate.history",
    "list_benchmarks": "listing",
    "measure_energy": "energy.pulses",
    "merge": "merging",
    "new": "added.scaffolding",
    "paper": "papers.regenerating",
    "plot_results": "reporting",
    "ports": "runners.serial.ports",
    "profile": "profiling",
    "render_report": "reporting",
    "reprice": "reporting",
    "run": "running",
    "time_function": "foreign",
}

if TYPE_CHECKING:  # the same names, as a type checker or an editor sees them
    from .added.scaffolding import new as new
    from .calling import call as call
    from .calling import call_many as call_many
    from .constant_time import ct as ct
    from .diagnosis import doctor as doctor
    from .energy.pulses import measure_energy as measure_energy
    from .errors import Finding as Finding
    from .errors import MotebenchError as MotebenchError
    from .exporting import export as export
    from .foreign import time_function as time_function
    from .frames import frame as frame
    from .gate.checking import check as check
    from .gate.checking import compare as compare
    from .gate.history import history as history
    from .listing import list_benchmarks as list_benchmarks
    from .merging import merge as merge
    from .papers.regenerating import paper as paper
    from .profiling import profile as profile
    from .records import Record as Record
    from .reporting import plot_results as plot_results
    from .reporting import render_report as render_report
    from .reporting import reprice as reprice
    from .runners.serial.ports import ports as ports
    from .running import run as run
else:
    __all__ = list(_HOMES)

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return __all__
