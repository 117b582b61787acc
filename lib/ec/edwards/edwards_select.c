#include "ec/edwards/curve.h"

#define ENTRIES     MOTE_EDWARDS_ENTRIES
#define ENTRY_WORDS (3 * MOTE_FP_WORDS)

#include "ec/scan.h"

void mote_edwards_select(mote_edwards_entry *entry, MOTE_ROM mote_edwards_entry *table, uint8_t index)
{
    scan((mote_word *)entry, (MOTE_ROM mote_word *)table, index);
}
