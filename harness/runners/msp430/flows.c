/* What each instruction makes from what (step.h). To find addresses and values, it changes the registers as
 * execute.c will, and then puts them back. */
#include "flows.h"

#include "alu.h"
#include "memory.h"

const detail core_detail = DATA_FLOW;

#define FOUR(name)    name, name, name, name
#define SIXTEEN(name) FOUR(name), FOUR(name), FOUR(name), FOUR(name)

/* clang-format off */
const char *const core_place_names[] = {
    "pc", "sp", "sr", "r3", "r4", "r5", "r6", "r7", "r8", "r9", "r10", "r11", "r12", "r13", "r14", "r15",
    "OP1L", "OP1H", "OP2L", "OP2H", "RES0", "RES1", "RES2", "RES3", "SUMEXT", "MPYC",
    SIXTEEN("AES key"), SIXTEEN("AES state"), NULL};
/* clang-format on */

enum { SOURCE = TEMP_PLACE, TARGET, RESULT, SPARE, WORD_READ, STATUS_AS_BASE };
enum { ALL_FLAGS = FLAG_C | FLAG_Z | FLAG_N | FLAG_V, V_BIT = 8 };

step_report *observed;

/* An operand's value is unknown in a peripheral, whose registers cannot be read without effects. */
static bool has_unknown_value;

uint32_t core_register(unsigned number)
{
    return cpu.reg[number];
}

static place pack_status(step_report *step, place to)
{
    add_copy(step, to, SR);
    for (unsigned bit = 0; bit < 3; bit++)
        add_insert(step, to, C_PLACE + bit, -bit, 1u << bit);
    add_insert(step, to, V_PLACE, -V_BIT, FLAG_V);
    return to;
}

/* `spare` takes the status register, whose flags are places of their own. */
INLINE place read_register(step_report *step, unsigned reg, place spare)
{
    if (reg == PC || reg == ZERO)
        return NOWHERE;
    return UNLIKELY(reg == SR) ? pack_status(step, spare) : reg;
}

static void write_register(step_report *step, unsigned reg, place from)
{
    if (reg == PC) {
        add_decision(step, DECIDES_TARGET, input(from, 0), ~1u);
    } else if (reg == SR) {
        for (unsigned bit = 0; bit < 3; bit++)
            add_move(step, C_PLACE + bit, from, bit, 1);
        add_move(step, V_PLACE, from, V_BIT, 1);
        add_move(step, SR, from, 0, 0xFF & ~ALL_FLAGS);
        add_decision(step, DECIDES_TIME, input(SR, 0), CPUOFF);
    } else if (reg != ZERO) {
        add_copy(step, reg, from);
    }
}

INLINE memory_access access_at(step_report *step, uint32_t address, width bits, unsigned base)
{
    const flow_input through = input(read_register(step, base, STATUS_AS_BASE), cpu.reg[base]);
    memory_access at = {DATA_MEMORY, address, bits == ADDRESS ? 4 : bits / 8, through, constant_input(0), 0};
    if (pages[address / PAGE] == PERIPHERAL) {
        at.space = multiplier_has(address) || aes_has(address) ? NO_MEMORY : DEVICE;
        core.events |= aes_has(address) ? USED_ACCELERATOR : 0;
    } else if (UNLIKELY(pages[address / PAGE] == MIRROR)) {
        at.address = memory_home(address);
    }
    return at;
}

static void read_unit(step_report *step, place to, uint32_t address, unsigned rotation, uint32_t mask)
{
    (aes_has(address) ? aes_describe_read : multiplier_describe_read)(step, WORD_READ, address);
    add_move(step, WORD_READ, WORD_READ, rotation, mask);
    add_result(step, FLOW_XOR, to, ADDRESS, input(to, 0), input(WORD_READ, 0));
}

INLINE flow_input load(step_report *step, place to, memory_access at, width bits)
{
    add_load(step, to, at);
    if (at.space == NO_MEMORY) {
        read_unit(step, to, at.address, at.address % 2 * 8, mask_of(bits) & 0xFFFF);
        if (bits == ADDRESS && (multiplier_has(at.address + 2) || aes_has(at.address + 2)))
            read_unit(step, to, at.address + 2, 16, 0xF0000);
    }
    has_unknown_value |= at.space != DATA_MEMORY;
    uint32_t value = at.address + 1 < ADDRESSES ? peek(at.address, bits) : memory[at.address];
    if (UNLIKELY(bits == ADDRESS)) {
        add_move(step, to, to, 0, mask_of(ADDRESS));
        value |= (core_read(at.address + 2) & 15) << 16;
    }
    return input(to, value);
}

INLINE void store(step_report *step, place from, memory_access at, width bits)
{
    add_store(step, from, at);
    if (at.space == NO_MEMORY && bits == ADDRESS) /* each of its two words may be either */
        add_mix(step, WRITTEN_PLACE, WORD, from, NOWHERE, NOWHERE);
    else if (at.space == NO_MEMORY)
        add_move(step, WRITTEN_PLACE, from, 0, mask_of(bits));
}

INLINE void move_register(step_report *step, unsigned reg, int by)
{
    const unsigned bits = cpu.model == CLASSIC ? WORD : ADDRESS;
    add_result(step, FLOW_ADD, reg, bits, input(reg, cpu.reg[reg]), constant_input(by & cpu.register_mask));
    cpu.reg[reg] = (cpu.reg[reg] + by) & cpu.register_mask;
}

/* Its place may have more than `bits` bits. */
INLINE flow_input read_operand(step_report *step, const operand *op, width bits, place spare)
{
    if (!op->in_memory)
        return input(read_register(step, op->base, spare), (cpu.reg[op->base] + op->offset) & mask_of(bits));
    const flow_input value = load(step, spare, access_at(step, locate(op), bits, op->base), bits);
    if (op->step)
        move_register(step, op->base, op->step);
    return value;
}

static int stack_slot(width bits)
{
    return bits == ADDRESS ? 4 : 2;
}

static void describe_push(step_report *step, place from, width bits)
{
    move_register(step, SP, -stack_slot(bits));
    store(step, from, access_at(step, cpu.reg[SP], bits, SP), bits);
}

static flow_input describe_pop(step_report *step, place to, width bits)
{
    const flow_input value = load(step, to, access_at(step, cpu.reg[SP], bits, SP), bits);
    move_register(step, SP, stack_slot(bits));
    return value;
}

static void describe_push_or_call(step_report *step, const instruction *in)
{
    const bool through_stack = in->source.in_memory && in->source.base == SP;
    if (!through_stack)
        add_copy(step, SOURCE, read_operand(step, &in->source, in->width, SOURCE).from);
    move_register(step, SP, -stack_slot(in->width));
    const memory_access top = access_at(step, cpu.reg[SP], in->width, SP);
    if (through_stack)
        read_operand(step, &in->source, in->width, SOURCE);
    if (in->operation == CALL)
        add_decision(step, DECIDES_TARGET, input(SOURCE, 0), mask_of(in->width) & ~1u);
    store(step, in->operation == CALL ? NOWHERE : SOURCE, top, in->width);
}

static void describe_pop_multiple(step_report *step, const instruction *in)
{
    for (unsigned reg = in->source.named; reg < in->source.named + in->count; reg++) {
        const flow_input value = describe_pop(step, SOURCE, in->width);
        write_register(step, reg, SOURCE);
        if (reg == SP) /* the rest are then popped from where this one points */
            cpu.reg[SP] = value.value & ~1u;
    }
}

/* The MSP430X keeps the top of the return address beside the saved flags. */
static void describe_return_from_interrupt(step_report *step)
{
    write_register(step, SR, describe_pop(step, SOURCE, WORD).from);
    if (cpu.model != CLASSIC)
        add_decision(step, DECIDES_TARGET, input(SOURCE, 0), 0xF000);
    write_register(step, PC, describe_pop(step, SOURCE, WORD).from);
}

static void describe_jump(step_report *step, const instruction *in)
{
    static const place tested[] = {Z_PLACE, Z_PLACE, C_PLACE, C_PLACE, N_PLACE, N_PLACE, N_PLACE, NOWHERE};
    add_decision(step, DECIDES_BRANCH, input(tested[in->count], 0), 1);
    if (in->count == 5 || in->count == 6)
        add_decision(step, DECIDES_BRANCH, input(V_PLACE, 0), 1);
}

/* As add_result, where the values may be unknown. */
INLINE data_flow *add_by_values(step_report *step, flow_kind kind, place to, width bits, flow_input a,
                                flow_input b)
{
    return add_result(step, has_unknown_value ? FLOW_MIX : kind, to, bits, a, b);
}

INLINE void describe_sum(step_report *step, place to, width bits, flow_input a, flow_input b, flow_input c)
{
    data_flow *flow = add_by_values(step, FLOW_ADD, to, bits, a, b);
    flow->c = c;
    flow->flags = SETS_NZCV;
}

static void describe_right_shift(step_report *step, place to, width bits, flow_input value, flow_input top,
                                 unsigned top_bit)
{
    add_move(step, SPARE, top.from, top_bit - (bits - 1), 1u << (bits - 1));
    add_move(step, C_PLACE, value.from, 0, 1);
    add_move(step, to, value.from, 1, mask_of(bits) >> 1);
    const flow_input incoming = input(SPARE, top.value >> top_bit << (bits - 1));
    add_by_values(step, FLOW_OR, to, bits, input(to, value.value >> 1), incoming)->flags = SETS_NZ | SETS_V;
}

/* As `compute` in alu.h. */
INLINE void describe_result(step_report *step, operation op, place to, width bits, flow_input source,
                            flow_input target, flow_input carry)
{
    const flow_input inverse = input(source.from, source.value ^ mask_of(bits));
    switch (op) {
    case RLA:
        describe_sum(step, to, bits, target, target, constant_input(0));
        break;
    case ADD:
    case ADDC:
        describe_sum(step, to, bits, target, source, op == ADD ? constant_input(0) : carry);
        break;
    case SUB:
    case SUBC:
    case CMP:
        describe_sum(step, to, bits, target, inverse, op == SUBC ? carry : constant_input(1));
        break;
    case DADD:
        add_mix(step, to, bits, source.from, target.from, carry.from)->flags = SETS_NZCV;
        break;
    case BIT:
    case AND:
        add_by_values(step, FLOW_AND, to, bits, source, target)->flags = SETS_NZ | SETS_V;
        add_copy(step, C_PLACE, Z_PLACE);
        break;
    case BIC:
        add_by_values(step, FLOW_AND, to, bits, inverse, target);
        break;
    case BIS:
        add_by_values(step, FLOW_OR, to, bits, source, target);
        break;
    case XOR: /* V is set if both are negative */
        add_by_values(step, FLOW_AND, SPARE, bits, source, target);
        add_by_values(step, FLOW_XOR, to, bits, source, target)->flags = SETS_NZ;
        add_move(step, V_PLACE, SPARE, bits - 1, 1);
        add_copy(step, C_PLACE, Z_PLACE);
        break;
    case RRC:
        describe_right_shift(step, to, bits, target, carry, 0);
        break;
    case RRA:
        describe_right_shift(step, to, bits, target, target, bits - 1);
        break;
    case SWPB:
        add_move(step, SPARE, target.from, 0, mask_of(bits));
        add_move(step, to, SPARE, 0, 0xF0000);
        add_insert(step, to, SPARE, 8, 0xFF);
        add_insert(step, to, SPARE, -8, 0xFF00);
        break;
    case SXT:
        add_move(step, to, target.from, 0, 0xFF);
        add_by_values(step, FLOW_OR, NOWHERE, BYTE, input(to, target.value & 0xFF), constant_input(0))
            ->flags = SETS_NZ | SETS_V;
        add_extend(step, to, 7, cpu.model == CLASSIC ? WORD : ADDRESS);
        add_copy(step, C_PLACE, Z_PLACE);
        break;
    default:
        add_move(step, to, source.from, 0, mask_of(bits));
    }
}

static void describe_operation(step_report *step, const instruction *in, bool repeats)
{
    const operation op = in->operation;
    const operand *const where = &in->target;
    const flow_input carry = in->zero_carry ? constant_input(0) : input(C_PLACE, cpu.reg[SR] & FLAG_C);
    flow_input source = constant_input(0), target = constant_input(0);
    has_unknown_value = false;
    if (op <= AND)
        source = read_operand(step, &in->source, in->width, SOURCE);
    const memory_access at =
        where->in_memory ? access_at(step, locate(where), in->width, where->base) : (memory_access){0};
    if (op != MOV)
        target = read_operand(step, where, in->width, TARGET);

    const bool writes = op != CMP && op != BIT, is_ordinary = !where->in_memory && where->named > ZERO;
    const place to = !writes ? NOWHERE : is_ordinary ? where->named : RESULT;
    describe_result(step, op, to, in->width, source, target, carry);
    if (writes && where->in_memory)
        store(step, RESULT, at, in->width);
    else if (writes && !is_ordinary)
        write_register(step, where->named, RESULT);
    if (repeats) {
        const uint32_t result = compute(op, source.value, target.value, carry.value, in->width);
        if (writes && !where->in_memory && where->named != ZERO)
            cpu.reg[where->named] = result;
    }
}

static void describe_repeated(step_report *step, const instruction *in)
{
    if (in->count_in_register)
        add_decision(step, DECIDES_TIME, input(read_register(step, in->count, SOURCE), 0), 15);
    for (unsigned left = repetitions(in); left; left--) {
        if (in->operation == PUSH)
            describe_push_or_call(step, in);
        else
            describe_operation(step, in, left > 1);
    }
    if (in->count_in_register && in->operation != PUSH && in->target.named > ZERO)
        add_depend(step, in->target.named, read_register(step, in->count, SOURCE), 15);
}

void describe(step_report *step, const instruction *in)
{
    const cpu_state before = cpu;
    switch (in->operation) {
    case ILLEGAL:
        break;
    case JUMP:
        describe_jump(step, in);
        break;
    case RETI:
        describe_return_from_interrupt(step);
        break;
    case CALL:
        describe_push_or_call(step, in);
        break;
    case PUSHM:
        for (unsigned i = 0; i < in->count; i++)
            describe_push(step, read_register(step, in->source.named - i, SOURCE), in->width);
        break;
    case POPM:
        describe_pop_multiple(step, in);
        break;
    default:
        describe_repeated(step, in);
    }
    cpu = before;
}

void describe_interrupt(step_report *step, uint32_t vector)
{
    const cpu_state before = cpu;
    add_decision(step, DECIDES_BRANCH, input(SR, 0), GIE);
    describe_push(step, NOWHERE, WORD);
    describe_push(step, pack_status(step, SOURCE), WORD);
    add_move(step, SOURCE, SR, 0, SCG0);
    write_register(step, SR, SOURCE);
    write_register(step, PC, load(step, SOURCE, access_at(step, vector, WORD, ZERO), WORD).from);
    cpu = before;
}

void describe_sleep(step_report *step)
{
    add_decision(step, DECIDES_TIME, input(SR, 0), GIE | CPUOFF);
}
