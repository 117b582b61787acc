/* Which bits of the places and of memory depend on secrets, and on which. */
#ifndef SIM_SHADOW_H
#define SIM_SHADOW_H

#include "host.h"

enum { MAX_SECRETS = 24 };
enum { SHADOW_PAGE = 1 << 16 };
enum { CODE_SHADOW = 1 << 24 }; /* is added to an address in CODE_MEMORY */

typedef struct {
    uint32_t bits;
    uint32_t secrets; /* a bit for each; 0 if `bits` is */
} shadow;

/* A byte's shadow in one word: its secrets, and below them its eight bits. */
typedef uint32_t byte_shadow;

extern shadow place_shadows[NOWHERE + 1];
extern byte_shadow *shadow_pages[]; /* NULL for a page that never held a secret */

byte_shadow *new_shadow_page(uint32_t address);

INLINE uint32_t low_mask(unsigned bits)
{
    return UINT32_MAX >> (32 - bits);
}

INLINE byte_shadow shadow_at(uint32_t address)
{
    const byte_shadow *page = shadow_pages[address / SHADOW_PAGE];
    return page ? page[address % SHADOW_PAGE] : 0;
}

INLINE void set_shadow_at(uint32_t address, uint8_t bits, uint32_t secrets)
{
    byte_shadow *page = shadow_pages[address / SHADOW_PAGE];
    if (UNLIKELY(!page) && bits)
        page = new_shadow_page(address);
    if (page)
        page[address % SHADOW_PAGE] = bits ? secrets << 8 | bits : 0;
}

/* The shadows of an aligned word, or NULL. They let a 32-bit core's usual access go without a loop. */
INLINE byte_shadow *word_at(uint32_t address, unsigned size)
{
    byte_shadow *page = shadow_pages[address / SHADOW_PAGE];
    return page && size == 4 && address % 4 == 0 ? page + address % SHADOW_PAGE : NULL;
}

INLINE shadow shadow_of_bytes(uint32_t address, unsigned size)
{
    const byte_shadow *word = word_at(address, size);
    shadow all = {0, 0};
    if (word) {
        all.bits = (word[0] & 0xff) | (word[1] & 0xff) << 8 | (word[2] & 0xff) << 16 | word[3] << 24;
        all.secrets = (word[0] | word[1] | word[2] | word[3]) >> 8;
    }
    for (unsigned i = 0; !word && i < size; i++) {
        all.bits |= (shadow_at(address + i) & 0xff) << 8 * i;
        all.secrets |= shadow_at(address + i) >> 8;
    }
    return all;
}

INLINE void set_shadow_of_bytes(uint32_t address, unsigned size, shadow value)
{
    byte_shadow *word = word_at(address, size);
    if (word && (!value.bits || value.bits == UINT32_MAX))
        word[0] = word[1] = word[2] = word[3] = value.secrets << 8 | (value.bits & 0xff);
    else
        for (unsigned i = 0; i < size; i++)
            set_shadow_at(address + i, (uint8_t)(value.bits >> 8 * i), value.secrets);
}

/* With no secrets, this makes the bytes public. */
void mark_bytes(uint32_t address, uint32_t size, uint32_t secrets);

extern bool addresses_leak;

/* Carries out a step's flows on the shadows (propagate.c). */
void propagate(const step_report *step);

/* If set, it hears of each flow just before that is carried out. A flow is uncertain if a secret decides
 * whether it happens. */
extern void (*flow_listener)(const data_flow *flow, bool is_uncertain);

/* For a place that was written without a flow. */
void forget_reach(place of);

/* So that no store through a secret address is thought to have changed it. */
bool holds_return_address(uint32_t address);

/* Given by the user of `propagate`. The kind is a decision's, or FLOW_LOAD or FLOW_STORE for an address. */
void leak_found(uint32_t pc, flow_kind kind, uint32_t secrets);

/* Until a secret is next stored to a peripheral, the others give none. */
void forget_device_secrets(void);

#endif
