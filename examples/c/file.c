#include "file.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <zlib.h>

#include "world.h"

enum { HEADER_BYTES = 8, CHUNK_HEAD_BYTES = 8, CHECKSUM_BYTES = 4, FILE_FORMAT = 1 };

/* The first two are in the order of `file_kind`. */
static const struct {
  const char* magic;
  const char* noun;
} KINDS[] = {{"SFWD", "serialized world"}, {"SFRP", "replay"}, {"SFMR", "match replay"}, {"SFSS", "snapshot"}};

void damaged(const span* in, const char* cause) {
  fail("The %s is damaged: %s.", in->noun, cause);
}

span take(span* from, size_t bytes) {
  if (bytes > from->left) damaged(from, "its checksums hold, but a chunk has less than it declares");
  span part = {from->at, bytes, from->noun};
  from->at += bytes;
  from->left -= bytes;
  return part;
}

uint32_t take_word(span* from) {
  uint32_t word;
  memcpy(&word, take(from, sizeof word).at, sizeof word);
  return word;
}

span take_command(span* from) {
  span head = *from;
  size_t bytes = 8 * (size_t)(take_word(&head) >> SF_KIND_BITS);
  if (bytes == 0 || bytes > from->left) damaged(from, "one of its commands is cut short");
  return take(from, bytes);
}

uint32_t kind_of(span command) {
  return take_word(&command) % (1 << SF_KIND_BITS);
}

span take_chunk(span* chunks, chunk_kind* kind) {
  *kind = take_word(chunks);
  span contents = take(chunks, take_word(chunks));
  take(chunks, CHECKSUM_BYTES);
  return contents;
}

static span read_bytes(const char* path, const char* noun) {
  struct stat facts;
  FILE* file = fopen(path, "rb");
  if (!file || fstat(fileno(file), &facts) != 0) fail("The %s cannot be read: %s.", noun, strerror(errno));
  if (!S_ISREG(facts.st_mode)) fail("The %s cannot be read: it is not a file.", noun);
  if (facts.st_size > MAX_BYTES) fail("The %s is over the limit of %d bytes.", noun, MAX_BYTES);
  uint8_t* bytes = malloc(facts.st_size + 1);
  if (!bytes) fail("There is no memory for the %s.", noun);
  size_t size = fread(bytes, 1, facts.st_size, file);
  if (ferror(file)) fail("The %s cannot be read: %s.", noun, strerror(errno));
  fclose(file);
  return (span){bytes, size, noun};
}

static void check_magic(span file, file_kind kind) {
  if (file.left == 0) fail("This is not a %s: it is empty.", file.noun);
  for (size_t index = 0; index < sizeof KINDS / sizeof *KINDS; index++) {
    if (file.left < 4 || memcmp(file.at, KINDS[index].magic, 4) != 0) continue;
    if (index == kind) return;
    fail("This is not a %s: it is a %s.", file.noun, KINDS[index].noun);
  }
  fail("This is not a %s: it does not start with Surefoot's magic number.", file.noun);
}

static void check_versions(span* file) {
  take_word(file);
  uint32_t versions = take_word(file);
  int format = versions & 0xffff, rules = versions >> 16;
  if (format == FILE_FORMAT && rules == SF_RULES_VERSION) return;
  const char* cure = rules < SF_RULES_VERSION ? "Surefoot's JavaScript library still opens it" : "Use a later release";
  fail("The %s has format %d and rules %d, and this program has format %d and rules %d. %s.", file->noun, format, rules,
       FILE_FORMAT, (int)SF_RULES_VERSION, cure);
}

/* `rest` is what follows the header. Each checksum covers all that came before, but for the earlier checksums. */
static void check_chunks(span file, span rest, chunk_kind last) {
  uLong checksum = crc32(0, file.at, HEADER_BYTES);
  for (chunk_kind kind = 0; kind != last;) {
    size_t place = rest.at - file.at;
    uint32_t head[2] = {0};
    if (rest.left >= sizeof head) memcpy(head, rest.at, sizeof head);
    if (rest.left < (size_t)head[1] + CHUNK_HEAD_BYTES + CHECKSUM_BYTES)
      fail("The %s is damaged: it is cut short at %zu bytes.", file.noun, file.left);
    span chunk = take(&rest, CHUNK_HEAD_BYTES + head[1]);
    checksum = crc32(checksum, chunk.at, chunk.left);
    if (checksum != take_word(&rest))
      fail("The %s is damaged: the chunk at byte %zu fails its checksum.", file.noun, place);
    kind = head[0];
    if (place == HEADER_BYTES ? kind != WORLD_CHUNK : kind < STEPS_CHUNK || kind > KEYFRAME_CHUNK)
      fail("The %s is damaged: the chunk at byte %zu is of a kind that does not belong there.", file.noun, place);
  }
  if (rest.left > 0)
    fail("The %s is damaged: it should end after %zu bytes, but has %zu.", file.noun, file.left - rest.left, file.left);
}

span read_file(const char* path, file_kind kind) {
  span file = read_bytes(path, KINDS[kind].noun), rest = file;
  check_magic(file, kind);
  if (file.left < HEADER_BYTES) fail("The %s is damaged: it is cut short at %zu bytes.", file.noun, file.left);
  check_versions(&rest);
  check_chunks(file, rest, kind == WORLD_FILE ? WORLD_CHUNK : END_CHUNK);
  return rest;
}
