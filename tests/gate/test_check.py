"""The gate on scratch copies of the library."""

import csv
import re
import shutil
import subprocess

import pytest
from support import ROOT, assert_refused, cli, commit_all, copy_library, inject, json_lines, record

import motebench

CONFIG = """
baseline = "results/baseline.jsonl"
[[suite]]
benchmarks = ["fb/f2m163/mul", "fb/f2m163/inv", "fb/f2m163/add", "hash/sha1/digest"]
boards = "micaz"
impls = "c"
samples = 2
"""


@pytest.fixture
def project(tmp_path):
    folder = tmp_path / "a project"
    copy_library(folder)
    (folder / "motebench.toml").write_text(CONFIG, "utf-8-sig", newline="\r\n")
    assert motebench.check(folder, update=True).updated
    return folder


def slow_down(project, share=0.02):
    (mul,) = motebench.run("fb/f2m163/mul", "micaz", impl="c", samples=2)
    delay = f"__builtin_avr_delay_cycles({round(mul.cycles.mean * share)});"
    inject(project / "lib", "arith/fb_mul.c", "mote_fb_mul", delay)


def slower(result):
    lines = json_lines(result.stdout)
    return {line["benchmark"] for line in lines if line["kind"] == "slower"}, lines[0]


def test_a_kernel_slowed_by_2_percent_fails_and_is_named(project):
    slow_down(project)
    result = cli("check", "--json", cwd=project / "lib")
    names, worst = slower(result)
    assert (result.returncode, names) == (1, {"fb/f2m163/mul", "fb/f2m163/inv"})
    assert (worst["benchmark"], round(worst["percent"]), worst["fails"]) == ("fb/f2m163/mul", 2, True)


def test_an_update_changes_only_the_lines_that_moved(project):
    baseline = project / "results/baseline.jsonl"
    before = baseline.read_text().splitlines()
    slow_down(project)
    assert cli("check", "--update", cwd=project).returncode == 0
    after = baseline.read_text().splitlines()
    assert [old == new for old, new in zip(before, after, strict=True)] == [True, False, False, True]
    assert motebench.check(project).comparison.differences == []


def test_a_wrong_answer_never_enters_the_baseline(project):
    before = (project / "results/baseline.jsonl").read_bytes()
    inject(project / "lib", "arith/fb_add.c", "mote_fb_add", "return;")
    assert cli("check", "--update", cwd=project).returncode == 1
    assert (project / "results/baseline.jsonl").read_bytes() == before
    assert motebench.check(project).comparison.differences[0].kind == "broken"


def test_another_path_cache_and_job_count_give_no_difference(project, tmp_path, monkeypatch):
    moved = project.rename(tmp_path / "elsewhere")
    monkeypatch.setenv("MOTEBENCH_CACHE", str(tmp_path / "cold"))
    checked = motebench.check(moved, jobs=5, threshold=0, output=tmp_path / "new.jsonl")
    assert (checked.comparison.differences, checked.comparison.causes) == ([], [])
    assert (tmp_path / "new.jsonl").read_bytes() == (moved / "results/baseline.jsonl").read_bytes()


def test_revisions_are_built_and_the_commit_behind_a_step_is_named(project, tmp_path):
    first = commit_all(project, "Start")
    commit_all(project, "Change nothing")
    slow_down(project)
    culprit = commit_all(project, "Slow $it$ down")
    commit_all(project, "Change nothing again")
    inject(project / "lib", "arith/fb_add.c", "mote_fb_add", "return;")  # not committed, so not measured

    result = cli("compare", first, "HEAD", "--json", cwd=project)
    assert (result.returncode, slower(result)[0]) == (1, {"fb/f2m163/mul", "fb/f2m163/inv"})
    chosen = ("--benchmark=fb/f2m163/add", "--board=micaz", "--impl=c")
    assert cli("compare", first, "HEAD", *chosen, cwd=project).returncode == 0

    assert cli("history", f"{first}..HEAD", "-o", tmp_path / "history", cwd=project).returncode == 0
    steps = list(csv.DictReader((tmp_path / "history/history.csv").read_text().splitlines()))
    assert {(step["commit"], step["subject"]) for step in steps} == {(culprit[:8], "Slow $it$ down")}
    assert (tmp_path / "history/history.png").read_bytes().startswith(b"\x89PNG")
    status = subprocess.run(["git", "status", "-s"], cwd=project, capture_output=True, text=True, timeout=120)
    assert status.stdout == " M lib/arith/fb_add.c\n"


@pytest.mark.parametrize(
    ("config", "words"),
    [
        (None, "no motebench.toml"),
        (CONFIG, "check --update"),
        (CONFIG.replace("boards", "bords"), "bords is not a known key"),
        (CONFIG + "[thresholds]\nrom = -1", "thresholds.0.rom"),
        (CONFIG + "[budgets]\npattern = '*'", "limits nothing"),
        ("[[firmware]]\nelf='a'\nboard='micaz'\nfunctions='f'\nexpect={x='zz'}", "x is not hexadecimal"),
    ],
)
def test_a_bad_configuration_is_refused(config, words, tmp_path):
    if config:
        (tmp_path / "motebench.toml").write_text(config)
    assert_refused(cli("check", cwd=tmp_path), words)


def test_a_revision_is_built_by_its_own_command(tmp_path):
    (tmp_path / "main.c").write_text("volatile int x; int main(void) { for (int i = 0; i < 9; i++) x += i; }")
    config = tmp_path / "gate.toml"
    config.write_text(
        '[[firmware]]\nbuild = "avr-gcc -std=c99 -mmcu=atmega128 -O2 main.c -o a.elf"\n'
        'elf = "a.elf"\nboard = "micaz"\nfunctions = "main"\n'
    )
    first = commit_all(tmp_path, "Start")
    config.write_text(config.read_text().replace("-O2", "-O0").replace("a.elf", "b.elf"))
    differences = motebench.check(config, baseline=first).comparison.differences
    (cause,) = next(d.causes for d in differences if d.fails and d.kind == "slower")
    assert re.fullmatch("build changed from avr-gcc .* -O2 .* to avr-gcc .* -O0 .*", cause)


def test_a_baseline_that_does_not_know_its_build_names_no_change():
    old, new = (motebench.Record(**record(provenance=known)) for known in ({}, {"build": "make"}))
    assert motebench.compare([old], [new]).causes == []


def test_an_update_is_advised_only_where_it_would_help(tmp_path):
    folder = shutil.copytree(ROOT / "examples/firmware-gate", tmp_path / "firmware")
    motebench.check(folder, update=True)
    config = folder / "motebench.toml"
    config.write_text(config.read_text().replace("-Os", "-O0"))
    assert "--update" in cli("check", cwd=folder).stderr
    assert "does not lift" in cli("check", "--budget=rom=1", cwd=folder).stderr
    config.write_text(config.read_text().replace("26 39", "27 39"))
    wrong = cli("check", cwd=folder)
    assert (wrong.returncode, wrong.stderr) == (1, "")
