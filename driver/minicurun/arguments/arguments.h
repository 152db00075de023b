/* A launch's arguments, worked out from --arg and the kernel's signature. They belong to no device: a session gives
 * the buffers their addresses. */
#ifndef MINICU_DRIVER_MINICURUN_ARGUMENTS_ARGUMENTS_H
#define MINICU_DRIVER_MINICURUN_ARGUMENTS_ARGUMENTS_H

#include "driver/minicurun/arguments/spec.h"
#include "driver/minicurun/formats/data.h"
#include "support/vec.h"

/* NAME=TEXT, from --arg, --expect or --save. */
typedef struct Assignment {
    const char *name, *text;
} Assignment;

typedef VEC(Assignment) AssignmentVec;

typedef struct Buffer Buffer;

/* Elements in a device's memory. */
struct Buffer {
    const char *name; // "a", or "m.data" for a member of a struct
    size_t index;     // in the list of all
    Contents contents;
    const Buffer *base;             // for &NAME+K, whose memory this is a part of
    int64_t offset;                 //   from its start, in bytes
    const MinicuVariable *variable; // whose own memory this is
    Contents initial;               //   what --arg gives it, which may be shorter; no layout if nothing does
    bool is_texture;
    Sampling sampling;
    bool is_default, is_written;
    uint64_t seed; // for random:N
};

/* Eight bytes of a value, which are to hold a buffer's address or its texture. */
typedef struct Patch {
    unsigned char *where;
    const Buffer *buffer;
} Patch;

typedef enum SlotState { SLOT_WAITING, SLOT_UNDER_WAY, SLOT_DONE } SlotState;

/* A parameter, or a variable that a flag names. */
typedef struct Slot {
    const char *name; // for flags; the position, where the parameter has no name
    const MinicuParameter *parameter;
    const MinicuVariable *variable;
    const MinicuType *type; // NULL where the PTX does not say
    uint64_t size, seed;
    const char *text; // its SPEC, or NULL
    SlotState state;
    unsigned char *bytes; // its value
    size_t patch_count;   // how many buffers the value points to
    const Buffer *buffer; // what its name stands for in --print and its kin, or NULL
} Slot;

typedef struct Arguments {
    Arena *arena;
    MinicuModule *module;
    const MinicuKernelInfo *kernel;
    MinicuDim3 grid, block;

    VEC(Slot *) slots; // the parameters come first
    VEC(Buffer *) buffers;
    VEC(Patch) patches;
    VEC(DataNote) notes; // on how files were read

    const char *error; // why the latest function failed
    bool is_mismatch;  // the cause is a name or a position that the kernel does not have
} Arguments;

/* Fills in `arguments`, whose first five members are set. */
bool arguments_bind(Arguments *arguments, const AssignmentVec *given);

/* The buffer or variable that a flag names, or NULL. `type` is for a variable whose type the PTX does not give. */
const Buffer *arguments_find_buffer(Arguments *arguments, const char *name, const MinicuType *type);

/* Reads what --expect wants of a buffer. */
bool arguments_read_expected(Arguments *arguments, Assignment expectation, const Buffer **buffer, Contents *wanted);

/* The same for a buffer at hand. For that of a whole program, `arguments` has only an arena. */
bool arguments_read_expected_of(Arguments *arguments, const Buffer *buffer, const char *name, const Spec *spec,
                                Contents *wanted);

/* The launch's threads as rows and columns, or as a line if it is 1D. */
Shape arguments_launch_shape(const Arguments *arguments);

/* The SPEC of a parameter that had no --arg, as it now stands. */
const char *arguments_spell_default(const Arguments *arguments, const Slot *slot);

/* Adds a kernel's name and parameters: "scale(float *out, int n)". */
void arguments_spell_signature(Text *out, const MinicuKernelInfo *kernel);

#endif
