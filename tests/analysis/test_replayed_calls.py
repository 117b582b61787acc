"""Replaying a call that begins like an earlier one (runners/sim/summary.h) finds what following it would."""

import re
from pathlib import Path

import pytest

import motebench
from motebench.runners.simulator import Simulator

REPEATED = Path(__file__).parent / "repeated"
full = pytest.mark.full
BOARDS = [
    *("micaz", "cc430f6137", "nucleo-f207zg", "imote2", "cv32e40p"),
    *(pytest.param(name, marks=full) for name in ("tmote-sky", "microbit", "stm32f4discovery", "ibex")),
]


@pytest.fixture
def replayed(monkeypatch):
    """Every run of the tracker is made both ways. This lists how many instructions were replayed in each."""
    serve, counts = Simulator.serve, []

    def both_ways(runner, image, options, *rest):
        if options.get("observe") != "track":
            return serve(runner, image, options, *rest)
        followed, replies = (serve(runner, image, {**options, "replays": on}, *rest) for on in (0, 1))
        assert followed[-1].details.pop("replayed") == 0
        counts.append(replies[-1].details.pop("replayed"))
        assert [each.details | {"stack": 0} for each in replies] == [
            each.details | {"stack": 0} for each in followed
        ]
        return replies

    monkeypatch.setattr(Simulator, "serve", both_ways)
    return counts


@pytest.mark.parametrize("board", BOARDS)
def test_a_call_that_differs_in_anything_that_matters_is_followed(board, replayed):
    (check,) = motebench.ct(boards=board, add=REPEATED, samples=1, jobs=1)
    cases = set(re.findall(r"^REPEATED\((\w+)", (REPEATED / "repeated.c").read_text(), re.MULTILINE))
    found = {place.function for leak in check.leaks for place in (leak, *leak.calls)}
    assert found & cases == {name for name in cases if name.startswith("leak_")}
    assert replayed[0] > 40 * 3 * len(cases)


@pytest.mark.parametrize("board", BOARDS)
@pytest.mark.parametrize(
    "name",
    [
        "ecdh/k163/agree",
        *(
            pytest.param(name, marks=full)
            for name in ("ecdh/x25519/agree", "ecdsa/secp160r1/sign", "sok/bn158/agree", "bls/ss271/sign")
        ),
    ],
)
def test_the_library_gets_the_same_findings(board, name, replayed):
    (check,) = motebench.ct(name, board, jobs=1)
    assert check.status == "ok"
    assert replayed[0] > 10_000


def test_only_the_library_is_replayed(monkeypatch):
    serve, asked = Simulator.serve, {}

    def noted(runner, image, options, *rest):
        if options.get("observe") == "track":
            asked["run_repeated" in image.program.symbols] = options["replays"]
        return serve(runner, image, options, *rest)

    monkeypatch.setattr(Simulator, "serve", noted)
    motebench.ct(["own/*", "fb/f2m163/mul"], "micaz", add=REPEATED, jobs=1)
    assert asked == {True: 0, False: 1}
