/* Looking up a secret index in a table in flash. A comb includes this once, after it defines the table's
 * ENTRIES and ENTRY_WORDS. */
#include "mote/word.h"

#define GATHERED 4

_Static_assert(ENTRY_WORDS >= GATHERED, "the field must be wider than one word");

/* to = the words at `from` in the entry whose mask is set. They gather in registers. */
static MOTE_NOINLINE void gather(mote_word to[GATHERED], MOTE_ROM mote_word *from, const mote_word *masks)
{
    mote_word a = 0, b = 0, c = 0, d = 0;
    for (uint8_t left = ENTRIES; left; left--, from += ENTRY_WORDS - GATHERED) {
        const mote_word mask = *masks++;
        a |= *from++ & mask;
        b |= *from++ & mask;
        c |= *from++ & mask;
        d |= *from++ & mask;
    }
    to[0] = a;
    to[1] = b;
    to[2] = c;
    to[3] = d;
}

/* Copies one entry, but reads the whole table, so that no address depends on the index. */
MOTE_INLINE void scan(mote_word *entry, MOTE_ROM mote_word *table, uint8_t index)
{
    mote_word masks[ENTRIES];
    for (uint8_t j = 0; j < ENTRIES; j++)
        masks[j] = mote_mask(mote_nonzero(j ^ index) ^ 1);
    for (unsigned i = 0; i < ENTRY_WORDS; i += GATHERED) {
        const unsigned first = i + GATHERED < ENTRY_WORDS ? i : ENTRY_WORDS - GATHERED;
        gather(entry + first, table + first, masks);
    }
}
