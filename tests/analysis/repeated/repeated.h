#include <stdint.h>

void run_repeated(const uint8_t *key, const uint8_t *text);
