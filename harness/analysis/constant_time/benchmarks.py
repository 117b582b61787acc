"""Checking benchmarks: the secrets are followed, and then runs with different secrets are compared."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from functools import partial
from math import inf

from ... import runners
from ...added import Folders, bench_with
from ...base.errors import Finding, MotebenchError
from ...bench.bench import Bench
from ...bench.jobs import Job
from ...bench.run import in_parallel
from ...bench.selection import Selection
from ...boards import BoardLike
from ...catalog import cases
from ...catalog.cases import Case
from ...catalog.operation import Operation
from ...catalog.secrets import Spans, Trial, secret_spans, trials
from ...runners.base import Reply, request_lines
from ...toolchain.firmware import protocol
from ...toolchain.images import Image
from ...toolchain.implementation import Implementation, LibraryImplementation
from ...toolchain.library import LibraryLike
from .comparison import compare_paths
from .results import COMPARED_LIMITS, Declaration, Leak, TimingCheck
from .tracking import Findings, Tracker, addresses_leak

RANDOM_SECRETS = 4
# Cycles to spend on further runs, which keeps a check within ten times a plain `run`.
TRACKING_BUDGET, COMPARING_BUDGET = 4_000_000, 20_000_000
FEWEST_COMPARED = 2  # other secrets, however slow the operation is
LENGTHS = (0, 1, 7, 16, 33, 300)  # at which added code is followed too
SLOWER = 50  # times its usual cycles, after which a run at one of those is given up

# What whole operations are made of. To clear up after each of these would double their time.
_BUILDING_BLOCKS = (
    "fp/*",
    "fb/*",
    "permutation/*",
    "loose/*",
    "scalar/*",
    "pairing/*/miller",
    "pairing/*/final_exp",
    "pairing/*/gt_mul",
)
_USUAL_VARIANTS = ("/keyed", "/pieces", "/rfc6979", "/deterministic")  # other calls of the default methods
_DRIVER_FUNCTIONS, _DRIVER_FILES = ("main", "bench_load", "bench_run", "bench_store"), ("main.c", "driver.c")
_REQUEST_LOOP = ("main", "port_measure")
_DRIVER_VARIABLES = ("operands", "port_mailbox")


def ct(
    patterns: str | Iterable[str] | None = None,
    boards: BoardLike | Iterable[BoardLike] = (),
    *,
    impl: str | Iterable[str] | None = None,
    runner: str | None = None,
    samples: int | None = None,
    seed: int = 1,
    size: int | Iterable[int] | None = None,
    ad_size: int | Iterable[int] | None = None,
    cc: str | Iterable[str] | None = None,
    cflags: str | Iterable[str] | None = None,
    skip_vartime: bool = False,
    add: Folders = None,
    lib: LibraryLike = None,
    jobs: int | None = None,
    progress: Callable[[TimingCheck, int, int], None] | None = None,
) -> list[TimingCheck]:
    """Follow each benchmark's secrets, and compare its runs on fixed, extreme and random ones.

    Without `samples`, a slow operation gets fewer runs.
    `skip_vartime` leaves out the benchmarks that do not claim constant time.
    """
    selection = Selection.of(
        patterns,
        boards,
        impl=impl,
        runner=runner,
        cc=cc,
        cflags=cflags,
        size=size,
        ad_size=ad_size,
        seed=seed,
        samples=samples,
    )
    with bench_with(add, lib, jobs) as bench:
        planned = bench.plan(selection)
        if skip_vartime:
            planned = [job for job in planned if claims_constant_time(bench, job)]
        if not any(bench.operation(job).secrets for job in planned):
            lacks = "claims constant time" if skip_vartime else "has a secret input"
            raise MotebenchError(f"nothing to check: none of these benchmarks {lacks}")
        for job in planned:
            runners.as_simulator(bench.runner(job), "ct")
        return in_parallel(bench, planned, partial(check_job, bench), progress)


def claims_constant_time(bench: Bench, job: Job) -> bool:
    operation = bench.operation(job)
    return operation.constant_time and not (operation.indexes_by_secrets and addresses_leak(job.board))


def is_default(operation: Operation) -> bool:
    """Whether an application would call this: it is no named method."""
    variant = operation.name.removeprefix(operation.stem)
    return variant.startswith(_USUAL_VARIANTS) if variant else operation.constant_time


def _must_clear(code: Implementation) -> bool:
    """The library's default operations promise to leave nothing behind."""
    operation = code.operation
    is_block = any(fnmatchcase(operation.name, pattern) for pattern in _BUILDING_BLOCKS)
    return (
        isinstance(code, LibraryImplementation)
        and "+" not in code.name
        and is_default(operation)
        and not is_block
    )


def check_job(bench: Bench, job: Job) -> TimingCheck:
    job = replace(job, runner=runners.for_tracking(job.board, job.runner))
    bench.declare(job)
    operation = bench.operation(job)
    flags = " ".join((*bench.workshop(job).flags, *bench.implementation(job).flags))
    secrets = tuple(name for name in operation.secrets if name not in operation.published)
    check = TimingCheck(job.benchmark, job.board.name, job.impl, flags, job.size, job.ad_size, secrets, "ok")
    if not secrets:
        return replace(check, status="no-secrets")
    try:
        if runners.as_simulator(bench.runner(job), "ct").reports_flows():
            return _track_and_compare(bench, job, check)
        return _only_compare(bench, job, check)
    except Finding as finding:
        if bench.reconsider(job, finding.status):
            return check_job(bench, job)
        return replace(check, status=finding.status, message=finding.message)


def _draw(job: Job) -> tuple[int, int, int]:
    return job.seed, job.size or 0, job.ad_size or 0


def _only_compare(bench: Bench, job: Job, check: TimingCheck) -> TimingCheck:
    groups = trials(bench.operation(job), *_draw(job), job.samples or RANDOM_SECRETS)
    image = bench.image(job, [trial.case for group in groups for trial in group])
    runs, divergence, first_mark = compare_paths(bench, job, image, groups)
    check = replace(check, runs=runs, divergence=divergence, limits=COMPARED_LIMITS)
    if divergence and (first_mark is None or divergence.step < first_mark):
        return replace(check, status="leak", message=str(divergence))
    seen = f"{runs} runs with different secrets took one path"
    if divergence:
        seen = f"{divergence}, which may be due to a value that the code had declared public"
    message = f"the runner {bench.runner(job).name} cannot follow secrets; {seen}"
    return replace(check, status="compared", message=message)


def _track_and_compare(bench: Bench, job: Job, check: TimingCheck) -> TimingCheck:
    operation, draw = bench.operation(job), _draw(job)
    spans, first = secret_spans(operation), cases.sample(operation, *draw, 0)
    controls = cases.controls(operation, *draw)
    image = bench.image(job, [first, *controls])
    tracker = Tracker(image, job.board, spans)
    try:
        return _with_tracker(bench, job, check, tracker, first, controls)
    except Finding as finding:  # code that is wrong may leak as well
        found = _findings(bench, job, tracker, 1).added_to(replace(check, tracked=len(tracker.answers)))
        if not found.leaks:
            raise
        return replace(found, message=f"{found.message}; also {finding}")


def _with_tracker(
    bench: Bench, job: Job, check: TimingCheck, tracker: Tracker, first: Case, controls: Sequence[Case]
) -> TimingCheck:
    operation, draw = bench.operation(job), _draw(job)
    spans, image = secret_spans(operation), tracker.image
    replies = _track(bench, job, tracker, spans, [first])
    cycles = max(replies[0].cycles or 0, 1)

    most = None if job.samples else max(COMPARING_BUDGET // cycles, FEWEST_COMPARED)
    groups = trials(operation, *draw, job.samples or RANDOM_SECRETS, spans, most)
    further = _further(bench, job, first, controls, groups, max(job.samples or 0, TRACKING_BUDGET // cycles))
    if tracker.answers[0]["leaks"] or tracker.answers[0]["declared"]:  # so other secrets take other paths
        count = max(job.samples or 0, TRACKING_BUDGET // cycles, bool(tracker.answers[0]["leaks"]))
        further += [trial.case for trial in groups[0] if trial.case is not first][:count]
    replies += _track(bench, job, tracker, spans, further) if further else []

    runs, divergence, _ = compare_paths(bench, job, image, groups)
    if divergence and any(divergence.step >= reply.details.get("first_public", inf) for reply in replies):
        divergence = None  # the path may depend on a secret that was declared public
    findings = _findings(bench, job, tracker, len(replies))
    check = findings.added_to(replace(check, runs=runs, tracked=len(replies), divergence=divergence))
    if check.leaks:
        return check
    if divergence:
        return replace(check, status="leak", message=str(divergence))
    if check.residue and _must_clear(bench.implementation(job)):
        return replace(check, status="residue", message=str(check.residue))
    if job.size is None or isinstance(bench.implementation(job), LibraryImplementation):
        return check
    return _at_lengths(bench, job, check, LENGTHS[-1:] if controls else LENGTHS, cycles)


def _further(
    bench: Bench,
    job: Job,
    first: Case,
    controls: Sequence[Case],
    groups: Sequence[Sequence[Trial]],
    most: int,
) -> list[Case]:
    """Other public inputs take other paths, as does a rejection. `most` is how many there is time for."""
    indices = range(1, min(max(most, 2), job.samples or RANDOM_SECRETS) + 1)
    drawn = (cases.sample(bench.operation(job), *_draw(job), index) for index in indices)
    samples = [case for case in drawn if _fits(case, [first, *controls])]
    edges = [case for case in controls if case.expected is not None]
    rejected = [*(group[0].case for group in groups[1:]), *(c for c in controls if c.expected is None)]
    if isinstance(bench.implementation(job), LibraryImplementation):
        return [*rejected[:1], *[*samples, *edges, *rejected[1:]][:most]]
    # Added code may keep a secret for its next call, so at least two follow each other.
    return [*(samples if len(samples) > 1 else [first, *samples]), *edges, *rejected]


def _at_lengths(
    bench: Bench, job: Job, check: TimingCheck, lengths: Sequence[int], cycles: int
) -> TimingCheck:
    """Added code need not take every length, so a failure on one only leaves it unchecked."""
    operation, unchecked = bench.operation(job), []
    spans, longest = secret_spans(operation), None
    for length in reversed([each for each in lengths if each != job.size]):
        try:
            case = cases.sample(operation, job.seed, length, job.ad_size or 0, 0)
            tracker = Tracker(longest or bench.image(job, [case]), job.board, spans)
            _track(bench, job, tracker, spans, [case], SLOWER * cycles + TRACKING_BUDGET)
        except (Finding, MotebenchError):
            unchecked.append(f"{length} B")
            continue
        longest, check = tracker.image, replace(check, tracked=check.tracked + 1)
        if tracker.answers[0]["leaks"] and (findings := _findings(bench, job, tracker, 1)).leaks:
            found = findings.added_to(check)
            return replace(found, message=f"at {length} B, {found.message}")
    if unchecked:
        return replace(
            check, message=f"it does not run at {', '.join(unchecked[::-1])}, so that was not checked"
        )
    return check


def _fits(case: Case, built_for: Sequence[Case]) -> bool:
    return all(
        any(len(value) <= len(each.inputs[name]) for each in built_for) for name, value in case.inputs.items()
    )


def _track(
    bench: Bench, job: Job, tracker: Tracker, spans: Spans, chosen: Sequence[Case], limit: int | None = None
) -> list[Reply]:
    """A secret is marked as it reaches the firmware, so its decoding is followed too."""
    simulator, operation = runners.as_simulator(bench.runner(job), "ct"), bench.operation(job)
    # Other code may take interrupts or change itself, which replaying its calls would miss.
    options = {
        **tracker.options,
        "replays": int(isinstance(bench.implementation(job), LibraryImplementation)),
    }

    def exchange(image: Image, requests: Sequence[bytes], cycle_limit: int) -> list[Reply]:
        lines, start = request_lines(requests), len(requests) - len(chosen)
        commands = [*tracker.lines, *lines[:start]]
        for case, line in zip(chosen, lines[start:], strict=True):
            commands += [f"incoming {_secret_letters(operation, spans, case)}", line]
        *replies, found = simulator.serve(
            image, options, [*commands, "findings"], min(limit or cycle_limit, cycle_limit)
        )
        tracker.answers.append(found.details)
        return replies

    return bench.run(job, tracker.image, chosen, exchange).replies


def _secret_letters(operation: Operation, spans: Spans, case: Case) -> str:
    """For each byte of the request, the letter of its secret, or a dot."""
    letters = ["."] * len(protocol.request(operation, case.inputs))
    for name, start in protocol.field_starts(operation, case.inputs).items():
        for span in spans.get(name, ()):
            for at in span[: max(len(case.inputs[name]) - span.start, 0)]:
                letters[start + at] = chr(ord("a") + list(spans).index(name))
    return "".join(letters)


def _findings(bench: Bench, job: Job, tracker: Tracker, runs: int) -> Findings:
    """Our own driver may branch on whether the code accepted its inputs: in the timed call, only once."""
    findings, call = tracker.findings(_DRIVER_VARIABLES), bench.implementation(job).binding.call

    def is_drivers(leak: Leak) -> bool:
        in_driver = leak.function in _DRIVER_FUNCTIONS and leak.file in (*_DRIVER_FILES, None)
        return in_driver and leak.kind in ("branch", "skip", "conditional") and leak.count <= runs

    own = [leak for leak in findings.leaks if is_drivers(leak)]
    if "o->ok" not in call or sum(leak.function == "bench_run" for leak in own) > 1:
        own = [leak for leak in own if leak.function != "bench_run"]
    reason = "whether an operation accepts its inputs is public"
    declared = (Declaration(e.function, e.file, e.line, e.address, reason, e.secrets, e.count) for e in own)
    leaks = tuple(
        replace(leak, calls=tuple(site for site in leak.calls[:-1] if site.function not in _REQUEST_LOOP))
        for leak in findings.leaks
        if leak not in own
    )
    return replace(findings, leaks=leaks, public=(*findings.public, *declared))
