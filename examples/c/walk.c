/* Makes a floor and a character, which walks for two seconds and jumps on the way. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "world.h"

static int64_t metres(double length) {
  return llround(length * SF_METRE);
}

static void copy_defaults(world* w, sf_defaults kind, void* to, size_t bytes) {
  memcpy(to, world_at(w, w2c_surefoot_defaults(&w->core, kind)), bytes);
}

static void submit(world* w, const void* command, size_t bytes) {
  sf_status status = world_apply(w, command, bytes);
  if (status != SF_STATUS_OK) fail("The core refuses a command: %s.", status_name(status));
}

static void add_floor(world* w) {
  struct add_body {
    sf_body_command command;
    sf_body_settings settings;
    sf_policies policies;
    sf_shape_source shape;
  } add;
  copy_defaults(w, SF_DEFAULTS_BODY, &add, offsetof(struct add_body, shape));
  add.command.tag = SF_TAG(SF_COMMAND_KIND_ADD_BODY, sizeof add);
  add.command.z = metres(-0.5);
  add.shape = (sf_shape_source){SF_SHAPE_KIND_BOX, metres(20), metres(20), metres(0.5)};
  submit(w, &add, sizeof add);
}

/* Returns its id. */
static uint32_t add_hero(world* w) {
  struct {
    sf_character_command command;
    sf_character_settings settings;
    sf_rare_settings rare;
  } add;
  copy_defaults(w, SF_DEFAULTS_CHARACTER, &add, sizeof add);
  add.command.z = metres(1.2);
  add.settings.walk_speed = metres(5);
  submit(w, &add, sizeof add);
  return ((const sf_world_state*)world_at(w, w->state))->highest_character_id;
}

static void step(world* w) {
  static const char* const names[] = SF_EVENT_KIND_NAMES;
  int32_t count = world_step(w, NULL, 0);
  const sf_event_record* events = world_at(w, w2c_surefoot_eventsAddress(&w->core));
  for (int32_t index = 0; index < count; index++)
    printf("tick %" PRId64 ": %s\n", world_tick(w), names[events[index].kind]);
}

static int walk(char** arguments) {
  (void)arguments;
  world w;
  world_open(&w, SF_DEFAULT_TICK_RATE, false);
  add_floor(&w);
  uint32_t hero = add_hero(&w);

  sf_move_command move = {.tag = SF_TAG(SF_COMMAND_KIND_SET_MOVE, sizeof move), .id = hero, .x = SF_ONE};
  sf_command jump = {.tag = SF_TAG(SF_COMMAND_KIND_JUMP, sizeof jump), .id = hero};
  submit(&w, &move, sizeof move);
  for (int tick = 0; tick < 120; tick++) {
    if (tick == 30) submit(&w, &jump, sizeof jump);
    step(&w);
  }

  w2c_surefoot_read(&w.core, w2c_surefoot_findCharacter(&w.core, hero), SF_READING_POSITION);
  const int64_t* position = world_at(&w, w2c_surefoot_answerAddress(&w.core));
  printf("x %.2f, z %.2f\n", (double)position[0] / SF_METRE, (double)position[2] / SF_METRE);
  printf("hash %016" PRIx64 "\n", world_hash(&w));
  world_close(&w);
  return 0;
}

int main(void) {
  return run_with_core(walk, NULL);
}
