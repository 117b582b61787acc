"""Searches for inputs that catch the surviving mutants, adds them to the corpus, and rewrites the tally."""

import argparse
import json
import tempfile
from collections import Counter
from pathlib import Path

import corpus

from .census import CAUGHT, TALLY
from .search import strengthen
from .subjects import TESTS, take_census


def census_of(name):
    with tempfile.TemporaryDirectory() as folder:
        return take_census(name, Path(folder))


def summary(entries):
    fates = sum((Counter(entry["fates"]) for entry in entries), Counter())
    caught, left = sum(fates[fate] for fate in CAUGHT), sum(len(entry["open"]) for entry in entries)
    return (
        f"{fates.total() + left} mutants, {caught} caught, {fates.total() - caught} equivalent, {left} open "
        f"({', '.join(f'{count} {fate}' for fate, count in sorted(fates.items()))})"
    )


def main():
    parser = argparse.ArgumentParser(prog="python -m mutation", description=__doc__)
    parser.add_argument("subjects", nargs="*", metavar="SUBJECT", help=f"default: all of {', '.join(TESTS)}")
    parser.add_argument("--no-search", action="store_true", help="only rewrite the tally")
    parser.add_argument("--fresh", action="store_true", help="empty the corpus first")
    args = parser.parse_args()
    if unknown := set(args.subjects) - TESTS.keys():
        parser.error(f"{min(unknown)} is not a subject")
    if args.fresh:
        corpus.PATH.write_text("")
    for name in args.subjects or TESTS:
        census = census_of(name)
        if not args.no_search and strengthen(census):
            census = census_of(name)
        tally = json.loads(TALLY.read_text()) | {name: census.tally()}
        TALLY.write_text(json.dumps({key: tally[key] for key in TESTS if key in tally}, indent=1) + "\n")
        print(f"{name}: {summary([tally[name]])}", *tally[name]["open"], sep="\n    ", flush=True)
    print("In all:", summary(json.loads(TALLY.read_text()).values()))


main()
