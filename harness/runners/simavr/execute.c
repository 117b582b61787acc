/* Runs decoded instructions. While one runs, core.pc is already past it and core.cycles is not. */
#include <simavr/avr_flash.h>
#include <simavr/avr_watchdog.h>

#include "alu.h"
#include "devices/devices.h"
#include "instruction.h"
#include "memory.h"
#include "peripherals.h"

INLINE void push(uint8_t value)
{
    const uint16_t top = pair(SPL);
    memory_write(top, value);
    set_pair(SPL, top - 1u);
    cpu.half_written = 0;
}

INLINE uint8_t pop(void)
{
    const uint16_t top = pair(SPL) + 1;
    set_pair(SPL, top);
    cpu.half_written = 0;
    return memory_read(top);
}

void call(uint32_t target)
{
    for (unsigned i = 0; i < avr->address_size; i++)
        push((uint8_t)(core.pc / 2 >> 8 * i));
    /* A call of the next instruction is how compilers reserve a small frame. */
    core.called |= target != core.pc;
    core.pc = target;
}

static void return_from_call(void)
{
    uint32_t words = 0;
    for (unsigned i = 0; i < avr->address_size; i++)
        words = words << 8 | pop();
    core.pc = 2 * words;
}

/* Of a function that is skipped, as an int. */
static void give_result(uint32_t value)
{
    set_pair(22, 0);
    set_pair(24, value);
    core.modelled |= 1u << SKIPPED_FUNCTION;
}

static uint32_t indirect_target(bool extended)
{
    return 2 * ((extended ? cpu.data[avr->eind] << 16 : 0) | pair(Z));
}

/* Only an interrupt ends a jump to itself, so all its turns up to the next event are taken at once. */
static void spin(unsigned cycles)
{
    if (!(cpu.data[SREG] & FLAG_I))
        core.halted = true;
    else if (cpu.attention > core.cycles)
        core.cycles += (cpu.attention - core.cycles - 1) / cycles * cycles;
}

INLINE void jump(uint32_t from, uint32_t target, unsigned cycles)
{
    if (UNLIKELY(target == from))
        spin(cycles);
    core.pc = target;
}

INLINE void branch_if(bool taken, uint32_t target)
{
    if (taken) {
        core.pc = target;
        core.cycles++;
    }
}

INLINE void skip_if(bool taken)
{
    if (taken) {
        const unsigned words = words_at(core.pc);
        core.pc += 2 * words;
        core.cycles += words;
    }
}

INLINE uint16_t post_increment(unsigned pointer)
{
    const uint16_t address = pair(pointer);
    set_pair(pointer, address + 1u);
    return address;
}

INLINE uint16_t pre_decrement(unsigned pointer)
{
    set_pair(pointer, pair(pointer) - 1u);
    return pair(pointer);
}

INLINE uint8_t read_flash_and_advance(bool extended)
{
    const uint32_t address = flash_address(extended);
    if (post_increment(Z) == 0xffff && extended)
        memory_write_any(avr->rampz, cpu.data[avr->rampz] + 1);
    return avr->flash[address];
}

static void enable_interrupts(void)
{
    set_status(cpu.data[SREG] | FLAG_I);
    hold_back_interrupts();
}

static void store_to_flash(void)
{
    enum { LARGEST_PAGE = 256 };
    mark_modelled(SELF_PROGRAMMING);
    peripheral_command(AVR_IOCTL_FLASH_SPM);
    forget_decoded(flash_address(avr->rampz) - LARGEST_PAGE, 2 * LARGEST_PAGE);
}

INLINE bool move_in_ram(const instruction *in, uint16_t address, bool stores, bool advances)
{
    if (!is_ram(address))
        return false;
    if (stores)
        cpu.data[address] = cpu.data[in->d];
    else
        cpu.data[in->d] = cpu.data[address];
    if (advances)
        set_pair(in->r, address + 1u);
    return true;
}

/* Runs an instruction that concerns only the registers and RAM. For any other it does nothing, and is false.
 */
INLINE bool compute(const instruction *in)
{
    uint8_t *const d = &cpu.data[in->d];
    const uint8_t a = *d, b = cpu.data[in->r], mask = in->r;
    const uint32_t k = in->k;
    /* clang-format off */
    switch (in->operation) {
    case ADD:    *d = add(a, b, 0); break;
    case ADC:    *d = add(a, b, carry()); break;
    case SUB:    *d = subtract(a, b); break;
    case SUBI:   *d = subtract(a, k); break;
    case SBC:    *d = subtract_with_carry(a, b); break;
    case SBCI:   *d = subtract_with_carry(a, k); break;
    case CP:     subtract(a, b); break;
    case CPI:    subtract(a, k); break;
    case CPC:    subtract_with_carry(a, b); break;
    case NEG:    *d = subtract(0, a); break;
    case ADIW:   set_pair(in->d, add_to_pair(pair(in->d), (int)k)); break;
    case SBIW:   set_pair(in->d, add_to_pair(pair(in->d), -(int)k)); break;
    case INC:    *d = logical(a + 1, a == 0x7f); break;
    case DEC:    *d = logical(a - 1, a == 0x80); break;
    case AND:    *d = logical(a & b, false); break;
    case ANDI:   *d = logical(a & k, false); break;
    case OR:     *d = logical(a | b, false); break;
    case ORI:    *d = logical(a | k, false); break;
    case EOR:    *d = logical(a ^ b, false); break;
    case COM:    *d = logical(~a, false); set_flags(FLAG_C, FLAG_C); break;
    case ASR:    *d = shift_right(a, a >> 7); break;
    case LSR:    *d = shift_right(a, 0); break;
    case ROR:    *d = shift_right(a, carry()); break;
    case SWAP:   *d = (uint8_t)(a << 4 | a >> 4); break;
    case MOV:    *d = b; break;
    case MOVW:   set_pair(in->d, pair(in->r)); break;
    case LDI:    *d = (uint8_t)k; break;

    case MUL:    multiply(a, b, 0); break;
    case MULS:   multiply((int8_t)a, (int8_t)b, 0); break;
    case MULSU:  multiply((int8_t)a, b, 0); break;
    case FMUL:   multiply(a, b, 1); break;
    case FMULS:  multiply((int8_t)a, (int8_t)b, 1); break;
    case FMULSU: multiply((int8_t)a, b, 1); break;

    case BST:    set_flags(FLAG_T, a & mask ? FLAG_T : 0); break;
    case BLD:    *d = cpu.data[SREG] & FLAG_T ? a | mask : a & ~mask; break;
    case LPM:           *d = avr->flash[flash_address(false)]; break;
    case LPM_INCREMENT: *d = read_flash_and_advance(false); break;

    case LD:            return move_in_ram(in, pair(in->r) + k, false, false);
    case ST:            return move_in_ram(in, pair(in->r) + k, true, false);
    case LD_INCREMENT:  return move_in_ram(in, pair(in->r), false, true);
    case ST_INCREMENT:  return move_in_ram(in, pair(in->r), true, true);
    default:            return false;
    }
    /* clang-format on */
    return true;
}

const instruction *run_straight(const instruction *in)
{
    const uint64_t attention = cpu.attention;
    uint64_t cycles = core.cycles;
    for (; in[1].may_be_passed && cycles < attention && compute(in); in++)
        cycles += in->cycles;
    core.cycles = cycles;
    return in;
}

void execute(const instruction *in)
{
    uint8_t *const d = &cpu.data[in->d];
    const uint8_t a = *d, b = cpu.data[in->r], mask = in->r, cycles = in->cycles;
    const uint32_t k = in->k, from = core.pc;
    core.pc = in->next;
    /* clang-format off */
    switch (in->operation) {
    case BSET:   if (mask == FLAG_I) enable_interrupts(); else set_flags(mask, mask); break;
    case BCLR:   set_status(cpu.data[SREG] & ~mask); break;
    case SBI:    memory_write_bit(k, mask, true); break;
    case CBI:    memory_write_bit(k, mask, false); break;

    case LD:             *d = memory_read(pair(in->r) + k); break;
    case LD_INCREMENT:   *d = memory_read(post_increment(in->r)); break;
    case LD_DECREMENT:   *d = memory_read(pre_decrement(in->r)); break;
    case LDS:            *d = memory_read(k); break;
    case POP:            *d = pop(); break;
    case ST:             memory_write(pair(in->r) + k, a); break;
    case ST_INCREMENT:   memory_write(post_increment(in->r), a); break;
    case ST_DECREMENT:   memory_write(pre_decrement(in->r), a); break;
    case STS:            memory_write(k, a); break;
    case PUSH:           push(a); break;
    case ELPM:           *d = avr->flash[flash_address(true)]; break;
    case ELPM_INCREMENT: *d = read_flash_and_advance(true); break;
    case SPM:            store_to_flash(); break;

    case CPSE:   skip_if(a == b); break;
    case SBRC:   skip_if(!(a & mask)); break;
    case SBRS:   skip_if(a & mask); break;
    case SBIC:   skip_if(!(memory_read_any(k) & mask)); break;
    case SBIS:   skip_if(memory_read_any(k) & mask); break;
    case BRBC:   branch_if(!(cpu.data[SREG] & mask), k); break;
    case BRBS:   branch_if(cpu.data[SREG] & mask, k); break;
    case JMP:    jump(from, k, cycles); break;
    case IJMP:   core.pc = indirect_target(false); break;
    case EIJMP:  core.pc = indirect_target(true); break;
    case CALL:   call(k); break;
    case ICALL:  call(indirect_target(false)); break;
    case EICALL: call(indirect_target(true)); break;
    case RET:    if (UNLIKELY(in->d)) give_result(in->k); return_from_call(); break;
    case RETI:   return_from_call(); enable_interrupts(); break;

    case NOP:       break;
    case SLEEP:     fall_asleep(); break;
    case WDR:       peripheral_command(AVR_IOCTL_WATCHDOG_RESET); break;
    case UNDEFINED: fault("a load or store of the pointer that it moves, whose result is undefined"); break;
    case UNDECODED:
    case INVALID:   fault("invalid opcode 0x%04x", opcode_at(from)); break;
    default:        compute(in);
    }
    /* clang-format on */
    core.cycles += cycles;
}
