"""The best records of a sweep over compilers and flags."""

from collections.abc import Sequence

from ..records import Record

NOTE = "Best: the fewest cycles (speed) and the least ROM (size) of a sweep over compilers and flags."


def marks(records: Sequence[Record]) -> list[str]:
    """For each record, what it is best at. Ties are all marked, and a failure never is."""
    sweeps: dict[object, list[Record]] = {}
    for record in records:
        sweeps.setdefault((record.subject, record.tool("seed")), []).append(record)
    won: dict[int, list[str]] = {}
    for sweep in sweeps.values():
        if len(sweep) == 1 or len({(record.tool("cc"), record.tool("flags")) for record in sweep}) == 1:
            continue
        good = [record for record in sweep if record.status == "ok"]
        costs: dict[str, dict[int, float]] = {
            "speed": {id(r): r.counts.mean for r in good if r.counts},
            "size": {id(r): r.rom for r in good if r.rom is not None},
        }
        for title, cost in costs.items():
            least = min(cost.values(), default=None)
            for key in (key for key, value in cost.items() if value == least):
                won.setdefault(key, []).append(title)
    return [", ".join(won.get(id(record), ())) for record in records]
