/* Each case makes one call several times, and changes one thing for the last. A replay of the earlier calls
 * would then give the wrong verdict. */
#include "repeated.h"

#include "../planted/planted.h"

/* So that the call is long enough to be replayed. */
#define PAD() __asm__ volatile(".rept 40\n nop\n .endr" ::: "memory")

#define REPEATED(name, call)                                                                                 \
    CASE(name)                                                                                               \
    {                                                                                                        \
        (void)key, (void)text;                                                                               \
        for (turn = 0; turn < TURNS; turn++) {                                                               \
            const uint8_t is_last = last[turn];                                                              \
            (void)is_last;                                                                                   \
            result = 0;                                                                                      \
            call;                                                                                            \
            if (looks[turn])                                                                                 \
                BRANCH_ON(result);                                                                           \
        }                                                                                                    \
    }

enum { TURNS = 8 };

volatile uint32_t sink;
static volatile uint8_t last[TURNS] = {[TURNS - 1] = 1}, looks[TURNS] = {[TURNS - 1] = 1};
static volatile uint8_t turn, result, setting, buffer, pair[2];

APART void branch_if(const uint8_t *key, uint8_t does)
{
    PAD();
    if (does)
        BRANCH_ON(*key & 1);
}

APART void branch_if_set(const uint8_t *key)
{
    PAD();
    if (setting)
        BRANCH_ON(*key & 1);
}

APART void branch_if_set_once(const uint8_t *key)
{
    const uint8_t was = setting;
    setting = 0;
    PAD();
    if (was)
        BRANCH_ON(*key & 1);
}

APART void branch_if_already_set(const uint8_t *key)
{
    const uint8_t was = setting;
    setting = 1;
    PAD();
    if (was)
        BRANCH_ON(*key & 1);
}

APART void branch_if_worked_out(const uint8_t *key, uint8_t from)
{
    volatile uint8_t copy = (uint8_t)((from << 4) + 0x70) ^ 0x55;
    PAD();
    if (copy & 0x80)
        BRANCH_ON(*key & 1);
}

APART void take(const volatile uint8_t *from)
{
    PAD();
    result = *from;
}

APART void keep(uint8_t value)
{
    PAD();
    result = value;
}

APART void mask(const uint8_t *key, uint8_t by)
{
    PAD();
    result = *key & by;
}

APART void multiply(const uint8_t *key, uint8_t by)
{
    PAD();
    result = *key * by;
}

APART void carry(const uint8_t *key, uint8_t addend)
{
    PAD();
    result = ((*key & 1) + addend) & 2;
}

APART void shift(const uint8_t *key, uint8_t count)
{
    PAD();
    result = (unsigned)(*key & 1) << count & 2;
}

APART void put(const uint8_t *key, uint8_t index)
{
    PAD();
    pair[index] = *key;
}

APART void put_at_secret(const uint8_t *key)
{
    PAD();
    pair[*key & 1] = 1;
}

APART void publish(const uint8_t *key)
{
    uint8_t verdict = *key;
    PAD();
    MOTE_PUBLIC(verdict, "it is counted each time");
    result = verdict;
}

APART void always_branch(const uint8_t *key)
{
    PAD();
    BRANCH_ON(*key & 1);
}

REPEATED(leak_by_an_argument, branch_if(key, is_last))
REPEATED(leak_by_a_variable, setting = is_last; branch_if_set(key))
REPEATED(leak_by_a_variable_that_is_cleared, setting = is_last; branch_if_set_once(key))
REPEATED(leak_by_a_variable_that_is_set, setting = is_last; branch_if_already_set(key))
REPEATED(leak_by_a_value_worked_out, branch_if_worked_out(key, is_last))
REPEATED(leak_by_a_pointer, take(is_last ? key : text))
REPEATED(leak_by_secret_memory, buffer = *(is_last ? key : text); take(&buffer))
REPEATED(leak_by_a_secret_register, keep(*(is_last ? key : text)))
REPEATED(leak_by_a_mask, mask(key, is_last))
REPEATED(leak_by_a_factor, multiply(key, is_last))
REPEATED(leak_by_a_carry, carry(key, is_last))
REPEATED(leak_by_a_count, shift(key, is_last))
REPEATED(leak_by_an_index, pair[1] = 0; put(key, is_last); result = pair[1])
REPEATED(leak_by_a_secret_index, pair[0] = pair[1] = 0; put_at_secret(key); result = pair[0])
REPEATED(leak_of_a_replayed_result, take(key))
REPEATED(leak_each_time, always_branch(key))
REPEATED(safe_by_a_mask, mask(key, !is_last))
REPEATED(safe_by_public_memory, buffer = *(is_last ? text : key); take(&buffer))
REPEATED(safe_by_a_replayed_result, result = *key; take(text))
REPEATED(safe_by_declaration, publish(key))

void run_repeated(const uint8_t *key, const uint8_t *text)
{
    static void (*const cases[])(const uint8_t *, const uint8_t *) = {
        leak_by_an_argument,
        leak_by_a_variable,
        leak_by_a_variable_that_is_cleared,
        leak_by_a_variable_that_is_set,
        leak_by_a_value_worked_out,
        leak_by_a_pointer,
        leak_by_secret_memory,
        leak_by_a_secret_register,
        leak_by_a_mask,
        leak_by_a_factor,
        leak_by_a_carry,
        leak_by_a_count,
        leak_by_an_index,
        leak_by_a_secret_index,
        leak_of_a_replayed_result,
        leak_each_time,
        safe_by_a_mask,
        safe_by_public_memory,
        safe_by_a_replayed_result,
        safe_by_declaration,
    };
    for (unsigned i = 0; i < sizeof cases / sizeof *cases; i++)
        cases[i](key, text);
    result = buffer = pair[0] = pair[1] = 0;
}
