/* What the generated driver of tests/sanitizer_support.py is built on. */
#ifndef SERVE_H
#define SERVE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    const uint8_t *bytes;
    size_t size;
} field;

typedef struct {
    void (*run)(const field *inputs);
    size_t input_count;
    const struct lengths {
        size_t least, most, step;
    } *lengths;
} operation;

extern const operation operations[];
extern const size_t operation_count;

/* Exactly this many bytes between two poisoned zones, until the end of the request. */
void *place(size_t size);
void *place_copy(field input);

void put_verdict(bool accepted);
void put_field(const uint8_t *bytes, size_t size);

#endif
