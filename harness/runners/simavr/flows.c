/* What each instruction makes from what (step.h). Each is described just before it runs. */
#include "alu.h"
#include "instruction.h"
#include "memory.h"
#include "peripherals.h"

enum { SP_PLACE = 32, T_PLACE, I_PLACE, RAMPZ_PLACE, EIND_PLACE };
enum { T0 = TEMP_PLACE, T1, T2 };
enum { SETS_LOGIC = SETS_NZ | SETS_V | SETS_LESS, SETS_ALL = SETS_LOGIC | SETS_C | SETS_HALF_CARRY };

const detail core_detail = DATA_FLOW;

/* clang-format off */
const char *const core_place_names[] = {
    "r0",  "r1",  "r2",  "r3",  "r4",  "r5",  "r6",  "r7",  "r8",  "r9",  "r10", "r11", "r12", "r13", "r14",
    "r15", "r16", "r17", "r18", "r19", "r20", "r21", "r22", "r23", "r24", "r25", "r26", "r27", "r28", "r29",
    "r30", "r31", "SP", "T", "I", "RAMPZ", "EIND", NULL};
/* clang-format on */

/* In their order in SREG. */
static const place flag_places[] = {C_PLACE,    Z_PLACE,          N_PLACE, V_PLACE,
                                    LESS_PLACE, HALF_CARRY_PLACE, T_PLACE, I_PLACE};

uint32_t core_register(unsigned number)
{
    return number == SP_PLACE ? pair(SPL) : cpu.data[number];
}

INLINE flow_input reg(unsigned number)
{
    return input(number, cpu.data[number]);
}

INLINE flow_input inverse(flow_input of, unsigned mask)
{
    return input(of.from, of.value ^ mask);
}

INLINE memory_access through_pair(unsigned low, int offset)
{
    return (memory_access){DATA_MEMORY, (uint16_t)(pair(low) + offset), 1, reg(low), reg(low + 1), 8};
}

INLINE memory_access on_stack(int offset)
{
    const flow_input sp = input(SP_PLACE, pair(SPL));
    return (memory_access){DATA_MEMORY, (uint16_t)(sp.value + offset), 1, sp, constant_input(0), 0};
}

INLINE memory_access absolute(uint16_t address)
{
    return (memory_access){DATA_MEMORY, address, 1, constant_input(0), constant_input(0), 0};
}

/* The register of a byte that has this address, if any. */
static place place_at(uint16_t address)
{
    if (address < IO_START)
        return address;
    if (address == avr->rampz)
        return RAMPZ_PLACE;
    return address == avr->eind ? EIND_PLACE : NOWHERE;
}

static address_space space_beside_ram(uint16_t address)
{
    return place_at(address) != NOWHERE || (SPL <= address && address <= SREG) ? NO_MEMORY : DEVICE;
}

static void load_beside_ram(step_report *step, place to, memory_access at)
{
    at.space = space_beside_ram(at.address);
    add_load(step, T1, at);
    if (at.address == SREG)
        for (unsigned bit = 0; bit < 8; bit++)
            add_insert(step, T2, flag_places[bit], -bit, bit ? 1u << bit : UINT32_MAX);
    else if (at.address == SPL || at.address == SPH)
        add_move(step, T2, SP_PLACE, 8 * (at.address - SPL), 0xff);
    else
        add_copy(step, T2, place_at(at.address));
    add_result(step, FLOW_XOR, to, 8, input(T1, 0), input(T2, 0));
}

static void store_beside_ram(step_report *step, place from, memory_access at)
{
    at.space = space_beside_ram(at.address);
    add_store(step, from, at);
    if (at.address == SREG)
        for (unsigned bit = 0; bit < 8; bit++)
            add_move(step, flag_places[bit], from, bit, 1);
    else if (at.address == SPL || at.address == SPH)
        add_insert(step, SP_PLACE, from, -8 * (at.address - SPL), 0xffu << 8 * (at.address - SPL));
    else
        add_copy(step, place_at(at.address), from);
}

INLINE void load(step_report *step, place to, memory_access at)
{
    if (UNLIKELY(!is_ram(at.address)))
        load_beside_ram(step, to, at);
    else
        add_load(step, to, at);
}

INLINE void store(step_report *step, place from, memory_access at)
{
    if (UNLIKELY(!is_ram(at.address)))
        store_beside_ram(step, from, at);
    else
        add_store(step, from, at);
}

INLINE void move_pointer(step_report *step, unsigned low, int by)
{
    const flow_input carry_out = input(T0, (cpu.data[low] + (by & 0xff)) >> 8);
    add_result(step, FLOW_CARRY, T0, 8, reg(low), constant_input(by & 0xff));
    add_result(step, FLOW_ADD, low, 8, reg(low), constant_input(by & 0xff));
    add_result(step, FLOW_ADD, low + 1, 8, reg(low + 1), constant_input(by >> 8 & 0xff))->c = carry_out;
}

INLINE void move_stack(step_report *step, int by)
{
    add_result(step, FLOW_ADD, SP_PLACE, 16, input(SP_PLACE, pair(SPL)), constant_input(by & 0xffff));
}

static void describe_call(step_report *step)
{
    for (int i = 0; i < avr->address_size; i++)
        store(step, NOWHERE, on_stack(-i));
    move_stack(step, -avr->address_size);
}

static void describe_return(step_report *step)
{
    for (int i = 1; i <= avr->address_size; i++) {
        load(step, T0, on_stack(i));
        add_decision(step, DECIDES_TARGET, input(T0, 0), 0xff);
    }
    move_stack(step, avr->address_size);
}

static void describe_indirect_jump(step_report *step, bool extended)
{
    add_mix(step, T0, 1, Z, Z + 1, extended ? EIND_PLACE : NOWHERE);
    add_decision(step, DECIDES_TARGET, input(T0, 0), 1);
}

static void describe_flash_read(step_report *step, const instruction *in)
{
    const bool extended = in->operation == ELPM || in->operation == ELPM_INCREMENT;
    add_load(step, T1, (memory_access){CODE_MEMORY, flash_address(extended), 1, reg(Z), reg(Z + 1), 8});
    if (extended)
        add_depend(step, T1, RAMPZ_PLACE, 0xff);
    if (in->operation == ELPM_INCREMENT) { /* Z carries into RAMPZ */
        add_result(step, FLOW_CARRY, T0, 8, reg(Z), constant_input(1));
        add_result(step, FLOW_CARRY, T0, 8, reg(Z + 1), input(T0, cpu.data[Z] == 0xff));
        add_depend(step, RAMPZ_PLACE, T0, 1);
    }
    if (in->operation == LPM_INCREMENT || in->operation == ELPM_INCREMENT)
        move_pointer(step, Z, 1);
    add_copy(step, in->d, T1);
}

/* The flash's controller is the device, and what it later does to the flash is not reported. */
static void describe_flash_write(step_report *step)
{
    add_mix(step, T0, 16, 0, 1, NOWHERE);
    add_store(step, T0,
              (memory_access){DEVICE, DATA_SPACE + flash_address(avr->rampz), 2, reg(Z), reg(Z + 1), 8});
}

INLINE void sum(step_report *step, place to, flow_input a, flow_input b, flow_input carry_in, unsigned flags)
{
    data_flow *flow = add_result(step, FLOW_ADD, to, 8, a, b);
    flow->c = carry_in;
    flow->flags = flags;
}

INLINE void difference(step_report *step, place to, flow_input a, flow_input b)
{
    sum(step, to, a, inverse(b, 0xff), constant_input(1), SETS_ALL);
}

/* Z stays set only if it was. */
INLINE void borrowing(step_report *step, place to, flow_input a, flow_input b)
{
    const bool was_zero = cpu.data[SREG] & FLAG_Z, is_zero = !(uint8_t)(a.value - b.value - carry());
    add_copy(step, T0, Z_PLACE);
    sum(step, to, a, inverse(b, 0xff), input(C_PLACE, !carry()), SETS_ALL);
    add_result(step, FLOW_AND, Z_PLACE, 1, input(T0, was_zero), input(Z_PLACE, is_zero));
}

INLINE void join(step_report *step, place to, unsigned low)
{
    add_copy(step, to, low);
    add_insert(step, to, low + 1, -8, 0xff00);
}

INLINE void split(step_report *step, unsigned low, place from)
{
    add_move(step, low, from, 0, 0xff);
    add_move(step, low + 1, from, 8, 0xff);
}

static void describe_pair_sum(step_report *step, unsigned low, unsigned constant, unsigned carry_in)
{
    join(step, T0, low);
    data_flow *flow = add_result(step, FLOW_ADD, T0, 16, input(T0, pair(low)), constant_input(constant));
    flow->c = constant_input(carry_in);
    flow->flags = SETS_LOGIC | SETS_C;
    split(step, low, T0);
}

INLINE void logic(step_report *step, flow_kind kind, unsigned d, flow_input b)
{
    add_result(step, kind, d, 8, reg(d), b)->flags = SETS_LOGIC;
}

/* `top` is the new bit 7. V is N ^ C, so S is C. */
INLINE void describe_shift(step_report *step, unsigned d, flow_input top, unsigned top_bit)
{
    add_move(step, T0, top.from, top_bit - 7, 0x80);
    add_move(step, C_PLACE, d, 0, 1);
    add_move(step, d, d, 1, 0x7f);
    const flow_input shifted = input(d, cpu.data[d] >> 1), incoming = input(T0, (top.value >> top_bit) << 7);
    add_result(step, FLOW_OR, d, 8, shifted, incoming)->flags = SETS_NZ;
    add_mix(step, V_PLACE, 1, N_PLACE, C_PLACE, NOWHERE);
    add_copy(step, LESS_PLACE, C_PLACE);
}

INLINE void describe_product(step_report *step, const instruction *in)
{
    if (in->operation == MUL) {
        add_result(step, FLOW_MULTIPLY, T0, 16, reg(in->d), reg(in->r))->flags = SETS_Z;
    } else {
        add_mix(step, T0, 16, in->d, in->r, NOWHERE)->flags = SETS_Z;
    }
    add_move(step, C_PLACE, T0, 15, 1);
    split(step, 0, T0);
}

static void describe_bit_change(step_report *step, uint16_t address, unsigned mask)
{
    load(step, T0, absolute(address));
    add_insert(step, T0, NOWHERE, 0, mask);
    store(step, T0, absolute(address));
}

static void decide_by_byte(step_report *step, flow_kind kind, uint16_t address, unsigned mask)
{
    load(step, T0, absolute(address));
    add_decision(step, kind, input(T0, 0), mask);
}

static void describe_equal_skip(step_report *step, unsigned d, unsigned r)
{
    add_result(step, FLOW_XOR, T0, 8, reg(d), reg(r));
    add_decision_by_zero(step, DECIDES_SKIP, input(T0, cpu.data[d] ^ cpu.data[r]), 0xff);
}

void describe_interrupt(step_report *step)
{
    add_decision(step, DECIDES_BRANCH, input(I_PLACE, 0), 1);
    describe_call(step);
    add_copy(step, I_PLACE, NOWHERE);
}

void describe(step_report *step, const instruction *in)
{
    const unsigned d = in->d, r = in->r, bit = __builtin_ctz(r | 0x80); /* r may be a mask */
    const flow_input k = constant_input(in->k & 0xff), zero = constant_input(0);
    /* clang-format off */
    switch ((operation)in->operation) {
    case ADD:  sum(step, d, reg(d), reg(r), zero, SETS_ALL); break;
    case ADC:  sum(step, d, reg(d), reg(r), input(C_PLACE, carry()), SETS_ALL); break;
    case SUB:  difference(step, d, reg(d), reg(r)); break;
    case CP:   difference(step, NOWHERE, reg(d), reg(r)); break;
    case SUBI: difference(step, d, reg(d), k); break;
    case CPI:  difference(step, NOWHERE, reg(d), k); break;
    case NEG:  difference(step, d, zero, reg(d)); break;
    case SBC:  borrowing(step, d, reg(d), reg(r)); break;
    case CPC:  borrowing(step, NOWHERE, reg(d), reg(r)); break;
    case SBCI: borrowing(step, d, reg(d), k); break;
    case ADIW: describe_pair_sum(step, d, in->k, 0); break;
    case SBIW: describe_pair_sum(step, d, in->k ^ 0xffff, 1); break;
    case INC:  sum(step, d, reg(d), constant_input(1), zero, SETS_LOGIC); break;
    case DEC:  sum(step, d, reg(d), constant_input(0xff), zero, SETS_LOGIC); break;
    case AND:  logic(step, FLOW_AND, d, reg(r)); break;
    case ANDI: logic(step, FLOW_AND, d, k); break;
    case OR:   logic(step, FLOW_OR, d, reg(r)); break;
    case ORI:  logic(step, FLOW_OR, d, k); break;
    case EOR:  logic(step, FLOW_XOR, d, reg(r)); break;
    case COM:  logic(step, FLOW_XOR, d, constant_input(0xff)); add_copy(step, C_PLACE, NOWHERE); break;
    case ASR:  describe_shift(step, d, reg(d), 7); break;
    case LSR:  describe_shift(step, d, zero, 0); break;
    case ROR:  describe_shift(step, d, input(C_PLACE, carry()), 0); break;
    case MUL ... FMULSU: describe_product(step, in); break;
    case SWAP: add_insert(step, d, d, -8, 0xff00); add_move(step, d, d, 4, 0xff); break;
    case MOV:  add_copy(step, d, r); break;
    case MOVW: add_copy(step, d, r); add_copy(step, d + 1, r + 1); break;
    case LDI:  add_copy(step, d, NOWHERE); break;

    case BSET:
    case BCLR: add_copy(step, flag_places[bit], NOWHERE); break;
    case BST:  add_move(step, T_PLACE, d, bit, 1); break;
    case BLD:  add_insert(step, d, T_PLACE, -bit, r); break;
    case SBI:
    case CBI:  describe_bit_change(step, in->k, r); break;

    case LD:           load(step, d, through_pair(r, in->k)); break;
    case LDS:          load(step, d, absolute(in->k)); break;
    case LD_INCREMENT: load(step, d, through_pair(r, 0)); move_pointer(step, r, 1); break;
    case LD_DECREMENT: load(step, d, through_pair(r, -1)); move_pointer(step, r, -1); break;
    case POP:          load(step, d, on_stack(1)); move_stack(step, 1); break;
    case ST:           store(step, d, through_pair(r, in->k)); break;
    case STS:          store(step, d, absolute(in->k)); break;
    case ST_INCREMENT: store(step, d, through_pair(r, 0)); move_pointer(step, r, 1); break;
    case ST_DECREMENT: store(step, d, through_pair(r, -1)); move_pointer(step, r, -1); break;
    case PUSH:         store(step, d, on_stack(0)); move_stack(step, -1); break;
    case LPM ... ELPM_INCREMENT: describe_flash_read(step, in); break;
    case SPM:          describe_flash_write(step); break;

    case CPSE:   describe_equal_skip(step, d, r); break;
    case SBRC:
    case SBRS:   add_decision(step, DECIDES_SKIP, reg(d), r); break;
    case SBIC:
    case SBIS:   decide_by_byte(step, DECIDES_SKIP, in->k, r); break;
    case BRBC:
    case BRBS:   add_decision(step, DECIDES_BRANCH, input(flag_places[bit], 0), 1); break;
    case IJMP:   describe_indirect_jump(step, false); break;
    case EIJMP:  describe_indirect_jump(step, true); break;
    case CALL:   describe_call(step); break;
    case ICALL:  describe_indirect_jump(step, false); describe_call(step); break;
    case EICALL: describe_indirect_jump(step, true); describe_call(step); break;
    case RET:    describe_return(step); break;
    case RETI:   describe_return(step); add_copy(step, I_PLACE, NOWHERE); break;
    case SLEEP:  decide_by_byte(step, DECIDES_TIME, sleep_enable().reg, 0xff); break;

    case JMP: case NOP: case WDR: case UNDECODED: case INVALID: case UNDEFINED: break;
    }
    /* clang-format on */
}
