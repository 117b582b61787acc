/* What the files of the observer `track` share. It follows secrets through a program (shadow.h), and keeps
 * what they reach. docs/reference/constant-time.md gives the rules.
 *
 * Input    secret ADDRESS SIZE NUMBER    bytes that are secret, however they were written outside a call
 *          public ADDRESS SIZE           bytes that are public as each call begins
 *          entry ADDRESS                 of the function that `follow` checks
 *          begin ADDRESS, end ADDRESS    or of the region
 *          mark ADDRESS ...              a place that declares a value public or secret (marks.c)
 *          incoming LETTERS              for each byte of the next request: a dot, or a for secret 0, b for 1
 *          follow CALLS                  run the program until it ends or has made this many calls, and
 * answer findings                      answer with all that was found so far */
#ifndef SIM_TRACKER_H
#define SIM_TRACKER_H

#include "summary.h"

typedef struct {
    uint32_t start, size, secrets;
} stretch;

/* The calls under way (findings.c). */
void follow_calls(const step_report *step);
void start_calls_here(void); /* those before are left out of what is found */
uint32_t latest_call_site(void);

void note_residue(uint32_t lowest, uint32_t top);
void print_findings(void);

/* marks.c */
enum { MARK_FILTER = 1 << 16 };
extern bool may_be_marked[MARK_FILTER]; /* by half the address */
void add_mark(char *text);
bool apply_marks(uint32_t address); /* true if something secret became public */
bool declares_public(uint32_t address);
void print_marks(void);

/* For the host. The first returns false for a line that is not the tracker's. */
bool tracker_take(const char *command, char *rest);
void tracker_serve(uint32_t address); /* the request's next byte was put there */
void tracker_step(bool may_leap);     /* one outside a timed call */
bool tracker_may_leap(void);
bool tracker_stops_at(uint32_t pc);
void tracker_answer(uint64_t calls); /* to `follow`, or with no calls to `findings` */

extern bool is_checking; /* whether a leak counts now */

#endif
