/* An AVR as a core of the simulator host. The CPU is ours, and the peripherals are libsimavr's.
 *
 * Options     chip=NAME, clock=HZ, and the ends of the board's flash and RAM
 *             boot=ADDRESS     of a bootloader, which starts as after the reset pin */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "devices/devices.h"
#include "instruction.h"
#include "line.h"
#include "peripherals.h"

enum { EEPROM_BASE = 0x810000 }; /* as in an ELF file */
enum { MAX_FLASH = 256 * 1024 }; /* of any ATmega */
enum { SPM_REACH = 0x1000100 };  /* libsimavr's SPM writes wherever RAMPZ and Z point */
enum { ERASED = 0xffff };

cpu_state cpu;
avr_t *avr;

static instruction decoded[MAX_FLASH / 2 + 1];

/* r1 is not saved but must be zero, which it is on entry. */
const char *const core_saved_names[] = {"r1",  "r2",  "r3",  "r4",  "r5",  "r6",  "r7",  "r8",  "r9",  "r10",
                                        "r11", "r12", "r13", "r14", "r15", "r16", "r17", "r28", "r29", NULL};

uint32_t core_saved_register(size_t index)
{
    return cpu.data[index < 17 ? index + 1 : index + 11];
}

static void ignore_message(avr_t *source, const int level, const char *format, va_list values)
{
    (void)source, (void)level, (void)format, (void)values;
}

static bool is_classic(const char *chip)
{
    static const char *const names[] = {"atmega8", "atmega16", "atmega32", "atmega64", "atmega128", NULL};
    for (const char *const *name = names; *name; name++)
        if (!strcmp(chip, *name))
            return true;
    return false;
}

static void share_memories(void)
{
    static uint8_t flash[SPM_REACH];
    memcpy(cpu.data, avr->data, avr->ramend + 1u);
    memset(flash, 0xff, avr->flashend + 1u);
    avr->data = cpu.data;
    avr->flash = flash;
    cpu.ram_start = (avr->ioend ? avr->ioend : SREG) + 1u; /* libsimavr leaves it out for the ATtiny13 */
    cpu.ram_size = avr->ramend + 1u - cpu.ram_start;
    cpu.flash_end = avr->flashend;
}

void core_create(void)
{
    core.readable_places = 33; /* with SP */
    avr_global_logger_set(ignore_message);
    avr = avr_make_mcu_by_name(option("chip"));
    if (!avr || avr->flashend >= MAX_FLASH)
        fail("simavr does not know the chip %s", option("chip"));
    avr_init(avr);
    avr->frequency = (uint32_t)option_number("clock", 1000000);
    if (option_number("ram_end", 0) > avr->ramend + 1u || option_number("flash_end", 0) > avr->flashend + 1u)
        fail("the board file gives the %s more memory than it has", option("chip"));
    cpu.is_classic = is_classic(avr->mmcu);
    share_memories();
    line_open();
    stand_ins_create(NULL);
    peripherals_create();
}

void forget_decoded(uint32_t address, size_t size)
{
    /* From the word before, whose instruction may reach into these bytes. */
    for (size_t i = 0; i < size + 3; i += 2)
        decoded[((address - 2 + i) & cpu.flash_end) / 2] = (instruction){UNDECODED};
}

void core_load(uint32_t address, const uint8_t *bytes, size_t size)
{
    if (address >= EEPROM_BASE) {
        eeprom_load(address - EEPROM_BASE, bytes, size);
        return;
    }
    if (address + size > cpu.flash_end + 1u)
        fail("the program does not fit the flash of the %s", option("chip"));
    memcpy(avr->flash + address, bytes, size);
    forget_decoded(address, size);
}

/* avr-libc starts the stack at the end of the chip's RAM, whatever the board file says. */
void start_stack(void)
{
    const uint32_t top = pair(SPL) + 1u, end = (uint32_t)option_number("ram_end", DATA_SPACE);
    core.stack_overhang = top > end ? top - end : 0;
}

void core_reset(void)
{
    core.pc = (uint32_t)option_number("boot", 0) & cpu.flash_end;
    if (core.pc)
        avr_regbit_set(avr, avr->reset_flags.extrf);
    core.stack = pair(SPL) + 1u;
    start_stack();
}

/* For a step that faulted, or led to an instruction that has not run before, or to no instruction. */
static __attribute__((noinline)) void check_arrival(uint32_t from)
{
    if (!core.pc && !option("boot"))
        fault("a reset, or a jump to address 0");
    else if (core.pc > cpu.flash_end || (core.pc && opcode_at(core.pc) == ERASED))
        fault("a jump to 0x%x, where there is no code", core.pc);
    if (core.fault)
        core.pc = from;
}

INLINE const instruction *fetch(void)
{
    instruction *in = &decoded[core.pc / 2];
    if (UNLIKELY(in->operation == UNDECODED)) {
        *in = decode(core.pc);
        in->may_be_passed = !host_stops_at(core.pc);
    }
    return in;
}

INLINE void end_step(uint32_t from)
{
    if (UNLIKELY(cpu.half_written))
        cpu.half_written--;
    if (!cpu.half_written)
        core.stack = pair(SPL) + 1u;
    if (UNLIKELY(core.fault || core.pc - 1 >= cpu.flash_end || decoded[core.pc / 2].operation == UNDECODED))
        check_arrival(from);
}

INLINE void step(step_report *report)
{
    const uint32_t from = core.pc;
    const next_step next = UNLIKELY(core.cycles >= cpu.attention) ? serve_peripherals() : RUNS;
    if (next == RUNS) {
        if (report)
            describe(report, fetch());
        execute(fetch());
    } else if (next == ENTERS_INTERRUPT) {
        if (report)
            describe_interrupt(report);
        enter_interrupt();
    }
    end_step(from);
}

void core_step(void)
{
    step(NULL);
}

void core_leap(void)
{
    const instruction *first = &decoded[core.pc / 2];
    const size_t count = cpu.half_written ? 0 : run_straight(first) - first;
    const bool takes_step = !count || core.cycles < cpu.attention;
    core.pc += 2 * count;
    core.leapt_over += count - !takes_step;
    if (takes_step)
        core_step();
}

void core_step_with_flows(step_report *report)
{
    step(report);
}

uint32_t core_return_address(void)
{
    uint32_t words = 0;
    for (unsigned i = 1; i <= avr->address_size; i++)
        words = words << 8 | core_read(pair(SPL) + i);
    return 2 * words;
}

/* The one that leads to this address, if it has run. */
static const instruction *instruction_before(uint32_t *address)
{
    for (uint32_t size = 2; size <= 4 && size <= *address; size += 2) {
        const instruction *in = &decoded[(*address - size) / 2];
        if (in->operation != UNDECODED && in->next == *address) {
            *address -= size;
            return in;
        }
    }
    return NULL;
}

/* Follows the register that was stored back to where it was loaded. */
bool core_stack_is_derived(void)
{
    enum { REACH = 32 };
    uint32_t address = core.pc;
    const instruction *in = instruction_before(&address);
    unsigned reg = in ? in->d : 0;
    for (unsigned i = 0; i < REACH && (in = instruction_before(&address)); i++) {
        const operation what = in->operation;
        if (what >= JMP && what <= RETI && !(what == CALL && in->k == in->next))
            return false;
        if (what == MOVW && in->d == (reg & ~1u))
            reg = in->r + reg % 2;
        else if (what == MOV && in->d == reg)
            reg = in->r;
        else if ((what == LDI || (what >= LD && what <= POP)) && in->d == reg)
            return what == LDS && (in->k == SPL || in->k == SPH);
    }
    return false;
}

uint32_t core_argument(void)
{
    return pair(24);
}

uint8_t core_read(uint32_t address)
{
    return cpu.data[address % DATA_SPACE];
}

void core_write(uint32_t address, uint8_t value)
{
    cpu.data[address % DATA_SPACE] = value;
}
