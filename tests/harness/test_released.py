"""What has been released keeps working: released.txt may only grow.

To add a release's functions and flags to it, run this file.
"""

import ast
import dataclasses
import inspect
from pathlib import Path

import typer.main

import motebench
from motebench.cli import application

RELEASED = Path(__file__).with_name("released.txt")


def python_names():
    for name in motebench.__all__:
        thing = getattr(motebench, name)
        yield name, ["exists"]
        if inspect.isfunction(thing):
            signature = inspect.signature(thing)
            yield name, list(map(argument, range(len(signature.parameters)), signature.parameters.values()))
            if dataclasses.is_dataclass(result := signature.return_annotation):
                yield name, [f"->{field.name}" for field in dataclasses.fields(result)]
    yield "Record", list(motebench.Record.model_fields)


def argument(position, parameter):
    place = "" if parameter.kind is parameter.KEYWORD_ONLY else f"{position}:"
    return (
        place + parameter.name + ("!" if parameter.default is parameter.empty else f"={parameter.default!r}")
    )


def commands():
    for name, command in typer.main.get_command(application()).commands.items():
        operands = [p for p in command.params if p.param_type_name == "argument"]
        flags = [(flag, p) for p in command.params if p not in operands for flag in p.opts]
        words = [
            word + "..." * (p.multiple or p.nargs < 0) + "!" * p.required
            for word, p in [*((f"{i}:", p) for i, p in enumerate(operands)), *flags]
        ]
        yield f"motebench {name}", ["exists", *words]


def surface():
    """For each function and command, its arguments. `0:` is a position, and `!` marks what is required."""
    found = {}
    for name, words in (*python_names(), *commands()):
        found.setdefault(name, []).extend(words)
    return found


def test_nothing_released_is_gone_or_needs_more():
    today = surface()
    for line in RELEASED.read_text().splitlines():
        name, words = line.split(" | ")
        released, present = set(words.split()), set(today.get(name, ()))
        assert not released - present, f"{name} has lost or changed these"
        assert not [word for word in present - released if word.endswith("!")], f"{name} now requires these"


def test_type_checkers_see_the_same_names():
    imports = [n for n in ast.walk(ast.parse(inspect.getsource(motebench))) if isinstance(n, ast.ImportFrom)]
    assert {a.name: node.module for node in imports if node.level for a in node.names} == motebench._HOMES


if __name__ == "__main__":
    RELEASED.write_text("".join(f"{name} | {' '.join(words)}\n" for name, words in surface().items()))
