/* Reads serialized worlds and replays, as docs/internals/formats.md gives them. At any fault, the program fails. */
#ifndef FILE_H
#define FILE_H

#include <stddef.h>
#include <stdint.h>

/* Bytes that are left to read. */
typedef struct span {
  const uint8_t* at;
  size_t left;
  /* What they are part of, for messages. */
  const char* noun;
} span;

typedef enum file_kind { WORLD_FILE, REPLAY_FILE } file_kind;
typedef enum chunk_kind { WORLD_CHUNK = 1, STEPS_CHUNK, END_CHUNK, PACKED_CHUNK, KEYFRAME_CHUNK } chunk_kind;

/* Of a file, and of all that it unpacks to. */
enum { MAX_BYTES = 1 << 30 };

_Noreturn void damaged(const span* in, const char* cause);

span take(span* from, size_t bytes);
uint32_t take_word(span* from);
/* A whole command, with its tag. */
span take_command(span* from);
uint32_t kind_of(span command);

/* The chunks of a file whose header, checksums and order have been checked. They are never freed. */
span read_file(const char* path, file_kind kind);
span take_chunk(span* chunks, chunk_kind* kind);

#endif
