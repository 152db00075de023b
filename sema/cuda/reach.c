/* From the kernels outwards: what goes into the module, and whether it fits a GPU's memories. */
#include "sema/cuda/reach.h"

#include "sema/cuda/linkage.h"
#include "sema/decl/body.h"
#include "sema/decl/function.h"

enum { MAX_SHARED_BYTES = 48 * 1024, MAX_CONSTANT_MEMORY_BYTES = 64 * 1024 };

static void reach_function(Sema *s, Function *function) {
    if (function->source->is_reached)
        return;
    function->source->is_reached = true;
    function->linkage = linkage_of_function(s, function);
    function->index = (uint32_t)s->program->functions.count;
    VEC_PUSH(s->arena, &s->program->functions, function);
}

/* A variable comes after those that its initializer points to, as PTX wants. */
static void reach_variable(Sema *s, Variable *variable) {
    if (variable->is_reached)
        return;
    if (variable->is_being_reached || variable->space == SPACE_HOST) {
        if (variable->space == SPACE_HOST)
            sema_error(s, variable->span, "device memory cannot point to the host variable '%s'", variable->name);
        else
            sema_unsupported(s, variable->span, "an initializer that points back to '%s' is not supported",
                             variable->name);
        return;
    }
    if (variable->is_dynamic)
        variable->linkage = LINKAGE_INTERNAL;
    if (variable->linkage != LINKAGE_INTERNAL && !variable->is_defined)
        variable->linkage = LINKAGE_IMPORTED;
    else if (!type_is_complete(variable->type) && !variable->is_dynamic)
        sema_error(s, variable->span, "'%s' is declared, but this file does not define it", variable->name);
    variable->is_being_reached = true;
    for (size_t i = 0; variable->data && i < variable->data->relocations.count; i++) {
        const Relocation *relocation = &variable->data->relocations.items[i];
        if (relocation->variable)
            reach_variable(s, relocation->variable);
        else
            reach_function(s, relocation->function);
    }
    variable->is_reached = true;
    variable->index = (uint32_t)s->program->variables.count;
    VEC_PUSH(s->arena, &s->program->variables, variable);
}

/* A variable that a function names. If it is the host's, it is a constant that a constexpr function reads, and the
 * device gets a copy. */
static void reach_used_variable(Sema *s, Variable *variable) {
    if (variable->space == SPACE_HOST) {
        variable->space = SPACE_GLOBAL;
        variable->linkage = LINKAGE_INTERNAL;
        variable->is_read_only = type_element(variable->type)->kind != TYPE_RECORD; // which may have mutable fields
        variable->data = variable->constant;
    }
    reach_variable(s, variable);
}

static void report_undefined(Sema *s, const Function *function) {
    Span use = function->source->first_use.file ? function->source->first_use : function->span;
    if (function->is_library)
        sema_unsupported(s, use, "'%s' is not supported", function->source_name);
    else if (s->c->relocatable_id)
        sema_error(s, use, "'%s' is never defined, and no other file can define it", function->source_name);
    else
        sema_error(s, use,
                   "'%s' is declared but not defined in this file; to use another file's, build both into a program "
                   "with -rdc=true",
                   function->source_name);
    sema_note(s, function->span, "'%s' is declared here", function->source_name);
}

/* Adds the shared variables that `function` reaches, and has not been seen to for the kernel `mark`. */
static void gather_shared(Sema *s, const Function *function, uint32_t mark, uint32_t *marks, VariableVec *found) {
    if (marks[function->index] == mark)
        return;
    marks[function->index] = mark;
    const FunctionSource *source = function->source;
    for (size_t i = 0; i < source->uses.count; i++) {
        Variable *variable = source->uses.items[i];
        uint32_t *seen = &marks[s->program->functions.count + variable->index];
        if (variable->space == SPACE_SHARED && *seen != mark)
            VEC_PUSH(s->arena, found, variable);
        *seen = mark;
    }
    for (size_t i = 0; i < source->callees.count; i++)
        gather_shared(s, source->callees.items[i], mark, marks, found);
}

/* The bytes that the variables in `space` take, and the largest of them. */
static uint64_t total_bytes(VariableVec variables, Space space, const Variable **largest) {
    uint64_t total = 0;
    *largest = NULL;
    for (size_t i = 0; i < variables.count; i++) {
        const Variable *variable = variables.items[i];
        if (variable->space != space || variable->is_dynamic)
            continue;
        total = align_up(total, variable->alignment) + type_size(variable->type);
        if (!*largest || type_size(variable->type) > type_size((*largest)->type))
            *largest = variable;
    }
    return total;
}

static void check_memory_limits(Sema *s) {
    const Program *program = s->program;
    const Variable *largest;
    uint64_t bytes = total_bytes(program->variables, SPACE_CONSTANT, &largest);
    if (bytes > MAX_CONSTANT_MEMORY_BYTES)
        sema_error(s, largest->span, "the __constant__ variables take %llu bytes, over the limit of 64 KiB (65536)",
                   (unsigned long long)bytes);
    if (total_bytes(program->variables, SPACE_SHARED, &largest) <= MAX_SHARED_BYTES)
        return;
    uint32_t *marks = arena_alloc_array(s->arena, program->functions.count + program->variables.count, sizeof *marks);
    for (uint32_t i = 0; i < program->functions.count; i++) {
        if (!program->functions.items[i]->is_kernel)
            continue;
        VariableVec shared = {0};
        gather_shared(s, program->functions.items[i], i + 1, marks, &shared);
        bytes = total_bytes(shared, SPACE_SHARED, &largest);
        if (bytes > MAX_SHARED_BYTES)
            sema_error(s, largest->span,
                       "the __shared__ variables of '%s' take %llu bytes, over the limit of 48 KiB (49152)",
                       program->functions.items[i]->source_name, (unsigned long long)bytes);
    }
}

/* What other files may use, though no kernel of this one does. */
static void reach_shared(Sema *s) {
    for (size_t i = 0; i < s->program->definitions.count; i++) {
        Function *function = s->program->definitions.items[i];
        const FunctionSource *source = function->source;
        if (source->is_device && !source->is_deleted && linkage_of_function(s, function) == LINKAGE_EXTERNAL)
            reach_function(s, function);
    }

    for (size_t i = 0; i < s->program->instantiations.count; i++) {
        Function *function = s->program->instantiations.items[i].function;
        if (function->source->is_device && linkage_of_function(s, function) != LINKAGE_INTERNAL)
            reach_function(s, function);
    }

    for (size_t i = 0; i < s->variables.count; i++) {
        Variable *variable = s->variables.items[i];
        if (variable->space == SPACE_SHARED && variable->is_defined && variable->linkage != LINKAGE_INTERNAL)
            reach_variable(s, variable);
    }
}

/* Reaches the kernels from number `first` on, and returns how many there are. */
static size_t reach_kernels(Sema *s, size_t first) {
    for (size_t i = first; i < s->kernels.count; i++) {
        Function *kernel = s->kernels.items[i];
        if (body_check(s, kernel)) // one with no body is defined in another file
            reach_function(s, kernel);
    }
    return s->kernels.count;
}

void reach_program(Sema *s) {
    size_t kernels_reached = reach_kernels(s, 0);
    for (size_t i = 0; i < s->variables.count; i++)
        if (s->variables.items[i]->is_exported)
            reach_variable(s, s->variables.items[i]);
    if (s->c->relocatable_id)
        reach_shared(s);
    for (size_t i = 0; i < s->program->functions.count; i++) {
        Function *function = s->program->functions.items[i];
        const FunctionSource *source = function->source;
        bool is_undefined = !body_check(s, function) && source->state == BODY_UNCHECKED;
        if (is_undefined && !linkage_import(s, function) && s->failures == 0)
            report_undefined(s, function); // after a mistake, its definition may have been that mistake
        for (size_t j = 0; j < source->callees.count; j++)
            reach_function(s, source->callees.items[j]);
        for (size_t j = 0; j < source->uses.count; j++)
            reach_used_variable(s, source->uses.items[j]);
        kernels_reached = reach_kernels(s, kernels_reached); // a launch in that body may have instantiated one
    }
    body_check_waiting(s); // the methods of structs that those bodies declared
    check_memory_limits(s);
}
