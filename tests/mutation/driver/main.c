/* Replays requests to a firmware, first as it is and then with one instruction's carry dropped at a time.
 *
 * Options   exchange=ADDRESS, mailbox=ADDRESS   the firmware's port
 *           tries=COUNT                         requests for each mutant, of those on which its carry is live
 * Input     load ADDRESS HEX      start      site ADDRESS SOURCE (by address)      case REQUEST RESPONSE
 *           call FUNCTION ARGUMENT*4 ADDRESS HEX   prints what becomes of that memory in one call
 * Output    At the end, for each site: how many requests reached it, on how many it was live, and how its
 * mutant ended. */
#define _POSIX_C_SOURCE 200809L
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "host.h"
#include "machine.h"

enum { GET, PUT, END };
enum { MAX_STEPS = 1 << 30, CODE_SPAN = 1 << 20 };

typedef struct {
    uint8_t *bytes;
    size_t size;
} string;

typedef struct {
    string request, response;
    uint64_t steps;
} test_case;

typedef struct {
    uint32_t address, source;
    size_t reached, last_reached; /* the latter counts cases from 1 */
    uint32_t *live;               /* the cases */
    size_t live_count;
} site;

core_state core;

static uint32_t exchange, mailbox;
static test_case *cases;
static site *sites, *site_at[CODE_SPAN];
static size_t case_count, site_count;

static struct {
    const test_case *test; /* NULL while the firmware starts */
    const site *mutant;    /* NULL for the survey */
    size_t read, written;
    uint64_t steps, limit;
    bool ended, differs;
} run;

static bool serve(void)
{
    const test_case *test = run.test;
    const uint8_t wanted = core_read(mailbox);
    if (wanted == GET && run.read < test->request.size) {
        core_write(mailbox + 1, test->request.bytes[run.read++]);
    } else if (wanted == PUT) {
        run.differs = run.written == test->response.size ||
                      core_read(mailbox + 1) != test->response.bytes[run.written++];
    } else {
        run.ended = wanted == END;
        run.differs = !run.ended || run.written != test->response.size;
    }
    return !run.ended && !run.differs;
}

static void survey(site *at)
{
    const uint32_t index = (uint32_t)(run.test - cases);
    if (at->live_count && at->live[at->live_count - 1] == index)
        return;
    const carry_state state = machine_carry(at->source);
    if (state != ABSENT && at->last_reached != index + 1) {
        at->reached++;
        at->last_reached = index + 1;
    }
    if (state == LIVE) {
        at->live = grow(at->live, at->live_count, sizeof *at->live);
        at->live[at->live_count++] = index;
    }
}

bool before(uint32_t pc)
{
    if (++run.steps > run.limit)
        return false;
    if (pc == exchange)
        return run.test && serve();
    if (!run.mutant)
        for (site *at = site_at[pc % CODE_SPAN]; at && at < sites + site_count && at->address == pc; at++)
            survey(at);
    else if (pc == run.mutant->address && machine_carry(run.mutant->source) == LIVE)
        machine_drop(run.mutant->source);
    return true;
}

static const char *const SAME = "same";

static const char *outcome(const test_case *test, const site *mutant)
{
    memset(&run, 0, sizeof run);
    run.test = test;
    run.mutant = mutant;
    run.limit = mutant ? 8 * test->steps : MAX_STEPS;
    machine_restore();
    return !machine_run() ? "crashed" : run.differs ? "wrong" : run.ended ? SAME : "timeout";
}

static const char *hunt(const site *mutant, uint64_t tries)
{
    const char *ending = SAME;
    for (uint64_t i = 0; i < tries && i < mutant->live_count && ending == SAME; i++)
        ending = outcome(&cases[mutant->live[i]], mutant);
    return ending;
}

static string next_string(void)
{
    const char *hex = strtok(NULL, " \n");
    string text = {malloc(strlen(hex) / 2), strlen(hex) / 2};
    for (size_t i = 0; i < text.size; i++)
        text.bytes[i] = (uint8_t)strtoul((char[]){hex[2 * i], hex[2 * i + 1], 0}, NULL, 16);
    return text;
}

static uint32_t next_number(void)
{
    return (uint32_t)strtoul(strtok(NULL, " \n"), NULL, 0);
}

static void start(void)
{
    core_reset();
    run.limit = MAX_STEPS;
    if (!machine_run())
        fail("the firmware does not start");
    machine_save();
}

static void call(void)
{
    const uint32_t function = next_number();
    uint32_t arguments[ARGUMENTS];
    for (size_t i = 0; i < ARGUMENTS; i++)
        arguments[i] = next_number();
    const uint32_t address = next_number();
    const string memory = next_string();
    machine_restore();
    for (size_t i = 0; i < memory.size; i++)
        core_write(address + i, memory.bytes[i]);
    machine_enter(function, arguments, exchange);
    if (!machine_run())
        fail("the function at %#x crashed", function);
    for (size_t i = 0; i < memory.size; i++)
        printf("%02x", core_read(address + i));
    printf("\n");
}

static void read_input(void)
{
    char *line = NULL;
    for (size_t capacity = 0; getline(&line, &capacity, stdin) > 1;) {
        const char *command = strtok(line, " \n");
        if (!strcmp(command, "load")) {
            const uint32_t address = next_number();
            const string data = next_string();
            core_load(address, data.bytes, data.size);
        } else if (!strcmp(command, "start")) {
            start();
        } else if (!strcmp(command, "call")) {
            call();
        } else if (!strcmp(command, "site")) {
            sites = grow(sites, site_count, sizeof *sites);
            sites[site_count] = (site){.address = next_number()};
            sites[site_count++].source = next_number();
        } else {
            cases = grow(cases, case_count, sizeof *cases);
            cases[case_count].request = next_string();
            cases[case_count++].response = next_string();
        }
    }
}

int main(int argc, char **argv)
{
    arguments = argv + (argc > 0);
    exchange = (uint32_t)option_number("exchange", 0);
    mailbox = (uint32_t)option_number("mailbox", 0);
    core_create();
    read_input();

    for (size_t i = site_count; i--;)
        site_at[sites[i].address % CODE_SPAN] = &sites[i];
    for (size_t i = 0; i < case_count; i++) {
        const char *ending = outcome(&cases[i], NULL);
        if (ending != SAME)
            fail("case %zu is %s without any mutation", i, ending);
        cases[i].steps = run.steps;
    }
    for (const site *at = sites; at < sites + site_count; at++)
        printf("%zu %zu %s\n", at->reached, at->live_count, hunt(at, option_number("tries", UINT64_MAX)));
    return 0;
}
