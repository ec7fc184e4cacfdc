#include "unpack.h"

#include <stdlib.h>
#include <string.h>

#include "world.h"

enum { END, REPEAT, CHANGE, ADD };
enum { HASH_BYTES = 8, ENTRY_HEAD_BYTES = 12, GROUP_BYTES = 32, MAX_SLOT_BYTES = 64 };
/* What the repeats of one chunk may give, and what any other byte may. */
enum { MAX_REPEATED_BYTES = 1 << 20, MAX_GROWTH = 32 };

typedef struct unpacker {
  span packed;
  uint8_t* plain;
  size_t length, capacity, repeated_bytes;
  /* For each slot, where its newest command is. */
  uint32_t* places;
  size_t slot_count, cursor;
} unpacker;

static _Noreturn void malformed(const span* in) {
  damaged(in, "its checksums hold, but a chunk does not unpack to what it declares");
}

static void* allocate(size_t count, size_t bytes) {
  void* zeros = calloc(count + 1, bytes);
  if (!zeros) fail("There is no memory for the replay.");
  return zeros;
}

static uint32_t take_varint(span* from) {
  uint64_t value = 0;
  for (int shift = 0; shift < 35; shift += 7) {
    uint8_t byte = *take(from, 1).at;
    value |= (uint64_t)(byte & 0x7f) << shift;
    if (byte < 0x80 && value <= UINT32_MAX) return value;
  }
  malformed(from);
}

static void apply_patch(span* patch, uint8_t* target, size_t bytes) {
  for (size_t group = 0; group < bytes; group += GROUP_BYTES) {
    uint8_t flags = *take(patch, 1).at;
    if (flags == 0) group += GROUP_BYTES * (size_t)take_varint(patch);
    if (group >= bytes) malformed(patch);
    for (size_t at = group; flags != 0; at += 4, flags >>= 1) {
      if (at + 4 > bytes) malformed(patch);
      if (flags & 1) memcpy(target + at, take(patch, 4).at, 4);
    }
  }
}

static uint8_t* extend(unpacker* u, size_t bytes) {
  if (bytes > u->capacity - u->length) malformed(&u->packed);
  u->length += bytes;
  return u->plain + u->length - bytes;
}

/* Gives a slot's command again, and returns its size. */
static size_t repeat(unpacker* u, size_t slot) {
  if (slot >= u->slot_count) malformed(&u->packed);
  span command = take_command(&(span){u->plain + u->places[slot], u->length - u->places[slot], u->packed.noun});
  u->places[slot] = u->length;
  u->cursor = slot + 1;
  memcpy(extend(u, command.left), command.at, command.left);
  return command.left;
}

/* Reads a patch on all but the head of the command that was given last. */
static void patch_last(unpacker* u, size_t bytes) {
  apply_patch(&u->packed, u->plain + u->length - bytes + sizeof(sf_command), bytes - sizeof(sf_command));
}

static void add(unpacker* u) {
  sf_command head;
  head.tag = take_varint(&u->packed);
  head.id = take_varint(&u->packed);
  size_t bytes = 8 * (size_t)(head.tag >> SF_KIND_BITS);
  if (bytes == 0) malformed(&u->packed);
  uint8_t* command = memcpy(extend(u, bytes), &head, sizeof head);
  if (bytes > MAX_SLOT_BYTES) {
    memcpy(command + sizeof head, take(&u->packed, bytes - sizeof head).at, bytes - sizeof head);
    return;
  }
  patch_last(u, bytes);
  u->places[u->slot_count++] = command - u->plain;
  u->cursor = u->slot_count;
}

static void unpack_entry(unpacker* u) {
  uint8_t* entry = extend(u, ENTRY_HEAD_BYTES);
  size_t start = u->length;
  memcpy(entry, take(&u->packed, HASH_BYTES).at, HASH_BYTES);
  u->cursor = 0;
  for (uint32_t operation = REPEAT; operation != END;) {
    uint32_t code = take_varint(&u->packed), number = code >> 2;
    operation = code & 3;
    if (operation == ADD && number != 0) malformed(&u->packed);
    if (operation == ADD) add(u);
    else if (operation == CHANGE) patch_last(u, repeat(u, number));
    else
      for (; number > 0; number--)
        if ((u->repeated_bytes += repeat(u, u->cursor)) > MAX_REPEATED_BYTES) malformed(&u->packed);
  }
  uint32_t length = u->length - start;
  memcpy(entry + HASH_BYTES, &length, sizeof length);
}

span unpack_steps(span packed) {
  size_t most = MAX_GROWTH * packed.left + MAX_REPEATED_BYTES;
  uint32_t count = take_word(&packed), bytes = take_word(&packed);
  if (bytes > most) malformed(&packed);
  unpacker u = {.packed = packed, .plain = allocate(bytes, 1), .capacity = bytes};
  u.places = allocate(bytes / sizeof(sf_command), sizeof *u.places);
  for (; count > 0; count--) unpack_entry(&u);
  if (u.packed.left > 0 || u.length != bytes) malformed(&packed);
  free(u.places);
  return (span){u.plain, bytes, packed.noun};
}

span unpack_snapshot(span patch, span base, size_t bytes) {
  if (bytes > base.left + MAX_GROWTH * patch.left) malformed(&patch);
  uint8_t* snapshot = memcpy(allocate(bytes, 1), base.at, bytes < base.left ? bytes : base.left);
  apply_patch(&patch, snapshot, bytes);
  if (patch.left > 0) malformed(&patch);
  return (span){snapshot, bytes, patch.noun};
}
