"""The fate of every mutant of the kernels that one subject's tests reach."""

from collections import Counter, defaultdict
from pathlib import Path

from .code import MULTIPLIER
from .contracts import arguments_of
from .hunt import hunt, record
from .lifted import Lifted
from .lifting import MACHINES, Unliftable
from .proof import Prover

TALLY = Path(__file__).parent / "tally.json"
FIRST_TRIES = 24
CAUGHT = ("wrong", "crashed", "timeout")
# Where these share code with other kernels, they use it within the contracts of those.
COMPOSITE = ("fp_mul", "fp_sqr")


class Census:
    """`fates` gives each site one of CAUGHT, why its mutant is equivalent, or None if it is open."""

    def __init__(self, test, only=None, argued=None):
        """`only` names some of the kernels. `argued` gives, by kernel, how many carries stay clear."""
        self.recordings, self.only = record(test), only
        self.cpu = self.recordings[0].code.board.cpu
        self.fates, self.live = {}, Counter()
        self._hunt(FIRST_TRIES)
        self._check_that_none_is_missed()
        self.provers = self._lift()
        self._explain()
        if any(self.live[site] > FIRST_TRIES for site in self.open()):
            self._hunt(2**32)
        self._argue(argued or {})

    def open(self):
        return sorted(site for site, fate in self.fates.items() if fate is None)

    def unlinked(self):
        """Kernels with carries that were generated, but that these tests never call."""
        listed = {name for recording in self.recordings for name, count in recording.listed.items() if count}
        return listed.difference(*(recording.code.kernels for recording in self.recordings))

    def tally(self):
        return {
            "cpu": self.cpu,
            "fates": dict(sorted(Counter(filter(None, self.fates.values())).items())),
            "kernels": " ".join(sorted(self._linked())),
            "open": list(map(str, self.open())),
        }

    def _linked(self):
        names = {name for each in self.recordings for name in each.code.kernels if each.listed[name]}
        return names.intersection(self.only or names)

    def _hunt(self, tries):
        for recording in self.recordings:
            sites = [
                (address, site)
                for address, site in recording.code.sites()
                if not self.fates.get(site) and (not self.only or site.kernel in self.only)
            ]
            for site, outcome in (hunt(recording, sites, tries) if sites else {}).items():
                if outcome.reached or site.source != MULTIPLIER:
                    self.fates[site] = outcome.ending if outcome.ending in CAUGHT else None
                    self.live[site] += outcome.live

    def _check_that_none_is_missed(self):
        """The sources and the images are read separately, and must agree."""
        for recording in self.recordings:
            code = recording.code
            found = {address for address, site in code.sites() if site.source != MULTIPLIER}
            assert len(found) == sum(recording.listed[name] for name in code.kernels), code.image.path

    def _lift(self):
        """For each survivor, a prover for each public kernel that runs it, or None if that has no graph."""
        provers, survivors, seen = defaultdict(list), set(self.open()), set()
        homes = {site.kernel for site in survivors}
        for recording in self.recordings:
            code = recording.code
            for kernel in sorted(code.kernels.keys() - seen, key=lambda name: (name in COMPOSITE, name)):
                seen.add(kernel)
                if not (runs := homes & code.callees(kernel)):
                    continue
                for arguments in arguments_of(kernel, recording.parameters, MACHINES[code.board.cpu].bits):
                    try:
                        prover = Prover(Lifted(recording, kernel, arguments))
                        reached = survivors & prover.lifted.taps.keys()
                    except Unliftable:
                        prover, reached = None, {site for site in survivors if site.kernel in runs}
                    for site in reached:
                        if kernel not in COMPOSITE or site.kernel == kernel or not provers[site]:
                            provers[site].append(prover)
        return provers

    def _explain(self):
        for site in self.open():
            if (provers := self.provers[site]) and all(provers):
                reasons = [prover.reason(site) for prover in provers]
                self.fates[site] = max(reasons) if all(reasons) else None
                assert not self.live[site] or self.fates[site] is None or "ignored" in reasons, (
                    f"{site} is set"
                )

    def _argue(self, argued):
        for kernel, count in argued.items():
            sites = [site for site in self.open() if site.kernel == kernel and not self.live[site]]
            if len(sites) <= count:
                self.fates |= dict.fromkeys(sites, "argued")
