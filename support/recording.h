/* The file through which a whole program shows minicurun one of its buffers, for --expect.
 *
 * minicurun makes an empty file NAME.recording, in the folder of the option `record`. The program keeps it up
 * to date (simulator/trace/record.c), and minicurun reads it once the program has ended. It holds, in this order:
 *
 *     a RecordingHead, its RecordedTypes, a RecordedWrite for each element, the bytes, and RecordedSources to the end
 */
#ifndef MINICU_SUPPORT_RECORDING_H
#define MINICU_SUPPORT_RECORDING_H

#include "support/base.h"

#define RECORDING_EXTENSION ".recording"

enum { RECORDING_VERSION = 1, RECORDED_NAME_SIZE = 256, RECORDED_PATH_SIZE = 4096, MAX_RECORDED_TYPES = 4096 };

typedef struct RecordingHead {
    uint64_t version;
    uint64_t size, element_size; // in bytes
    uint64_t type_count;         // 0 if the element's type is not known, and each byte then counts as one
    uint64_t first_launch;       // that gave the buffer this name, counting from 1; no earlier write is known
} RecordingHead;

/* A MinicuType. Its element or its fields come next, each with its own. */
typedef struct RecordedType {
    uint64_t size, length, field_count;
    uint64_t offset; // with `name`, of a field
    uint32_t kind, is_union;
    char name[RECORDED_NAME_SIZE], spelling[RECORDED_NAME_SIZE];
} RecordedType;

/* The latest write of an element. */
typedef struct RecordedWrite {
    uint32_t source; // counts from 1; 0 if there was no write
    uint32_t launch; // 0 for a copy or a fill
    uint32_t block_x;
    uint16_t block_y, block_z, thread_x, thread_y, thread_z, unused;
} RecordedWrite;

/* A line that writes. */
typedef struct RecordedSource {
    uint64_t line;
    char function[RECORDED_NAME_SIZE]; // the kernel, or the host's call
    char file[RECORDED_PATH_SIZE];
} RecordedSource;

static inline uint64_t recording_writes_start(const RecordingHead *head) {
    return sizeof *head + head->type_count * sizeof(RecordedType);
}

static inline uint64_t recording_bytes_start(const RecordingHead *head) {
    return recording_writes_start(head) + (head->size / head->element_size + 1) * sizeof(RecordedWrite);
}

static inline uint64_t recording_sources_start(const RecordingHead *head) {
    return align_up(recording_bytes_start(head) + head->size, sizeof(uint64_t));
}

#endif
