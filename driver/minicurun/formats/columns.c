/* Matching a file's columns to a struct's members by name. */
#include "driver/minicurun/formats/columns.h"

#include "support/map.h"

#include <ctype.h>

size_t columns_count(const Layout *layout) {
    return layout->leaf_count + layout->bit_field_count;
}

const Leaf *columns_leaf(const Layout *layout, size_t column) {
    if (column < layout->leaf_count)
        return &layout->leaves[column];
    return &layout->bit_fields[column - layout->leaf_count];
}

ColumnNames columns_names(Arena *arena, const Layout *layout) {
    ColumnNames names = {0};
    Map taken = {0};
    for (size_t i = 0; i < columns_count(layout); i++) {
        const char *path = columns_leaf(layout, i)->path;
        char *name = arena_strdup(arena, path + (*path == '.'));
        if (!*name || map_get(&taken, name)) // as where a member hides one of a base class
            name = arena_printf(arena, "%s#%zu", name, i);
        map_put(arena, &taken, name, name);
        VEC_PUSH(arena, &names, name);
    }
    return names;
}

static const char *in_lower_case(Arena *arena, const char *name) {
    char *lower = arena_strdup(arena, name);
    for (char *letter = lower; *letter; letter++)
        *letter = (char)tolower((unsigned char)*letter);
    return lower;
}

/* The member that each column names, in either case. Only the first column that names a member gets it. */
static const Leaf **find_members(Arena *arena, const Layout *layout, ColumnNames names) {
    ColumnNames wanted = columns_names(arena, layout);
    Map unclaimed = {0};
    for (size_t i = 0; i < wanted.count; i++)
        map_put(arena, &unclaimed, wanted.items[i], (void *)columns_leaf(layout, i));
    const Leaf **members = arena_alloc_array(arena, names.count, sizeof *members);
    for (int is_second_try = 0; is_second_try < 2; is_second_try++) {
        for (size_t i = 0; i < names.count; i++) {
            const char *name = is_second_try ? in_lower_case(arena, names.items[i]) : names.items[i];
            if (!members[i] && (members[i] = map_get(&unclaimed, name)))
                map_put(arena, &unclaimed, name, NULL);
        }
    }
    return members;
}

const Leaf **columns_match(DataReader *reader, ColumnNames names) {
    const Layout *layout = reader->contents.layout;
    if (layout->type->kind != MINICU_TYPE_STRUCT)
        return NULL;
    const Leaf **members = find_members(reader->arena, layout, names);
    size_t leaves_found = 0, bit_fields_found = 0;
    const char *moved = NULL, *spare = NULL;
    for (size_t i = 0; i < names.count; i++) {
        bool is_leaf = members[i] && members[i]->bit_width == 0;
        leaves_found += is_leaf;
        bit_fields_found += members[i] && !is_leaf;
        if (!spare && !members[i])
            spare = names.items[i];
        if (!moved && is_leaf && members[i] != &layout->leaves[i % layout->leaf_count])
            moved = names.items[i];
    }

    const char *type = layout->type->spelling;
    if (bit_fields_found < layout->bit_field_count)
        data_note(reader, 0, "the bit-fields of '%s' that it does not name are 0", type);
    if (leaves_found < layout->leaf_count) {
        if (moved)
            data_doubt(reader, 0,
                       "its columns do not name each member of '%s', so they are taken in order, and '%.64s' "
                       "does not go to the member of that name",
                       type, moved);
        return NULL;
    }
    if (spare)
        data_note(reader, 0, "its columns are matched to '%s' by name; others, such as '%.64s', are passed over", type,
                  spare);
    else if (moved)
        data_note(reader, 0, "its columns are matched to '%s' by name, and not by their order", type);
    return members;
}
