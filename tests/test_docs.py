"""What the manual points at exists, and its C example works."""

import re
import subprocess

import pytest
from support import ROOT, nist_vectors

import motebench

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md")), *sorted((ROOT / "results").rglob("*.md"))]


def anchors(page):
    text = page.read_text()
    headings = re.findall(r"^#+ (.*)", text, re.MULTILINE)
    slugs = {re.sub(r"[^\w\- ]", "", heading).lower().replace(" ", "-") for heading in headings}
    return slugs | set(re.findall(r'<a (?:id|name)="(.*?)"', text))


def test_links_resolve():
    broken = []
    for page in PAGES:
        for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", page.read_text()):
            file, _, anchor = link.partition("#")
            target = page.parent / file if file else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {link}")
    assert not broken


@pytest.mark.parametrize(
    ("index", "pattern", "folder"),
    [("README.md", "*.md", "docs"), ("docs/library.md", "*.h", "lib/include/mote")],
)
def test_an_index_is_complete(index, pattern, folder):
    text = (ROOT / index).read_text()
    assert [path.name for path in (ROOT / folder).glob(pattern) if path.name not in text] == []


def test_the_library_page_s_example(tmp_path):
    (example,) = re.findall(r"```c\n(.*?)```", (ROOT / "docs/library.md").read_text(), re.DOTALL)
    main = """#include <stdio.h>
        int main(void)
        {
            uint8_t keys[64];
            return !(fread(keys, 64, 1, stdin) && meet(keys, keys + 32) && fwrite(keys, 32, 1, stdout));
        }"""
    (tmp_path / "main.c").write_text(example + main)
    motebench.export("ecdh/x25519/agree", "host", tmp_path / "mote")
    for command in ("make -C mote", "cc -std=gnu11 -Imote/src main.c mote/libmote.a -Wl,--gc-sections"):
        subprocess.run(command.split(), cwd=tmp_path, check=True, capture_output=True, timeout=300)
    case = next(nist_vectors("asymmetric/X25519/rfc7748.txt"))
    keys = bytes.fromhex(case["INPUT_SCALAR"] + case["INPUT_U"])
    result = subprocess.run(tmp_path / "a.out", input=keys, capture_output=True, timeout=60)
    assert result.stdout.hex() == case["OUTPUT_U"]
