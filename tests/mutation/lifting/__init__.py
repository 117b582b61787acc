"""Runs a kernel on unknown operands at known addresses, which turns it into a graph."""

from .arm import Arm
from .avr import Avr
from .machine import Unliftable
from .msp430 import Msp430

MACHINES = {"avr": Avr, "msp430": Msp430, "arm": Arm}

__all__ = ["MACHINES", "Unliftable"]
