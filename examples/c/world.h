/* One world of Surefoot's core, as wasm2c has made it into C. */
#ifndef WORLD_H
#define WORLD_H

#include <stdbool.h>

#include "core.h"
#include "surefoot.h"

typedef struct world {
  w2c_surefoot core;
  /* Addresses in the core's memory. */
  uint32_t state;
  uint32_t inbox;
  uint32_t inbox_bytes;
} world;

/* Prints the message, and ends the program with status 1. */
_Noreturn void fail(const char* format, ...) __attribute__((format(printf, 1, 2)));

/* Returns what `run` does. If the core traps in it, as when memory runs out, the program fails. */
int run_with_core(int (*run)(char** arguments), char** arguments);

/* False if the options are out of range. */
bool world_open(world* w, uint32_t tick_rate, uint32_t is_y_up);
void world_close(world* w);

/* The pointer lasts until the next call of the core. */
void* world_at(world* w, uint32_t address);

sf_status world_apply(world* w, const void* commands, size_t bytes);
/* Returns the number of events, or a status, negated. */
int32_t world_step(world* w, const void* commands, size_t bytes);

int64_t world_tick(world* w);
uint64_t world_hash(world* w);

const char* status_name(sf_status status);

#endif
