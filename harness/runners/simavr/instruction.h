/* An instruction, decoded once into the form in which it is run. */
#ifndef AVR_INSTRUCTION_H
#define AVR_INSTRUCTION_H

#include "cpu.h"

/* clang-format off */
typedef enum {
    UNDECODED, INVALID, UNDEFINED,
    ADD, ADC, SUB, SBC, CP, CPC, AND, OR, EOR, MOV, MOVW,
    SUBI, SBCI, CPI, ANDI, ORI, LDI, ADIW, SBIW,
    COM, NEG, SWAP, INC, DEC, ASR, LSR, ROR,
    MUL, MULS, MULSU, FMUL, FMULS, FMULSU,
    BSET, BCLR, BST, BLD, SBI, CBI,
    LD, LD_INCREMENT, LD_DECREMENT, LDS, POP,  /* IN is a short LDS */
    ST, ST_INCREMENT, ST_DECREMENT, STS, PUSH, /* and OUT a short STS */
    LPM, LPM_INCREMENT, ELPM, ELPM_INCREMENT, SPM,
    CPSE, SBRC, SBRS, SBIC, SBIS, BRBS, BRBC,
    JMP, IJMP, EIJMP, CALL, ICALL, EICALL, RET, RETI, /* RJMP and RCALL are short forms */
    NOP, SLEEP, WDR,
} operation;
/* clang-format on */

typedef struct {
    uint8_t operation;
    uint8_t cycles; /* without those of a branch or a skip that is taken */
    uint8_t d;      /* the register that is changed, stored or tested */
    uint8_t r;      /* the second register, or the pointer, or a bit as a mask */
    uint32_t k;     /* a constant, a displacement, a data address, or where a jump leads */
    uint32_t next;
    bool may_be_passed; /* it is decoded, and the host need not see the core arrive at it */
} instruction;

INLINE uint16_t opcode_at(uint32_t address)
{
    address &= cpu.flash_end;
    return (uint16_t)(avr->flash[address] | avr->flash[address + 1] << 8);
}

instruction decode(uint32_t address);
unsigned words_at(uint32_t address);

/* Runs the instruction at core.pc. */
void execute(const instruction *in);

/* Runs instructions that concern only the registers and RAM, and gives the first that it did not run. They
 * are one word each, and follow each other in the array. It moves core.cycles, but not core.pc. */
const instruction *run_straight(const instruction *in);

/* Each adds the flows of the step that is about to be made. */
void describe(step_report *step, const instruction *in);
void describe_interrupt(step_report *step);

/* Pushes core.pc, and jumps. */
void call(uint32_t target);

/* After these bytes of the flash have changed. */
void forget_decoded(uint32_t address, size_t size);

#endif
