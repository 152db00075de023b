/* Helpers for the tree. */
#include "tree.h"

#include <stdlib.h>
#include <string.h>

static void *copy_to_heap(const void *bytes, size_t size) {
    void *memory = malloc(size);
    if (!memory)
        abort();
    return memcpy(memory, bytes, size);
}

Node *new_node(Node fields) {
    return copy_to_heap(&fields, sizeof fields);
}

Type pointer_to(Type target) {
    return (Type){.kind = TYPE_POINTER, .bits = 64, .target = copy_to_heap(&target, sizeof target)};
}

/* Either list may be empty, which is NULL. */
Node *append(Node *list, Node *more) {
    Node **end = &list;
    while (*end)
        end = &(*end)->next;
    *end = more;
    return list;
}

const char *special_register(const char *name) {
    static const char *const pairs[][2] = {
        {"threadIdx", "tid"}, {"blockDim", "ntid"}, {"blockIdx", "ctaid"}, {"gridDim", "nctaid"}};
    for (size_t i = 0; i < sizeof pairs / sizeof pairs[0]; i++)
        if (strcmp(name, pairs[i][0]) == 0)
            return pairs[i][1];
    return NULL;
}
