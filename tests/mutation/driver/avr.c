/* The harness's own AVR core, which is included for the sake of its private state. */
#include "simavr/core.c"

#include "machine.h"

static struct {
    uint8_t data[DATA_SPACE], flags[8];
    core_state core;
} saved;

void machine_save(void)
{
    memcpy(saved.data, avr->data, avr->ramend + 1u);
    memcpy(saved.flags, avr->sreg, sizeof saved.flags);
    saved.core = core;
}

void machine_restore(void)
{
    memcpy(avr->data, saved.data, avr->ramend + 1u);
    memcpy(avr->sreg, saved.flags, sizeof saved.flags);
    core = saved.core;
    avr->pc = core.pc;
    avr->state = cpu_Running;
}

void machine_enter(uint32_t function, const uint32_t arguments[ARGUMENTS], uint32_t back)
{
    for (int i = 0; i < 2 * ARGUMENTS; i++)
        avr->data[24 - i / 2 * 2 + i % 2] = (uint8_t)(arguments[i / 2] >> i % 2 * 8);
    _avr_push_addr(avr, back);
    core.pc = avr->pc = function;
}

bool machine_run(void)
{
    while (!core.fault && before(core.pc))
        core_step();
    return !core.fault;
}

carry_state machine_carry(unsigned source)
{
    (void)source;
    return avr->sreg[S_C] ? LIVE : IDLE;
}

void machine_drop(unsigned source)
{
    (void)source;
    avr->sreg[S_C] = 0;
}
