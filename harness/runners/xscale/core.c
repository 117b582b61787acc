/* An XScale that runs one unprivileged program. Its options are those of process.h. */
#include <string.h>

#include "cpu.h"

enum { DECODED = 1 << 16 };

const char *const core_saved_names[] = {"r4", "r5", "r6", "r7", "r8", "r9", "r10", "r11", NULL};
const char *const core_cause_names[] = {NULL}; /* every figure is modelled */
const char *const core_place_names[] = {"r0", "r1",  "r2",  "r3",  "r4", "r5", "r6", "r7", "r8",
                                        "r9", "r10", "r11", "r12", "sp", "lr", "Q",  NULL};
const detail core_detail = DATA_FLOW;

typedef struct {
    instruction code;
    form form;
} decoded;

cpu_state cpu;

void core_create(void)
{
    core.readable_places = PC;
    process_create(-1);
}

static void check_target(void)
{
    if (core.pc % 4)
        fail("the XScale's cycle model is for ARM code, and there is Thumb code at %#x", core.pc & ~1u);
}

void core_reset(void)
{
    core.pc = (uint32_t)option_number("entry", 0);
    cpu.r[SP] = (uint32_t)option_number("stack", 0);
    core.stack = cpu.r[SP];
    check_target();
}

uint32_t core_register(unsigned number)
{
    return cpu.r[number];
}

uint32_t core_saved_register(size_t index)
{
    return cpu.r[4 + index];
}

bool core_stack_is_derived(void)
{
    return true;
}

uint32_t core_argument(void)
{
    return cpu.r[0];
}

uint32_t core_return_address(void)
{
    return cpu.r[LR];
}

void core_begin_call(void)
{
    pipeline_forget();
}

INLINE const decoded *fetch(void)
{
    static decoded recent[DECODED];
    decoded *found = &recent[core.pc / 4 % DECODED];
    uint32_t opcode;
    memcpy(&opcode, memory + core.pc, sizeof opcode);
    if (UNLIKELY(found->code.address != core.pc || found->code.opcode != opcode)) {
        *found = (decoded){{.address = core.pc, .opcode = opcode}, form_of(opcode)};
        pipeline_decode(&found->code);
    }
    cpu.r[PC] = core.pc + 8;
    return found;
}

INLINE void run(const decoded *now)
{
    const uint32_t address = core.pc, opcode = now->code.opcode;
    const unsigned condition = field(opcode, 28, 4);
    transfer data = {0};
    core.pc += 4;
    if (condition == ALWAYS || condition_holds(condition))
        data = execute(now->form, opcode);
    const bool jumped = core.pc != address + 4;
    core.cycles += pipeline_cycles(&now->code, data, jumped);
    core.stack = cpu.r[SP];
    if (jumped) {
        if (may_access(core.pc, 1, false))
            check_target();
        else
            refuse_jump(core.pc);
        core.halted |= core.pc == address && !data.size;
    }
    if (core.fault)
        core.pc = address;
}

void core_step(void)
{
    run(fetch());
}

void core_step_with_flows(step_report *report)
{
    const decoded *now = fetch();
    describe(report, now->form, now->code.opcode);
    run(now);
}
