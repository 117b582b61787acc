"""Kernels for ARM. The recipes ask `fp`, `loose`, `mp` and `fb` for them.

Most are a `program` over values, which `allocation` gives registers and `kernel` makes a function. `integers`
has their sums, and `products` chooses among `umaal`, `halfwords` and its own methods. NEON has a program and
an allocation of its own. All write through `emit`.
"""
