/* Growable arrays of any element type, in an arena. C has no generics, so a macro spells the struct for each type.
 *
 *     typedef VEC(Token) TokenVec;
 *     TokenVec tokens = {0};               // zeroed is empty
 *     VEC_PUSH(arena, &tokens, token);
 *     tokens.items[tokens.count - 1]       // an ordinary array, which the C compiler type-checks
 *
 * A full array is copied to one twice as long, so a push takes amortised constant time. The old copy stays in the
 * arena, and all the old copies together are smaller than the newest. */
#ifndef MINICU_SUPPORT_VEC_H
#define MINICU_SUPPORT_VEC_H

#include "support/arena.h"

#define VEC(Element)                                                                                                   \
    struct {                                                                                                           \
        Element *items;                                                                                                \
        size_t count, capacity;                                                                                        \
    }

/* Appends a value, which must not itself push onto `vec`. The items may move, so hold an index across a push and not
 * a pointer. `vec` is evaluated more than once. The value is `...` so that it may be a compound literal with commas. */
#define VEC_PUSH(arena, vec, ...)                                                                                      \
    do {                                                                                                               \
        if ((vec)->count == (vec)->capacity)                                                                           \
            (vec)->items = vec_grow((arena), (vec)->items, &(vec)->capacity, sizeof *(vec)->items);                    \
        (vec)->items[(vec)->count] = (__VA_ARGS__);                                                                    \
        (vec)->count++;                                                                                                \
    } while (0)

/* Appends all the items of `other`, another VEC with the same type of element. */
#define VEC_APPEND(arena, vec, other)                                                                                  \
    do {                                                                                                               \
        for (size_t appended_ = 0; appended_ < (other)->count; appended_++)                                            \
            VEC_PUSH(arena, vec, (other)->items[appended_]);                                                           \
    } while (0)

/* For VEC_PUSH: a copy of the full array `items` with room for more. */
void *vec_grow(Arena *arena, const void *items, size_t *capacity, size_t item_size);

#endif
