#include "world.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "wasm-rt-impl.h"

enum { SPARE_INBOX_BYTES = 16384 };

void fail(const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vfprintf(stderr, format, arguments);
  va_end(arguments);
  fputc('\n', stderr);
  exit(1);
}

int run_with_core(int (*run)(char** arguments), char** arguments) {
  wasm_rt_init();
  wasm_rt_trap_t trap = wasm_rt_impl_try();
  if (trap) fail("The core has stopped: %s.", wasm_rt_strerror(trap));
  int status = run(arguments);
  wasm_rt_free();
  return status;
}

bool world_open(world* w, uint32_t tick_rate, uint32_t is_y_up) {
  memset(w, 0, sizeof *w);
  wasm2c_surefoot_instantiate(&w->core);
  w->state = w2c_surefoot_start(&w->core, tick_rate, is_y_up);
  if (!w->state) world_close(w);
  return w->state != 0;
}

void world_close(world* w) {
  wasm2c_surefoot_free(&w->core);
}

void* world_at(world* w, uint32_t address) {
  return w2c_surefoot_memory(&w->core)->data + address;
}

static uint32_t post(world* w, const void* commands, size_t bytes) {
  if (bytes > w->inbox_bytes) {
    w->inbox_bytes = bytes + SPARE_INBOX_BYTES;
    w->inbox = w2c_surefoot_resizeInbox(&w->core, w->inbox_bytes);
  }
  if (bytes > 0) memcpy(world_at(w, w->inbox), commands, bytes);
  return bytes;
}

sf_status world_apply(world* w, const void* commands, size_t bytes) {
  return w2c_surefoot_apply(&w->core, post(w, commands, bytes));
}

int32_t world_step(world* w, const void* commands, size_t bytes) {
  return (int32_t)w2c_surefoot_step(&w->core, post(w, commands, bytes));
}

int64_t world_tick(world* w) {
  return ((const sf_world_state*)world_at(w, w->state))->tick;
}

uint64_t world_hash(world* w) {
  w2c_surefoot_save(&w->core, SF_SCOPE_HASH);
  return ((const sf_snapshot_header*)world_at(w, w2c_surefoot_snapshotAddress(&w->core)))->checksum;
}

const char* status_name(sf_status status) {
  static const char* const names[] = SF_STATUS_NAMES;
  return names[status];
}
