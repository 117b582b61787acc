/* The MSP430 as a core of the simulator host. */
#include <stdio.h>

#include "devices/devices.h"
#include "flows.h"
#include "memory.h"
#include "peripherals.h"

cpu_state cpu;

/* Flash never changes, so its instructions are decoded once. Those in RAM, and the few whose timing is
 * open, are decoded each time. */
static instruction decoded[ADDRESSES / 2];

/* SLAA534, section 3.2. */
const char *const core_saved_names[] = {"r4", "r5", "r6", "r7", "r8", "r9", "r10", NULL};

const char *const core_cause_names[] = {
    [OPEN_TIMING] = "an instruction whose timing is undocumented",
    [SLEEP_MODE] = "sleep",
    [MPY32_UNIT] = "MPY32",
    [AES_UNIT] = "AES",
    [CAUSES] = NULL,
};

uint32_t core_saved_register(size_t index)
{
    return cpu.reg[4 + index];
}

void core_create(void)
{
    core.readable_places = 16;
    cpu.model = has_feature("cpuxv2") ? CPUXV2 : has_feature("msp430x") ? CPUX : CLASSIC;
    cpu.register_mask = mask_of(cpu.model == CLASSIC ? WORD : ADDRESS);
    memory_create();
    multiplier_create();
    aes_create();
    chip_create();
}

void core_load(uint32_t address, const uint8_t *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        if (address + i >= ADDRESSES || pages[(address + i) / PAGE] < MIRROR)
            fail("the image has a byte at 0x%zx, where this chip has no memory", address + i);
        memory[memory_home(address + i)] = bytes[i];
    }
}

void core_reset(void)
{
    if (pages[RESET_VECTOR / PAGE] != FLASH || peek(RESET_VECTOR, WORD) == 0xFFFF)
        fail("the image has no reset vector at 0x%x", RESET_VECTOR);
    core.pc = peek(RESET_VECTOR, WORD) & ~1u;
    /* On silicon it is undefined until the program sets it. */
    core.stack = cpu.reg[SP] = option_number("ram_end", 0) & cpu.register_mask & ~1u;
    cpu.return_width = WORD;
}

INLINE void run(const instruction *in)
{
    core.pc = in->next;
    core.cycles += in->cycles;
    in->run(in);
}

/* Today's compilers expect a result in r13:r12, and the old mspgcc in r15. */
static void skip_function(uint32_t result)
{
    instruction in;
    cpu.reg[12] = cpu.reg[15] = result & 0xFFFF;
    cpu.reg[13] = cpu.reg[14] = result >> 16;
    core.modelled |= 1u << SKIPPED_FUNCTION;
    decode_return(&in, core.pc);
    run(&in);
}

static __attribute__((noinline)) void step_carefully(void)
{
    if (core.cycles >= cpu.attention && serve_interrupts())
        return;
    instruction in = decoded[core.pc / 2];
    uint32_t result;
    if (!in.run && is_skipped(core.pc, &result)) {
        skip_function(result);
        return;
    }
    if (!in.run)
        decode(&in, core.pc);
    if (pages[core.pc / PAGE] == FLASH && !in.modelled)
        decoded[core.pc / 2] = in;
    if (in.modelled)
        mark_modelled(OPEN_TIMING);
    run(&in);
}

/* Small enough for link-time optimisation to put it inside the host's loop. */
inline void core_step(void)
{
    const instruction *in = &decoded[core.pc / 2];
    cpu.started_at = core.pc;
    if (UNLIKELY(!in->run || core.cycles >= cpu.attention))
        step_carefully();
    else
        run(in);
    core.stack = cpu.reg[SP];
}

void core_step_with_flows(step_report *report)
{
    const bool may_be_due = core.cycles >= cpu.attention;
    cpu.started_at = core.pc;
    if (may_be_due && vector_due_now()) {
        describe_interrupt(report, vector_due_now());
    } else if (may_be_due && cpu.reg[SR] & CPUOFF) {
        describe_sleep(report);
    } else {
        instruction in = decoded[core.pc / 2];
        if (!in.run && is_skipped(core.pc, &(uint32_t){0}))
            decode_return(&in, core.pc);
        else if (!in.run)
            decode(&in, core.pc);
        describe(report, &in);
    }
    observed = report;
    core_step();
    observed = NULL;
}

uint32_t core_return_address(void)
{
    uint32_t address = 0;
    for (unsigned at = 0; at < cpu.return_width; at += 8)
        address |= (uint32_t)core_read(cpu.reg[SP] + at / 8) << at;
    return address & mask_of(cpu.return_width);
}

/* The one in flash that leads to this address, if it has run. */
static const instruction *instruction_before(uint32_t *address)
{
    for (uint32_t size = 2; size <= 8 && size <= *address; size += 2) {
        const instruction *in = &decoded[(*address - size) / 2];
        if (in->run && in->next == *address) {
            *address -= size;
            return in;
        }
    }
    return NULL;
}

/* Follows the moves back from the stack pointer, to where the value was loaded. */
bool core_stack_is_derived(void)
{
    enum { REACH = 16 };
    uint32_t address = core.pc;
    unsigned reg = SP;
    const instruction *in;
    for (unsigned i = 0; i < REACH && (in = instruction_before(&address)); i++) {
        if (in->operation == CALL ||
            (in->operation == MOV && !in->target.in_memory && in->target.named == PC))
            return false;
        if (in->operation != MOV || in->target.in_memory || in->target.named != reg)
            continue;
        if (in->source.in_memory || in->source.base == ZERO)
            return false;
        if ((reg = in->source.base) == SP)
            return true;
    }
    return false;
}

uint32_t core_argument(void)
{
    return cpu.reg[12];
}

uint8_t core_read(uint32_t address)
{
    return memory[memory_home(address)];
}

void core_write(uint32_t address, uint8_t value)
{
    memory[memory_home(address)] = value;
}
