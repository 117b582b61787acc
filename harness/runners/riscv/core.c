/* A 32-bit RISC-V as a core of the simulator host.
 *
 * Options     core=ibex or cv32e40p               whose pipeline and CSRs it has
 *             borrows_timing=1                    it only stands in for another core, whose divider is
 * unknown calls=N                             the sampler runs, and counts handlers apart
 *             other_ram=START:SIZE:HOME,...       further memories, which may mirror others
 *             entry=ADDRESS                       where the program starts */
#include <stdio.h>
#include <string.h>

#include "calls.h"
#include "flows.h"
#include "peripherals.h"
#include "system.h"
#include "timing.h"

cpu_state cpu;

const char *const extension_names[] = {"m",    "c",    "zmmul", "zba",  "zbb",  "zbc",  "zbs",
                                       "zbkb", "zbkc", "zbkx",  "zknd", "zkne", "zknh", NULL};

const char *const core_cause_names[] = {
    [EVENT_COUNTERS] = "mhpmcounter3",
    [CAUSES] = NULL,
};

void core_create(void)
{
    core.readable_places = DISCARD;
    for (unsigned i = 0; extension_names[i]; i++)
        cpu.extensions |= (unsigned)has_feature(extension_names[i]) << i;
    cpu.register_count = has_feature("e") ? 16 : 32;
    cpu.is_ibex = !option("core") || !strcmp(option("core"), "ibex");
    cpu.borrows_timing = option_number("borrows_timing", 0);
    cpu.counts_handlers_apart = option("calls");
    core.links = core.has_bare_traps = true;
    core.has_cache = has_feature("cache");
    memory_create();
    timing_create();
    calls_create();
    csrs_reset();
    peripherals_create();
}

void core_load(uint32_t address, const uint8_t *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        if (!memory_put(address + i, bytes[i]))
            fail("the image has a byte at 0x%zx, where this chip has no memory", address + i);
}

/* A program starts at its entry point, as a debugger would start it. But a linker that is told of none names
 * the first address, and if that holds a table of vectors, the reset's own comes after it. */
void core_reset(void)
{
    enum { RESET_OFFSET = 0x80 };
    const uint32_t first = regions[MAIN_CODE].start, entry = (uint32_t)option_number("entry", 0) & ~1u;
    const bool is_table =
        entry == first && decode(first).operation == JAL && decode(first + 4).operation == JAL;
    core.pc = is_table || !region_at(entry) ? first + RESET_OFFSET : entry;
}

static void follow_stack_pointer(stack_effect effect)
{
    static bool is_half_loaded;
    if (effect != BEGINS_TO_LOAD_STACK) {
        core.stack = cpu.x[SP];
        core.events |= effect == LOADS_STACK || is_half_loaded ? LOADED_STACK : 0;
    }
    is_half_loaded = effect == BEGINS_TO_LOAD_STACK;
}

INLINE void run(const block *next)
{
    bool is_whole = true;
    if (UNLIKELY(is_system(next->code)))
        run_system(next->code);
    else
        is_whole = run_block(next);
    if (next->stack && is_whole)
        follow_stack_pointer(next->stack);
}

void core_step(void)
{
    if (core.cycles < cpu.attention || !serve_interrupts())
        run(block_at(core.pc, true));
}

void core_leap(void)
{
    const block *next = block_at(core.pc, false);
    if (UNLIKELY(core.cycles + next->most_cycles >= cpu.attention))
        core_step();
    else
        run(next);
}

void core_step_with_flows(step_report *report)
{
    if (core.cycles >= cpu.attention && serve_interrupts()) {
        describe_trap(report);
        return;
    }
    const block *next = block_at(core.pc, true);
    describe(report, next->code);
    run(next);
}

uint32_t core_register(unsigned number)
{
    return cpu.x[number];
}

uint8_t core_read(uint32_t address)
{
    const uint8_t *at = memory_bytes(address, 1);
    return at ? *at : 0;
}

void core_write(uint32_t address, uint8_t value)
{
    memory_put(address, value);
}
