/* verify REPLAY [WORLD]: plays a replay, and holds each step to its hash. Given a serialized world, the replay must
 * start from it, and have nothing but the input of the character with the lowest id. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "unpack.h"
#include "world.h"

/* 46 hours at the default tick rate. */
enum { MAX_STEPS = 10000000 };

/* What a World chunk holds. */
typedef struct stored_world {
  uint32_t tick_rate, is_y_up;
  /* Its geometry, and then the command that restores the snapshot. */
  span commands;
  span snapshot;
} stored_world;

typedef struct run {
  world world;
  stored_world start;
  bool is_inputs_only;
  uint32_t player;
  long steps;
} run;

static bool are_equal(span first, span second) {
  return first.left == second.left && memcmp(first.at, second.at, first.left) == 0;
}

static stored_world take_world(span* chunks) {
  chunk_kind kind;
  span contents = take_chunk(chunks, &kind);
  stored_world stored;
  stored.tick_rate = take_word(&contents);
  stored.is_y_up = take_word(&contents);
  stored.commands = contents;
  do {
    stored.snapshot = take_command(&contents);
    if (kind_of(stored.snapshot) != (contents.left ? SF_COMMAND_KIND_ADD_GEOMETRY : SF_COMMAND_KIND_RESTORE))
      damaged(&contents, "it is not geometry followed by one snapshot");
  } while (contents.left > 0);
  take(&stored.snapshot, sizeof(sf_command));
  return stored;
}

/* By what the chunks declare, before any is unpacked or played. */
static void check_limits(span chunks) {
  uint64_t steps = 0, bytes = 0;
  while (chunks.left > 0) {
    chunk_kind kind;
    span contents = take_chunk(&chunks, &kind);
    if (kind == PACKED_CHUNK) steps += take_word(&contents);
    bytes += kind == PACKED_CHUNK || kind == KEYFRAME_CHUNK ? take_word(&contents) : contents.left;
    for (; kind == STEPS_CHUNK && contents.left > 0; steps++) {
      take(&contents, sizeof(uint64_t));
      take(&contents, take_word(&contents));
    }
  }
  if (steps > MAX_STEPS) fail("The replay has %" PRIu64 " steps, over the limit of %d.", steps, MAX_STEPS);
  if (bytes > MAX_BYTES) fail("The replay unpacks to %" PRIu64 " bytes, over the limit of %d.", bytes, MAX_BYTES);
}

static void check_status(const run* r, const span* in, sf_status status) {
  if (status == SF_STATUS_OK) return;
  fail("The %s is damaged: its checksums hold, but after %ld steps the core refuses a command: %s.", in->noun, r->steps,
       status_name(status));
}

/* One at a time, so that the core never holds a whole file. */
static void apply_each(run* r, span commands) {
  while (commands.left > 0) {
    span command = take_command(&commands);
    check_status(r, &commands, world_apply(&r->world, command.at, command.left));
  }
}

static void begin(run* r) {
  world* w = &r->world;
  if (!world_open(w, r->start.tick_rate, r->start.is_y_up)) damaged(&r->start.commands, "its options are out of range");
  apply_each(r, r->start.commands);
  w2c_surefoot_freezeLevel(&w->core);
  if (w2c_surefoot_poses(&w->core, true, 0, -1, false) > 0)
    r->player = ((const sf_pose_record*)world_at(w, w2c_surefoot_posesAddress(&w->core)))->id;
}

/* Zero for a command that no key or stick gives. */
static size_t bytes_of_input(uint32_t kind) {
  switch (kind) {
    case SF_COMMAND_KIND_SET_MOVE:
      return sizeof(sf_move_command);
    case SF_COMMAND_KIND_JUMP:
    case SF_COMMAND_KIND_RELEASE_JUMP:
    case SF_COMMAND_KIND_DROP_THROUGH:
      return sizeof(sf_command);
    case SF_COMMAND_KIND_SET_CROUCH:
    case SF_COMMAND_KIND_SET_RISE:
    case SF_COMMAND_KIND_SET_FACING:
      return sizeof(sf_value_command);
    default:
      return 0;
  }
}

static void check_inputs(const run* r, span commands) {
  while (commands.left > 0) {
    span command = take_command(&commands);
    sf_command head;
    memcpy(&head, command.at, sizeof head);
    if (head.id != r->player || command.left != bytes_of_input(kind_of(command)))
      fail("After %ld steps the replay has command %" PRIu32 " for id %" PRIu32 ", which is not the player's input.",
           r->steps, kind_of(command), head.id);
  }
}

/* The last entry of a replay has no step. */
static void play_entry(run* r, span* entries, bool has_step) {
  world* w = &r->world;
  uint64_t recorded;
  memcpy(&recorded, take(entries, sizeof recorded).at, sizeof recorded);
  span commands = take(entries, take_word(entries));
  if (r->is_inputs_only) check_inputs(r, commands);
  if (has_step) {
    int32_t events = world_step(w, commands.at, commands.left);
    if (events < 0) check_status(r, entries, -events);
  } else apply_each(r, commands);
  uint64_t hash = world_hash(w);
  if (hash != recorded)
    fail("The replay is not true: at tick %" PRId64 " the hash is %016" PRIx64 ", and not %016" PRIx64 ".",
         world_tick(w), hash, recorded);
  r->steps += has_step;
}

static void play_steps(run* r, span contents, bool is_packed) {
  span plain = is_packed ? unpack_steps(contents) : contents;
  if (plain.left == 0) damaged(&plain, "one of its chunks has no steps");
  for (span entries = plain; entries.left > 0;) play_entry(r, &entries, true);
  if (is_packed) free((void*)plain.at);
}

static bool names_level(span snapshot) {
  take(&snapshot, sizeof(sf_snapshot_header) + sizeof(sf_world_state) + offsetof(sf_statics_header, names_level));
  return take_word(&snapshot) != 0;
}

/* One who seeks must see what the steps give. */
static void check_keyframe(run* r, span contents) {
  world* w = &r->world;
  uint32_t bytes = take_word(&contents);
  span geometry = take(&contents, take_word(&contents));
  for (span rest = geometry; rest.left > 0;)
    if (kind_of(take_command(&rest)) != SF_COMMAND_KIND_ADD_GEOMETRY)
      damaged(&rest, "a keyframe has other commands than geometry");
  /* Input can use no geometry but the level's. */
  if (!r->is_inputs_only) apply_each(r, geometry);
  span stored = unpack_snapshot(contents, r->start.snapshot, bytes), actual;
  actual.left = w2c_surefoot_save(&w->core, names_level(stored) ? SF_SCOPE_CHANGES : SF_SCOPE_WHOLE);
  actual.at = world_at(w, w2c_surefoot_snapshotAddress(&w->core));
  if (!are_equal(stored, actual))
    fail("The replay is damaged: its keyframe after %ld steps is not the state that they lead to.", r->steps);
  free((void*)stored.at);
}

static void play(run* r, span chunks) {
  for (chunk_kind kind = WORLD_CHUNK; kind != END_CHUNK;) {
    bool follows_step = kind == STEPS_CHUNK || kind == PACKED_CHUNK;
    span contents = take_chunk(&chunks, &kind);
    if (kind == END_CHUNK) {
      play_entry(r, &contents, false);
      if (contents.left > 0) damaged(&contents, "its last chunk is not one entry");
    } else if (kind != KEYFRAME_CHUNK) play_steps(r, contents, kind == PACKED_CHUNK);
    else if (follows_step) check_keyframe(r, contents);
    else damaged(&contents, "one of its keyframes does not follow a step");
  }
}

static int verify(char** paths) {
  span chunks = read_file(paths[0], REPLAY_FILE);
  run r = {.start = take_world(&chunks), .is_inputs_only = paths[1] != NULL};
  check_limits(chunks);
  if (r.is_inputs_only) {
    span file = read_file(paths[1], WORLD_FILE);
    stored_world own = take_world(&file);
    bool has_options = own.tick_rate == r.start.tick_rate && own.is_y_up == r.start.is_y_up;
    if (!has_options || !are_equal(own.snapshot, r.start.snapshot))
      fail("The replay does not start from the world given.");
    /* A snapshot names its geometry by a hash, which can be forged. So the replay's own is never used. */
    r.start = own;
  }
  begin(&r);
  play(&r, chunks);
  printf("ok: %ld steps, hash %016" PRIx64 ", judged by %s\n", r.steps, world_hash(&r.world),
         r.is_inputs_only ? "inputs" : "hashes");
  world_close(&r.world);
  return 0;
}

int main(int count, char** arguments) {
  if (count == 2 || count == 3) return run_with_core(verify, arguments + 1);
  fputs("Usage: verify REPLAY [WORLD]\n", stderr);
  return 2;
}
