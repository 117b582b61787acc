/* ARM in Unicorn, since a plugin of QEMU can watch a register but not change it. One core serves all three
 * instruction sets. Options: entry=ADDRESS, thumb=0|1, code=ADDRESS, data=ADDRESS. */
#include <stdlib.h>
#include <string.h>
#include <unicorn/unicorn.h>

#include "machine.h"

enum { CODE_SIZE = 1 << 20, DATA_SIZE = 1 << 15, CARRY_FLAG = 1 << 29 };

static uc_engine *engine;
static uc_context *context;
static uint32_t data_start, thumb, pc, saved_pc;
static _Alignas(4096) uint8_t data[DATA_SIZE];
static uint8_t saved_data[DATA_SIZE];

static uint32_t get(int name)
{
    uint32_t value;
    uc_reg_read(engine, name, &value);
    return value;
}

static void set(int name, uint32_t value)
{
    uc_reg_write(engine, name, &value);
}

static void hook(uc_engine *from, uint64_t address, uint32_t size, void *unused)
{
    (void)size, (void)unused;
    pc = (uint32_t)address;
    if (!before(pc))
        uc_emu_stop(from);
}

void core_create(void)
{
    uc_hook handle;
    pc = (uint32_t)option_number("entry", 0);
    thumb = (uint32_t)option_number("thumb", 0);
    data_start = (uint32_t)option_number("data", 0);
    if (uc_open(UC_ARCH_ARM, UC_MODE_ARM, &engine) ||
        uc_mem_map(engine, option_number("code", 0), CODE_SIZE, UC_PROT_READ | UC_PROT_EXEC) ||
        uc_mem_map_ptr(engine, data_start, DATA_SIZE, UC_PROT_READ | UC_PROT_WRITE, data) ||
        uc_hook_add(engine, &handle, UC_HOOK_CODE, hook, NULL, 1, 0) || uc_context_alloc(engine, &context))
        fail("Unicorn cannot be set up");
}

void core_load(uint32_t address, const uint8_t *bytes, size_t size)
{
    if (uc_mem_write(engine, address, bytes, size))
        fail("the image has a segment at %#x", address);
}

void core_reset(void)
{
    set(UC_ARM_REG_SP, data_start + DATA_SIZE);
}

uint8_t core_read(uint32_t address)
{
    return data[address - data_start];
}

void core_write(uint32_t address, uint8_t value)
{
    data[address - data_start] = value;
}

void machine_save(void)
{
    saved_pc = pc;
    uc_context_save(engine, context);
    memcpy(saved_data, data, sizeof data);
}

void machine_restore(void)
{
    pc = saved_pc;
    uc_context_restore(engine, context);
    memcpy(data, saved_data, sizeof data);
}

void machine_enter(uint32_t function, const uint32_t arguments[ARGUMENTS], uint32_t back)
{
    for (int i = 0; i < ARGUMENTS; i++)
        set(UC_ARM_REG_R0 + i, arguments[i]);
    set(UC_ARM_REG_LR, back | thumb);
    pc = function;
}

bool machine_run(void)
{
    return uc_emu_start(engine, pc | thumb, UINT32_MAX, 0, 0) == UC_ERR_OK;
}

static int name_of(unsigned number)
{
    return number == 14 ? UC_ARM_REG_LR : UC_ARM_REG_R0 + (int)number;
}

carry_state machine_carry(unsigned source)
{
    if (source < FLAG)
        return get(name_of(source)) ? LIVE : IDLE;
    return !!(get(UC_ARM_REG_APSR_NZCV) & CARRY_FLAG) != (source == INVERTED_FLAG) ? LIVE : IDLE;
}

void machine_drop(unsigned source)
{
    if (source < FLAG)
        set(name_of(source), 0);
    else
        set(UC_ARM_REG_APSR_NZCV, get(UC_ARM_REG_APSR_NZCV) ^ CARRY_FLAG);
}
