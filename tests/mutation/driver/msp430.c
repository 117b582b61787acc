/* The harness's own MSP430 core. Its multiplier is included for the sake of its private state. */
#include "msp430/multiplier.c"

#include <string.h>

#include "machine.h"
#include "msp430/instruction.h"
#include "msp430/memory.h"

static struct {
    uint8_t ram[0x10000];
    uint32_t start, size;
    cpu_state cpu;
    core_state core;
    __typeof__(unit) unit;
} saved;

void machine_save(void)
{
    saved.start = (uint32_t)option_number("ram_start", 0);
    saved.size = (uint32_t)option_number("ram_end", 0) - saved.start;
    memcpy(saved.ram, memory + saved.start, saved.size);
    saved.cpu = cpu;
    saved.core = core;
    saved.unit = unit;
}

void machine_restore(void)
{
    memcpy(memory + saved.start, saved.ram, saved.size);
    cpu = saved.cpu;
    core = saved.core;
    unit = saved.unit;
}

void machine_enter(uint32_t function, const uint32_t arguments[ARGUMENTS], uint32_t back)
{
    memcpy(&cpu.reg[12], arguments, ARGUMENTS * sizeof *arguments);
    poke(cpu.reg[SP] -= 2, WORD, back);
    core.pc = function;
}

bool machine_run(void)
{
    while (!core.fault && before(core.pc))
        core_step();
    return !core.fault;
}

static bool reads_multipliers_carry(void)
{
    static instruction decoded[ADDRESSES / 2];
    instruction *in = &decoded[core.pc / 2];
    if (!in->run)
        decode(in, core.pc);
    const uint32_t address = (cpu.reg[in->source.base] + in->source.offset) & 0xFFFF;
    const uint32_t offset = address - (unit.is_mpy32 ? 0x4C0 : 0x130);
    return in->source.in_memory && (offset == SUMEXT || (unit.is_mpy32 && offset == MPY32CTL0));
}

carry_state machine_carry(unsigned source)
{
    if (source == MULTIPLIER)
        return !reads_multipliers_carry() ? ABSENT : unit.carry || unit.sum_extension ? LIVE : IDLE;
    return (cpu.reg[SR] & FLAG_C) != (source == INVERTED_FLAG) ? LIVE : IDLE;
}

void machine_drop(unsigned source)
{
    if (source == MULTIPLIER)
        unit.sum_extension = unit.carry = 0;
    else
        cpu.reg[SR] ^= FLAG_C;
}
