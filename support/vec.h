/* Growable arrays of any element type, in an arena.
 *
 *     typedef VEC(Token) TokenVec;
 *     TokenVec tokens = {0};
 *     VEC_PUSH(arena, &tokens, token);
 */
#ifndef MINICU_SUPPORT_VEC_H
#define MINICU_SUPPORT_VEC_H

#include "support/arena.h"

#define VEC(Element)                                                                                                   \
    struct {                                                                                                           \
        Element *items;                                                                                                \
        size_t count, capacity;                                                                                        \
    }

/* Appends a value, which must not itself push onto `vec`. The items may move, and `vec` is evaluated more than
 * once. */
#define VEC_PUSH(arena, vec, ...)                                                                                      \
    do {                                                                                                               \
        if ((vec)->count == (vec)->capacity)                                                                           \
            (vec)->items = vec_grow((arena), (vec)->items, &(vec)->capacity, sizeof *(vec)->items);                    \
        (vec)->items[(vec)->count] = (__VA_ARGS__);                                                                    \
        (vec)->count++;                                                                                                \
    } while (0)

/* For VEC_PUSH: a copy of the full array `items` with room for more. */
void *vec_grow(Arena *arena, const void *items, size_t *capacity, size_t item_size);

#endif
