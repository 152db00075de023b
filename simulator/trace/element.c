/* Following a path of subscripts and members through a type. */
#include "simulator/trace/element.h"

#include "support/quantity.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { UNTYPED_SIZE = 4 }; // of an element that nothing describes

ElementPaths element_paths(Arena *arena, const char *option) {
    ElementPaths paths = {0};
    char *rest;
    for (char *item = strtok_r(arena_strdup(arena, option), ";", &rest); item; item = strtok_r(NULL, ";", &rest)) {
        ElementPath path = {0};
        uint32_t thread[3];
        char *at = strchr(item, '@');
        path.has_block = at && quantity_parse_thread(arena_printf(arena, "0%s", at), thread, path.block);
        Text text = {.arena = arena};
        for (const char *byte = item; *byte && (byte != at || !path.has_block); byte++)
            if (*byte != ' ')
                text_add_char(&text, *byte);
        path.text = text_string(&text);
        path.unknown = arena_printf(
            arena, "cannot watch '%s': no kernel that ran has a parameter or a variable of that name", path.text);
        VEC_PUSH(arena, &paths, path);
    }
    return paths;
}

void element_forget_buffer(Allocations *buffers, const Allocation *allocation) {
    for (size_t i = buffers->count; i-- > 0;)
        if (buffers->items[i] == allocation)
            buffers->items[i] = buffers->items[--buffers->count];
}

typedef struct Walk {
    Arena *arena;
    const char *path;
    const char *rest; // of it
    const char *problem;
    Element element;
} Walk;

static void refuse(Walk *walk, const char *reason) {
    if (!walk->problem)
        walk->problem = arena_printf(walk->arena, "cannot watch '%s': '%.*s' %s", walk->path,
                                     (int)(walk->rest - walk->path), walk->path, reason);
}

/* If the path starts with all of `name`, the walk goes on after it. */
static bool take_name(Walk *walk, const char *name) {
    size_t length = name ? strlen(name) : 0;
    if (length == 0 || strncmp(walk->rest, name, length) != 0 || !strchr("[.", walk->rest[length]))
        return false;
    walk->rest += length;
    return true;
}

/* Moves to one of the `count` elements that start at the walk's offset. */
static void take_subscript(Walk *walk, const MinicuType *type, uint64_t size, uint64_t count) {
    char *end = NULL;
    uint64_t index =
        walk->rest[0] == '[' && isdigit((unsigned char)walk->rest[1]) ? strtoull(walk->rest + 1, &end, 10) : 0;
    bool is_only_element = !end && count == 1 && walk->rest[0] != '[';
    if (!is_only_element && (!end || *end != ']'))
        refuse(walk, "needs a subscript, such as [0]");
    else if (index >= count)
        refuse(walk, arena_printf(walk->arena, "has %" PRIu64 " element%s", count, count == 1 ? "" : "s"));
    else if (end)
        walk->rest = end + 1;
    walk->element.offset += index * size;
    walk->element.size = size;
    walk->element.type = type;
}

static bool take_member(Walk *walk, const MinicuType *type) {
    for (size_t i = 0; i < type->field_count; i++) {
        const MinicuField *field = type->fields[i];
        walk->element.offset += field->offset;
        if (take_name(walk, field->name)) {
            walk->element.type = field->type;
            walk->element.size = field->type->size;
            return true;
        }
        if (!field->name[0] && take_member(walk, field->type)) // a base, or an anonymous struct
            return true;
        walk->element.offset -= field->offset;
    }
    return false;
}

/* Takes subscripts and members, as far as the path goes or until it reaches a pointer. */
static void take_parts(Walk *walk) {
    while (*walk->rest && !walk->problem) {
        const MinicuType *type = walk->element.type;
        if (type && type->kind == MINICU_TYPE_POINTER)
            return;
        if (type && type->kind == MINICU_TYPE_ARRAY) {
            take_subscript(walk, type->element, type->element->size, type->length);
            continue;
        }
        const char *dot = walk->rest++;
        if (*dot != '.' || !type || !take_member(walk, type)) {
            walk->rest = dot;
            refuse(walk, arena_printf(walk->arena, "has no '%s'", dot));
        }
    }
}

/* The walk stands at the start of `room` bytes that have this name. */
static void take_region(Walk *walk, CpuNaming naming, uint64_t room) {
    uint64_t size = naming.element_size ? naming.element_size : UNTYPED_SIZE;
    take_subscript(walk, naming.type, size, room / size);
    take_parts(walk);
    if (*walk->rest)
        refuse(walk, "is a pointer, which only a kernel's parameter can lead through");
}

/* ---- Where a name may be found ---- */

static bool names_parameter(Walk *walk, const MinicuParameter *parameter, size_t position) {
    return take_name(walk, parameter->name) || take_name(walk, arena_printf(walk->arena, "%zu", position)) ||
           take_name(walk, arena_printf(walk->arena, "arg%zu", position));
}

static bool find_parameter(Walk *walk, const CpuLaunchEvent *launch) {
    const MinicuKernelInfo *kernel = launch->request->info;
    size_t position = 0;
    while (position < kernel->parameter_count && !names_parameter(walk, kernel->parameters[position], position))
        position++;
    if (position == kernel->parameter_count)
        return false;
    const MinicuParameter *parameter = kernel->parameters[position];
    walk->element = (Element){.type = parameter->type, .size = parameter->size};
    if (parameter->type)
        take_parts(walk);

    const MinicuType *pointer = walk->element.type;
    uint64_t address = 0;
    if (!walk->problem && walk->element.size == sizeof address && (!pointer || pointer->kind == MINICU_TYPE_POINTER))
        memcpy(&address, (const char *)launch->request->arguments[position] + walk->element.offset, sizeof address);
    Allocation *allocation = allocation_at(launch->context, address);
    if (!allocation || allocation->is_freed) {
        refuse(walk, "is a parameter that points to no buffer");
        return true;
    }
    CpuNaming naming = cpu_name_allocation(NULL, allocation, 0);
    if (pointer && pointer->element->size > 0)
        naming = (CpuNaming){.type = pointer->element, .element_size = pointer->element->size};
    walk->element = (Element){.allocation = allocation, .offset = address - allocation->address};
    take_region(walk, naming, allocation->size - walk->element.offset);
    return true;
}

/* "table" will do for "ns::table". */
static bool take_source_name(Walk *walk, const char *name) {
    const char *colon = name ? strrchr(name, ':') : NULL;
    return take_name(walk, name) || (colon && take_name(walk, colon + 1));
}

static bool is_in_reach(const CpuLaunchEvent *launch, const PtxVariable *variable) {
    for (uint32_t i = 0; i < launch->site_count; i++) {
        const PtxInstruction *instruction = launch->sites[i].instruction;
        for (uint32_t j = 0; j < instruction->operand_count; j++) {
            const PtxOperand *operand = &instruction->operands[j];
            if (operand->kind == PTX_OPERAND_ADDRESS)
                operand = &operand->elements[0];
            if (operand->kind == PTX_OPERAND_VARIABLE && operand->variable == variable)
                return true;
        }
    }
    return false;
}

static bool find_shared(Walk *walk, const CpuLaunchEvent *launch) {
    for (uint32_t i = 0; i < launch->ptx->variable_count; i++) {
        const PtxVariable *variable = launch->ptx->variables[i];
        if (variable->space != PTX_SPACE_SHARED)
            continue;
        CpuRegion region = {.space = PTX_SPACE_SHARED, .size = variable->size, .variable = variable};
        CpuNaming naming = cpu_name_region(walk->arena, launch, &region, 0);
        if (take_source_name(walk, naming.name) && is_in_reach(launch, variable)) {
            walk->element = (Element){.variable = variable};
            take_region(walk, naming, variable->size ? variable->size : launch->request->dynamic_shared);
            return true;
        }
        walk->rest = walk->path;
    }
    return false;
}

static bool find_buffer(Walk *walk, const Allocations *buffers) {
    for (size_t i = 0; i < buffers->count; i++) {
        Allocation *allocation = buffers->items[i];
        CpuNaming naming = cpu_name_allocation(NULL, allocation, 0);
        if (take_source_name(walk, naming.name)) {
            walk->element = (Element){.allocation = allocation};
            take_region(walk, naming, allocation->size);
            return true;
        }
    }
    return false;
}

Element element_find(Arena *arena, const CpuLaunchEvent *launch, const Allocations *buffers, const char *path,
                     const char **problem) {
    const Walk start = {.arena = arena, .path = path, .rest = path};
    Walk as_parameter = start;
    if (find_parameter(&as_parameter, launch) && !as_parameter.problem)
        return as_parameter.element;
    Walk walk = start; // a texture's buffer has the name of its parameter
    bool is_found = find_shared(&walk, launch) || find_buffer(&walk, buffers);
    *problem = as_parameter.problem ? as_parameter.problem : walk.problem;
    return is_found && !walk.problem ? walk.element : (Element){0};
}
