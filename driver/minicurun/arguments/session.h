/* The kernel and its arguments on one device. --compare has two sessions. */
#ifndef MINICU_DRIVER_MINICURUN_ARGUMENTS_SESSION_H
#define MINICU_DRIVER_MINICURUN_ARGUMENTS_SESSION_H

#include "driver/minicurun/arguments/arguments.h"

/* Where a buffer lies on the device. */
typedef struct Placement {
    MinicuAddress address;
    uint64_t pitch;      // bytes from one row to the next, if the rows are padded as a 2D texture's are; else 0
    uint64_t guard_size; // of the zones before and after it
    MinicuTexture texture;
} Placement;

/* A variable's bytes from before the first launch. */
typedef struct Snapshot {
    MinicuAddress address;
    uint64_t size;
    const unsigned char *bytes;
} Snapshot;

typedef struct Session {
    Arena *arena;
    MinicuContext *context;
    MinicuDevice *device;
    MinicuModule *module;
    MinicuKernel *kernel;

    const Arguments *arguments;
    Placement *placements; // by each buffer's index
    VEC(Snapshot) snapshots;
    MinicuLaunch launch;
    const Buffer *culprit; // that the latest failure concerns, or NULL
} Session;

/* How many elements to move at a time, so that a piece stays in the cache. */
uint64_t session_piece_length(const Layout *layout);

/* Gives every buffer memory and its first contents, and sets up `launch`. The first five members are set. */
MinicuStatus session_place(Session *session, const Arguments *arguments, uint64_t shared);

/* The first notes the module's variables, and the second makes all that a launch may have changed as it was. */
MinicuStatus session_remember(Session *session);
MinicuStatus session_restore(Session *session);

MinicuStatus session_read(Session *session, const Buffer *buffer, uint64_t first, uint64_t count, unsigned char *out);

/* Adds an out-of-bounds finding for each default buffer on a GPU whose guard zones have been written. */
MinicuStatus session_inspect_guards(Session *session);

/* The buffer whose allocation starts at `address`, or NULL. */
Buffer *session_buffer_at(const Session *session, MinicuAddress address);

#endif
