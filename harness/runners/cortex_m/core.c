/* A Cortex-M as a core of the simulator host. */
#include <stdio.h>

#include "exceptions.h"
#include "flows.h"
#include "memory.h"
#include "timing.h"

cpu_state cpu;

const char *const core_cause_names[] = {
    [SLEEP_MODE] = "sleep",
    [SYSTICK_UNIT] = "SysTick",
    [DWT_UNIT] = "DWT",
    [CAUSES] = NULL,
};

void core_create(void)
{
    core.readable_places = PC;
    cpu.extensions = (has_feature("thumb2") ? V7M : 0) | (has_feature("dsp") ? DSP : 0) |
                     (has_feature("fpu") ? FPU : 0) | (has_feature("armv8m") ? V8M : 0);
    core.links = true;
    memory_create();
    system_create();
    timers_create();
    timing_create();
    peripherals_create();
}

static uint32_t lowest_in_flash = UINT32_MAX;

void core_load(uint32_t address, const uint8_t *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        uint8_t *at = memory_bytes(address + i, 1);
        if (at)
            *at = bytes[i];
        else if (memory_kind_at(address + i) !=
                 DEVICE_MEMORY) /* such as an nRF's UICR, which is left erased */
            fail("the image has a byte at 0x%zx, where this chip has no memory", address + i);
    }
    if (size && memory_kind_at(address) == FLASH && memory_home(address) < lowest_in_flash)
        lowest_in_flash = memory_home(address);
}

/* An image that leaves room for a boot loader is started as that would start it. */
void core_reset(void)
{
    const uint8_t *table = memory_bytes(lowest_in_flash, 8);
    const uint32_t start = table ? peek(table + 4, 4) : 0;
    if (lowest_in_flash % 128 || start % 2 == 0 || !memory_bytes(start - 1, 2))
        fail("the image has no vector table at 0x%x, where the chip starts",
             (uint32_t)option_number("flash_start", 0));
    scs.vtor = lowest_in_flash;
    core.stack = cpu.r[SP] = peek(table, 4) & ~3u;
    core.pc = start - 1;
    cpu.r[LR] = UINT32_MAX;
    cpu.not_z = 1;
    /* No operation leaves these by chance, so that the host sees one change. */
    for (unsigned i = 16; i < 32; i++)
        cpu.s[i] = 0x5A17ED00 + i;
}

INLINE void end_step(void)
{
    core.stack = cpu.r[SP];
    if (UNLIKELY(core.fault))
        core.pc = cpu.started_at;
}

void core_step(void)
{
    cpu.started_at = core.pc;
    if (core.cycles < cpu.attention || !serve_exceptions())
        run_instruction();
    end_step();
}

void core_leap(void)
{
    if (core.cycles < cpu.attention && run_block())
        end_step();
    else
        core_step();
}

void core_step_with_flows(step_report *report)
{
    const uint32_t earlier_events = core.events, control = cpu.control;
    core.events = 0;
    cpu.started_at = core.pc;
    if (core.cycles < cpu.attention || !serve_exceptions())
        describe_and_run_instruction(report);
    if (UNLIKELY(core.events || cpu.control != control))
        describe_transition(report, core.events, control);
    core.events |= earlier_events;
    end_step();
}

void core_leap_with_flows(step_report *report)
{
    if (core.cycles < cpu.attention && describe_and_run_block(report))
        end_step();
    else
        core_step_with_flows(report);
}

uint32_t core_register(unsigned number)
{
    return cpu.r[number];
}

uint32_t core_return_address(void)
{
    return cpu.r[LR] & ~1u;
}

static bool may_start_wide(uint32_t address)
{
    const uint8_t *at = memory_bytes(address, 2);
    return at && at[1] >= 0xE8;
}

/* A halfword that cannot start a 32-bit instruction ends one, so the count since the last of those decides.
 */
static uint32_t instruction_before(uint32_t address)
{
    unsigned starts = 0;
    while (starts < 64 && may_start_wide(address - 4 - 2 * starts))
        starts++;
    return address - (starts % 2 ? 4 : 2);
}

/* Follows the arithmetic back from the stack pointer, to where its operands were loaded. */
bool core_stack_is_derived(void)
{
    enum { REACH = 16 };
    register_set wanted = 1u << SP;
    uint32_t address = core.pc;
    for (unsigned i = 0; i < REACH && wanted && memory_bytes(address - 4, 4); i++) {
        instruction in;
        decode(&in, address = instruction_before(address), 0);
        const bool computes = in.operation >= AND && in.operation <= BFI;
        if ((!i && !computes) || (may_jump(&in) && in.condition >= ALWAYS))
            return false;
        if (!(in.writes & wanted))
            continue;
        if (computes && in.reads & 1u << SP)
            return true;
        wanted = (wanted & ~in.writes) | (computes ? in.reads : 0);
    }
    return false;
}

uint32_t core_argument(void)
{
    return cpu.r[0];
}

uint8_t core_read(uint32_t address)
{
    const uint8_t *at = memory_bytes(address, 1);
    return at ? *at : 0;
}

void core_write(uint32_t address, uint8_t value)
{
    if (memory_kind_at(address) == RAM || memory_kind_at(address) == OTHER_RAM)
        *memory_bytes(address, 1) = value;
}
