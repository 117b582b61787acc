/* Climbs towards inputs of a graph (graph.py) that set one carry. Prints their words, or nothing.
 *
 * The input is hexadecimal numbers, as search.py writes them. Slot i is the value of the i-th step, and the
 * first slots are the input words. */
#include <inttypes.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LANES = 16, MAX_WORDS = 256, MAX_LEVELS = 160, PATIENCE = 8 };
enum { CONSTANT, SCALED_SUM, PRODUCT, LOW, HIGH, AND, OR, XOR };

typedef uint64_t lanes[LANES];
typedef struct {
    uint64_t word[MAX_WORDS];
} candidate;

static size_t bits, words, step_count, level_count, seed_count;
static uint64_t mask;
static struct {
    uint64_t op, x, y, constant;
} *steps;
/* The carry is set when the first sum reaches its goal. Each further one carries into the one before. */
static struct {
    uint64_t slot, goal, rises, bits;
} levels[MAX_LEVELS];
static candidate largest, starts_number, *seeds;
static lanes *slots;
static size_t used[MAX_WORDS], used_count; /* the input words that matter */

static uint64_t next(void)
{
    uint64_t value;
    if (scanf("%" SCNx64, &value) != 1)
        exit(2);
    return value;
}

static void read_words(candidate *c)
{
    for (size_t i = 0; i < words; i++)
        c->word[i] = next();
}

/* SplitMix64 (Steele, Lea and Flood 2014). */
static uint64_t any(void)
{
    static uint64_t state;
    uint64_t z = state += 0x9e3779b97f4a7c15;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return z ^ z >> 31;
}

#define EACH(value)                                                                                          \
    for (int l = 0; l < LANES; l++)                                                                          \
        to[l] = value;                                                                                       \
    break

__attribute__((target_clones("avx2", "default"))) static void evaluate(void)
{
    for (size_t i = 0; i < step_count; i++) {
        uint64_t *restrict to = slots[words + i];
        const uint64_t *x = slots[steps[i].x], *y = slots[steps[i].y], k = steps[i].constant;
        switch (steps[i].op) {
        case CONSTANT:
            EACH(k);
        case SCALED_SUM:
            if (k == 1) {
                EACH(x[l] + y[l]);
            }
            EACH(x[l] + k * y[l]);
        case PRODUCT:
            EACH((uint64_t)(uint32_t)x[l] * (uint32_t)y[l]);
        case LOW:
            EACH(x[l] & ((1ull << k) - 1));
        case HIGH:
            EACH(x[l] >> k);
        case AND:
            EACH(x[l] & y[l]);
        case OR:
            EACH(x[l] | y[l]);
        default:
            EACH(x[l] ^ y[l]);
        }
    }
}

/* How far the long sum is from carrying, in units of its top word. */
static long double distance(int lane, size_t level)
{
    const uint64_t value = slots[levels[level].slot][lane], goal = levels[level].goal;
    if (levels[level].rises ? value >= goal : value <= goal)
        return 0;
    const long double gap = levels[level].rises ? goal - value : value - goal;
    const long double below = level + 1 < level_count ? distance(lane, level + 1) : 0;
    return below ? gap - 1 + fminl(1, ldexpl(below, -(int)levels[level + 1].bits)) : gap;
}

/* Cuts each number down to its bound. */
static void clamp(candidate *c)
{
    bool tight = true;
    for (size_t i = words; i--;) {
        if (tight && c->word[i] > largest.word[i])
            c->word[i] = largest.word[i];
        tight = (tight && c->word[i] == largest.word[i]) || starts_number.word[i];
    }
}

static void add_with_carry(candidate *c, size_t i, int64_t amount)
{
    do {
        amount += (int64_t)c->word[i];
        c->word[i] = (uint64_t)amount & mask;
        amount >>= bits;
    } while (amount && ++i < words && !starts_number.word[i]);
}

static void mutate(candidate *c)
{
    do {
        size_t i = used[any() % used_count];
        const uint64_t kind = any() % 16, some = any() & mask >> any() % bits;
        if (kind < 8) {
            const int64_t amount = (int64_t)(kind & 2 ? some : 1ull << any() % bits);
            add_with_carry(c, i, kind & 1 ? amount : -amount);
        } else if (kind < 14) {
            const uint64_t values[] = {0,
                                       1,
                                       mask,
                                       mask,
                                       mask - 1,
                                       some,
                                       mask - some,
                                       any() & mask,
                                       largest.word[i],
                                       c->word[any() % words]};
            c->word[i] = values[any() % (sizeof values / sizeof *values)];
        } else {
            const candidate *other = &seeds[any() % seed_count];
            for (uint64_t run = 1 + any() % 6; run-- && i < words; i++)
                c->word[i] = other->word[i];
        }
    } while (any() % 5 < 2);
    clamp(c);
}

/* Moves to the best of the candidates, unless that is worse. True if it is better. */
static bool select_best(const candidate *trials, candidate *best, long double *least)
{
    for (size_t i = 0; i < words; i++)
        for (int l = 0; l < LANES; l++)
            slots[i][l] = trials[l].word[i];
    evaluate();
    const long double before = *least;
    for (int l = 0; l < LANES; l++) {
        const long double d = distance(l, 0);
        if (d <= *least) {
            *least = d;
            *best = trials[l];
        }
    }
    return *least < 0.99 * before;
}

static void read_problem(void)
{
    bits = next(), words = next(), step_count = next(), level_count = next(), seed_count = next();
    mask = (1ull << bits) - 1;
    steps = calloc(step_count, sizeof *steps);
    seeds = calloc(seed_count, sizeof *seeds);
    slots = calloc(words + step_count, sizeof *slots);
    if (words > MAX_WORDS || level_count > MAX_LEVELS)
        exit(2);
    for (size_t i = 0; i < step_count; i++)
        steps[i].op = next(), steps[i].x = next(), steps[i].y = next(), steps[i].constant = next();
    for (size_t i = 0; i < level_count; i++)
        levels[i].slot = next(), levels[i].goal = next(), levels[i].rises = next(), levels[i].bits = next();
    for (size_t i = used_count = next(); i--;)
        used[i] = next();
    read_words(&largest);
    read_words(&starts_number);
    for (size_t i = 0; i < seed_count; i++)
        read_words(&seeds[i]);
}

/* Patterns tend to lead to the same dead end, so every other climb starts from noise. */
static void start_anew(candidate *c)
{
    *c = seeds[any() % seed_count];
    for (size_t i = any() % 2 ? words : 0; i--;)
        c->word[i] = any() & mask;
    clamp(c);
}

int main(void)
{
    static candidate trials[LANES], best;
    read_problem();
    const uint64_t rounds = next();
    long double least = INFINITY;
    for (size_t first = 0; first < seed_count; first += LANES) {
        for (int l = 0; l < LANES; l++)
            trials[l] = seeds[(first + l) % seed_count];
        select_best(trials, &best, &least);
    }
    for (uint64_t round = 0, stalled = 0; round < rounds && least; round++) {
        if (stalled > PATIENCE * used_count) {
            start_anew(&best);
            least = INFINITY;
        }
        for (int l = 0; l < LANES; l++) {
            trials[l] = best;
            mutate(&trials[l]);
        }
        stalled = select_best(trials, &best, &least) ? 0 : stalled + 1;
    }
    for (size_t i = 0; i < words && !least; i++)
        printf("%" PRIx64 " ", best.word[i]);
    return 0;
}
