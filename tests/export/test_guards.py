"""An export's guards hold in firmware that the user builds, with the user's flags."""

import json
import re
import subprocess
import sys

import pytest

import motebench
from motebench import boards, toolchain
from motebench.base import locations
from motebench.toolchain import elf, firmware

full = pytest.mark.full

# Each benchmark as a statement on `key` and `out`, which have 32 bytes.
CALLS = {
    "hmac/sha256/mac": "mote_hmac_mac(&mote_sha256, out, key, 32, 0, 0)",
    "ecdh/x25519/agree": "static uint8_t peer[32] = {9}; mote_xdh_agree(out, key, peer)",
    "eddsa/ed25519/keygen": "static mote_eddsa_pair pair; mote_eddsa_keygen(&pair, key); "
    "mote_copy(out, pair.public_key, 32); mote_wipe(&pair, sizeof pair)",
    "chacha20-poly1305/rfc8439/encrypt": "static uint8_t text[16]; "
    "static const mote_ae_plan plan = {text, 12, 16, 0, 16}; "
    "mote_chacha20_poly1305_seal((void *)key, &plan, out, 0, text)",
}
AEAD = "chacha20-poly1305/rfc8439/encrypt"

PROGRAM = """#include "mote_{parameters}.h"
__attribute__((aligned(4))) uint8_t key[32], out[32];
volatile uint16_t wrong, was_interrupted;
__attribute__((noinline, used)) void work(void) {{ {call}; }}
__attribute__((noinline, used)) void done(void) {{ __asm__ volatile(""); }}
{main}
"""

ONCE = "int main(void) { work(); for (;;) {} }"

# Counts the bytes of dead stack that differ between two keys. It needs no tracking of secrets.
RESIDUE = """enum { DEPTH = 1500 };
uint8_t before[DEPTH];
volatile uint8_t run, *dead;
__attribute__((noinline)) void prepare(void) {
    for (uint16_t i = 0; i < DEPTH; i++) dead[i] = 0;
    for (uint8_t i = 0; i < 32; i++) key[i] = 37 * i + 101 * run + 1;
}
__attribute__((noinline)) void compare(void) {
    for (uint16_t i = 0; i < DEPTH; i++) { wrong += run && dead[i] != before[i]; before[i] = dead[i]; }
}
int main(void) {
    dead = (uint8_t *)*(volatile uint16_t *)0x5D - 8 - DEPTH;
    for (run = 0; run < 2; run++) { prepare(); work(); compare(); }
    done();
}"""

# The variables end at each distance around the depth. Clearing must reach either, and spare the variables.
SCARCE = """bool mote_clear(bool result, unsigned depth);
#define TOP (*(uint8_t *volatile *)0x5D)
enum { DEPTH = 40, MARGIN = 8 };
extern uint8_t __heap_start;
volatile uint8_t last_variable[4] __attribute__((section(".noinit")));
__attribute__((noinline)) void clear_with(uint8_t room) {
    volatile uint8_t taken[TOP - &__heap_start - room];
    taken[0] = 0;
    volatile uint8_t *const top = TOP - 2; /* below the return address */
    for (volatile uint8_t *at = last_variable; at <= top; at++) *at = 1;
    mote_clear(false, DEPTH);
    for (volatile uint8_t *at = last_variable; at <= top; at++)
        wrong |= at < &__heap_start ? !*at : at > top - DEPTH && *at;
}
int main(void) {
    for (uint8_t room = DEPTH - MARGIN; room < DEPTH + MARGIN; room++) clear_with(room);
    done();
}"""

# The handler multiplies. Each period of the timer meets the library's products at other instructions.
INTERRUPTS = """#define TIMER(offset) (*(volatile uint16_t *)(CONTROL + offset))
volatile uint32_t a = 0x12345678, product;
uint8_t expected[32];
__attribute__((interrupt(2))) void handler(void) {
    (void)*(volatile uint16_t *)SOURCE;
    product = a * a;
    wrong |= product != 0x1df4d840;
    was_interrupted = 1;
}
__attribute__((used, section(".timervec"))) void (*const vector)(void) = handler;
int main(void) {
    for (uint8_t i = 0; i < 32; i++) key[i] = 37 * i + 1;
    work();
    mote_copy(expected, out, 32);
    for (uint16_t period = 300; period < 300 + PERIODS; period++) {
        TIMER(0x12) = period;
        TIMER(0) = 0x216;
        __asm__ volatile("nop\\n eint\\n nop" ::: "memory");
        work();
        for (uint16_t i = 0; i < 50; i++) wrong |= a * a != 0x1df4d840;
        __asm__ volatile("dint\\n nop" ::: "memory");
        for (uint8_t i = 0; i < 32; i++) wrong |= out[i] != expected[i];
    }
    done();
}"""
TIMERS = {
    "tmote-sky": ("-DCONTROL=0x160", "-DSOURCE=0x12E"),
    "msp430f5529": ("-DCONTROL=0x340", "-DSOURCE=0x36E"),
}


def sh(*command, cwd):
    result = subprocess.run(command, cwd=cwd, capture_output=True, text=True, timeout=600)
    assert result.returncode == 0, result.stdout + result.stderr


def link(folder, board, name, main, *inputs):
    tools = toolchain.for_board(boards.load(board))
    text = PROGRAM.format(parameters=name.split("/")[1], call=CALLS[name], main=main)
    (folder / "user.c").write_text(text)
    start = [path for path in tools.runtime_sources() if path.stem == "start"]
    options = ["-std=gnu11", "-Os", "-ffreestanding", "-Isrc", f"-I{firmware.FOLDER}"]
    sh(*tools.link_command(folder), *options, "user.c", *start, *inputs, "-o", "user.elf", cwd=folder)
    return folder / "user.elf"


def is_right(image, board, **expected):
    record = motebench.time_function(image, board, "done", expect={"wrong": bytes(2), **expected})
    assert record.status in ("ok", "wrong"), record.message
    return record.status == "ok"


@pytest.mark.parametrize(
    ("name", "flags"),
    [
        ("hmac/sha256/mac", "-O0"),
        pytest.param("ecdh/x25519/agree", "-O2", marks=full),
        pytest.param("ecdh/x25519/agree", "-O3 -flto", marks=full),
        pytest.param("eddsa/ed25519/keygen", "-Os -mcall-prologues", marks=full),
    ],
)
def test_no_dead_stack_depends_on_the_key_under_other_flags(name, flags, tmp_path):
    motebench.export(name, "arduino-mega", tmp_path)
    sh("make", f"CFLAGS={flags}", cwd=tmp_path)
    assert is_right(link(tmp_path, "arduino-mega", name, RESIDUE, "libmote.a"), "arduino-mega")


def test_without_the_guards_some_does_and_little_less_stack_is_used(tmp_path):
    name, board = "hmac/sha256/mac", "arduino-mega"
    (unguarded,) = motebench.export(name, board, tmp_path, impl="c+unguarded")
    sh("make", cwd=tmp_path)
    assert not is_right(link(tmp_path, board, name, RESIDUE, "libmote.a"), board)
    (guarded,) = motebench.run(name, board)
    assert guarded.ram_stack <= unguarded.ram_stack + 24
    assert guarded.cycles.mean <= 1.05 * unguarded.cycles.mean


@pytest.mark.parametrize("name", ["hmac/sha256/mac", pytest.param("eddsa/ed25519/keygen", marks=full)])
def test_the_estimated_depths_suffice_under_arduinos_flags(name, tmp_path):
    motebench.export(name, "arduino-mega", tmp_path, layout="arduino")
    image = link(tmp_path, "arduino-mega", name, RESIDUE, "-flto", *tmp_path.glob("src/*.[cS]"))
    assert is_right(image, "arduino-mega")


@full
def test_the_estimated_depths_suffice_without_optimisation(tmp_path):
    motebench.export(AEAD, "microbit", tmp_path, layout="platformio", impl="c")
    helpers = [p for p in toolchain.for_board(boards.load("microbit")).runtime_sources() if p.stem != "start"]
    image = link(tmp_path, "microbit", AEAD, ONCE, "-O0", *tmp_path.glob("src/*.[cS]"), *helpers)
    check = motebench.ct_function(image, "microbit", "work", "key")
    assert check.tracked == 1 and not check.message.startswith("the function never") and not check.residue


def test_clearing_stops_where_an_avrs_variables_end(tmp_path):
    name = "hmac/sha256/mac"
    motebench.export(name, "arduino-uno", tmp_path, layout="arduino")
    symbol = re.search(r"mote_hmac_mac_stack_depth\w*", (tmp_path / "src/stack_depths.S").read_text())[0]
    depths = f"-Wl,--defsym={symbol}=3000"
    main = "int main(void) { was_interrupted = 1; work(); done(); }"
    image = link(tmp_path, "arduino-uno", name, main, depths, *tmp_path.glob("src/*.[cS]"))
    assert is_right(image, "arduino-uno", was_interrupted=b"\1\0")


def test_clearing_reaches_the_last_free_byte_of_an_avr(tmp_path):
    name = "hmac/sha256/mac"
    motebench.export(name, "arduino-uno", tmp_path, layout="arduino")
    assert is_right(link(tmp_path, "arduino-uno", name, SCARCE, *tmp_path.glob("src/*.[cS]")), "arduino-uno")


@pytest.mark.parametrize("cc", [(), pytest.param(("--cc", "avr-gcc -mmcu=atmega2560 -Os"), marks=full)])
def test_a_build_from_configure_alone_clears_its_stack(cc, tmp_path):
    lib = locations.LIBRARY
    sh(sys.executable, "-B", lib / "configure.py", "sha256", "--cpu=avr", "-o", ".", *cc, cwd=tmp_path)
    listed = json.loads((tmp_path / "sources.json").read_text())
    (tmp_path / "mote_sha256.h").write_text('#include "mote/hash.h"')
    inputs = [*(lib / name for name in listed["portable"]), *listed["generated"], f"-I{lib}", "-I."]
    image = link(tmp_path, "arduino-mega", "hmac/sha256/mac", RESIDUE, f"-I{lib}/include", *inputs)
    assert is_right(image, "arduino-mega")


@full
def test_cmake_works_the_depths_out_too(tmp_path):
    name, board = "hmac/sha256/mac", "arduino-mega"
    motebench.export(name, board, tmp_path)
    sh("make", cwd=tmp_path)
    sh("cmake", "-B", "build", "--toolchain", "toolchain.cmake", cwd=tmp_path)
    sh("cmake", "--build", "build", cwd=tmp_path)
    by_make, by_cmake = ((tmp_path / folder / "stack_depths.S").read_text() for folder in (".", "build"))
    assert sorted(by_make.splitlines()) == sorted(by_cmake.splitlines())
    assert is_right(link(tmp_path, board, name, RESIDUE, "build/libmote.a"), board)


@pytest.mark.parametrize(
    ("board", "name", "impl", "periods"),
    [
        ("tmote-sky", AEAD, "asm", 100),
        pytest.param("tmote-sky", AEAD, "asm+unguarded", 100, marks=full),
        pytest.param("msp430f5529", AEAD, "asm", 300, marks=full),
        pytest.param("msp430f5529", AEAD, "c", 300, marks=full),
        pytest.param("tmote-sky", "ecdh/x25519/agree", "c", 1, marks=full),
        pytest.param("tmote-sky", "eddsa/ed25519/keygen", "asm", 8, marks=full),
        pytest.param("msp430f5529", "ecdh/x25519/agree", "asm", 8, marks=full),
    ],
)
def test_a_handler_that_multiplies_corrupts_only_an_unguarded_result(board, name, impl, periods, tmp_path):
    motebench.export(name, board, tmp_path, impl=impl)
    sh("make", cwd=tmp_path)
    image = link(tmp_path, board, name, INTERRUPTS, *TIMERS[board], f"-DPERIODS={periods}", "libmote.a")
    assert is_right(image, board, was_interrupted=b"\1\0") == ("+" not in impl)


@pytest.mark.parametrize(
    ("board", "name", "impl"),
    [
        ("microbit", AEAD, "c"),
        pytest.param("microbit", "eddsa/ed25519/sign", "c", marks=full),
        pytest.param("microbit", "ecdsa/secp256r1/sign", "c", marks=full),
    ],
)
def test_no_product_is_left_to_the_compilers_helper(board, name, impl, tmp_path):
    motebench.export(name, board, tmp_path, impl=impl)
    sh("make", cwd=tmp_path)
    objects = [path for path in tmp_path.glob("src/*.o") if not path.name.startswith("runtime_")]
    assert objects and not [path.name for path in objects if "__aeabi_lmul" in elf.linkage(path)[1]]


def test_signing_with_a_nonce_is_exported_after_the_deterministic_way(tmp_path):
    records = motebench.export("ecss/secp160r1/sign", "micaz", tmp_path)
    assert [record.benchmark for record in records] == [
        "ecss/secp160r1/sign/deterministic",
        "ecss/secp160r1/sign",
    ]
    readme = (tmp_path / "README.md").read_text()
    assert readme.index("mote_ecss_sign_deterministic(") < readme.index("mote_ecss_sign(")
