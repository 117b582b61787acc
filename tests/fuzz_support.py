"""Seeded mutators, and what it takes for a parser to pass them."""

import re
import signal
import subprocess
import traceback
import warnings
from contextlib import contextmanager
from random import Random

from sanitizer_support import EFFORT, ENVIRONMENT, SEED

from motebench import MotebenchError

PATIENCE = 20  # seconds of this process's own CPU time on one input: a hang, on any machine

_NUMBERS = ["0", "-1", "1", "2", "-0.0", "0.5", "255", "65536", "1e308", "-1e308", "5e-324", "1e999", "1e-30"]
_NUMBERS += [
    str(2**32),
    str(2**63 - 1),
    str(2**64),
    "9" * 400,
    "9" * 5000,
    "0x" + "f" * 5000,
    "nan",
    "inf",
    "NaN",
]
_TEXTS = [
    "",
    " ",
    "/",
    "..",
    "*",
    "**x",
    "[",
    "a/b/c",
    "\\u0000",
    "\\n",
    "\\ud800",
    "\\u00e9",
    "%s{}$",
    "x" * 5000,
]
_OTHERS = ["null", "true", "[]", "{}", "[[]]", "[0]", '[""]', "1979-05-27", "[" * 3000, "[" * 150 + "]" * 150]
_VALUES = [value.encode() for value in (*_NUMBERS, *(f'"{text}"' for text in _TEXTS), *_OTHERS)]
_TOKEN = re.compile(rb'"[^"\n]*"(?!:)|\[[^][\n=]*,[^][\n=]*\]|(?<![\w"])-?\d[\w.+-]*|true|false')
_BYTES = b'\x00\x01\x7d\x7e\x7f\x80\xff\n\r\t "#,.;=[]{}'


def mutate_bytes(random, data):
    at, size = random.randrange(len(data) + 1), random.choice([1, 1, 2, 4, 8, 64])
    other = random.randrange(len(data) + 1)
    head, part, tail = data[:at], data[at : at + size], data[at + size :]
    return random.choice(
        [
            head,
            head + tail,
            head + data[other : other + size] + part + tail,
            head + bytes([random.choice(_BYTES)]) + part + tail,
            head + part * random.choice([2, 300]) + tail,
            overwrite(random, data),
            overwrite(random, data),
        ]
    )


def overwrite(random, data):
    """It keeps the length, and with it the offsets of a binary format."""
    at, size = random.randrange(len(data) + 1), random.choice([1, 1, 2, 4])
    flipped = bytes(byte ^ 1 << random.randrange(8) for byte in data[at : at + 1])
    part = random.choice([flipped, random.randbytes(size), bytes(size), b"\xff" * size])
    return (data[:at] + part + data[at + len(part) :])[: len(data)]


def mutate_text(random, data):
    """Mostly it keeps the syntax, so as to reach what lies behind the parser."""
    choice, tokens, lines = random.random(), list(_TOKEN.finditer(data)), data.split(b"\n")
    if choice < 0.7 and tokens:
        token = random.choice(tokens)
        alike = [value for value in _VALUES if value.startswith(b'"') == token[0].startswith(b'"')]
        value = random.choice(random.choice([alike, alike, _VALUES, [other[0] for other in tokens]]))
        return data[: token.start()] + value + data[token.end() :]
    if choice < 0.85:
        at = random.randrange(len(lines))
        lines[at : at + 1] = random.choice([[], [lines[at], random.choice(lines)]])
        return b"\n".join(lines)
    return mutate_bytes(random, data)


def mutants(seeds, count, mutate=mutate_text):
    random = Random(SEED)
    for _ in range(count * EFFORT):
        data = random.choice(seeds)
        for _ in range(random.choice([1, 1, 1, 2, 4])):
            data = mutate(random, data)
        yield data


def fuzz(path, seeds, count, use, mutate=mutate_text):
    """Each mutant is written to the path. `use(path)` must succeed, or raise the project's own error.

    The first input that fails in each place is kept beside the path.
    """
    failures, accepted, refused = {}, 0, 0
    for seed in seeds:
        path.write_bytes(seed)
        use(path)
    for data in mutants(seeds, count, mutate):
        path.write_bytes(data)
        try:
            with _strictly():
                use(path)
            accepted += 1
        except MotebenchError:
            refused += 1
        except Exception as error:
            ours = [f for f in traceback.extract_tb(error.__traceback__) if "/harness/" in f.filename]
            place = (
                f"{type(error).__name__} at {ours[-1].filename}:{ours[-1].lineno}" if ours else repr(error)
            )
            if place not in failures:
                kept = path.with_name(f"failure-{len(failures)}")
                kept.write_bytes(data)
                failures[place] = f"{place}: {str(error)[:200]!r}; the input is {kept}"
    assert not failures, "\n".join(failures.values())
    assert accepted and refused


class Hang(Exception):
    pass


@contextmanager
def _strictly():
    def give_up(*_):
        raise Hang

    before = signal.signal(signal.SIGVTALRM, give_up)
    signal.setitimer(signal.ITIMER_VIRTUAL, PATIENCE)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("error")
            yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, before)


def libfuzzer(program, folder, seeds, runs, *arguments):
    """Run a libFuzzer program from these seeds, and return the corpus that it ends with."""
    corpus = folder / "corpus"
    corpus.mkdir(parents=True)
    for number, seed in enumerate(seeds):
        (corpus / f"seed-{number}").write_bytes(seed)
    options = [
        f"-seed={SEED}",
        f"-runs={len(seeds) + runs * EFFORT}",
        "-reload=0",
        "-timeout=600",
        "-detect_leaks=0",
    ]
    result = subprocess.run(
        [program, *options, corpus, *arguments],
        cwd=folder,
        env=ENVIRONMENT,
        capture_output=True,
        text=True,
        errors="replace",
        timeout=1800 * EFFORT,
    )
    assert result.returncode == 0, f"in {folder}: {result.stderr[-8000:]}"
    return [path.read_bytes() for path in sorted(corpus.iterdir())]
