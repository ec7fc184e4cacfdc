/* A replay's packed steps and patches, as docs/internals/formats.md gives them. The caller frees each result. */
#ifndef UNPACK_H
#define UNPACK_H

#include "file.h"

/* The entries of a packed chunk, as a chunk of plain steps has them. */
span unpack_steps(span packed);

/* So many bytes: those of `base`, changed by a whole patch. */
span unpack_snapshot(span patch, span base, size_t bytes);

#endif
