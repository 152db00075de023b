/* No-alias twins, and `__restrict__`.
 *
 * nvcc must assume that two pointer arguments overlap, so `c[i] += a[k] * b[k]` goes through memory on every turn of
 * the loop. LLVM's `noalias` attribute would lift that, but it also lets an access cross a barrier, while other threads
 * use the same pointer. So each plain access is tagged with the buffer that it is in, and those that it is not in.
 * Barriers, fences, atomics, volatile accesses and calls have no tags, and so keep their order with everything. */
#include "codegen/optimizer/twin.h"

#include "codegen/lower/lower.h"
#include "codegen/optimizer/pass.h"
#include "codegen/ptx/access.h"

/* Where an access is: a parameter's position, or one of these. */
enum { IN_VARIABLE = ACCESS_TRACKED_PARAMETERS, IN_UNKNOWN, IN_NOTHING_YET };

enum { LONGEST_TRACE = 256 };

typedef struct Trace {
    LLVMValueRef kernel;
    LLVMValueRef seen[LONGEST_TRACE];
    size_t seen_count;
    unsigned buffer;
} Trace;

static unsigned buffer_at_root(const Trace *trace, LLVMValueRef root) {
    if (LLVMGetPointerAddressSpace(LLVMTypeOf(root)) != ADDRESS_GLOBAL)
        return IN_UNKNOWN; // LLVM tells the other spaces apart by itself
    if (LLVMIsAGlobalVariable(root))
        return IN_VARIABLE;
    for (unsigned i = 0; i < LLVMCountParams(trace->kernel) && i < ACCESS_TRACKED_PARAMETERS; i++)
        if (LLVMGetParam(trace->kernel, i) == root)
            return i;
    return IN_UNKNOWN;
}

static LLVMOpcode opcode_of(LLVMValueRef value) {
    if (LLVMIsAConstantExpr(value))
        return LLVMGetConstOpcode(value);
    return LLVMIsAInstruction(value) ? LLVMGetInstructionOpcode(value) : LLVMUnreachable;
}

static void trace_pointer(Trace *trace, LLVMValueRef pointer) {
    for (size_t i = 0; i < trace->seen_count; i++)
        if (trace->seen[i] == pointer)
            return;
    if (trace->seen_count == LONGEST_TRACE) {
        trace->buffer = IN_UNKNOWN;
        return;
    }
    trace->seen[trace->seen_count++] = pointer;

    LLVMOpcode opcode = opcode_of(pointer);
    if (opcode == LLVMGetElementPtr || opcode == LLVMAddrSpaceCast) {
        trace_pointer(trace, LLVMGetOperand(pointer, 0));
    } else if (opcode == LLVMPHI || opcode == LLVMSelect) {
        for (int i = opcode == LLVMSelect ? 1 : 0; i < LLVMGetNumOperands(pointer); i++)
            trace_pointer(trace, LLVMGetOperand(pointer, (unsigned)i));
    } else if (!LLVMIsNull(pointer)) {
        unsigned buffer = buffer_at_root(trace, pointer);
        trace->buffer = trace->buffer == IN_NOTHING_YET || trace->buffer == buffer ? buffer : IN_UNKNOWN;
    }
}

/* The one buffer that a plain load or store is in; IN_UNKNOWN for any other instruction. */
static unsigned buffer_of(LLVMValueRef kernel, LLVMValueRef instruction) {
    bool is_store = LLVMIsAStoreInst(instruction) != NULL;
    if ((!is_store && !LLVMIsALoadInst(instruction)) || LLVMGetVolatile(instruction))
        return IN_UNKNOWN;
    Trace trace;
    trace.kernel = kernel;
    trace.seen_count = 0;
    trace.buffer = IN_NOTHING_YET;
    trace_pointer(&trace, LLVMGetOperand(instruction, is_store ? 1 : 0));
    return trace.buffer == IN_NOTHING_YET ? IN_UNKNOWN : trace.buffer;
}

/* A barrier or a fence: an intrinsic that makes no promise about memory. */
static bool orders_all_accesses(LLVMValueRef instruction) {
    LLVMValueRef callee = LLVMIsACallInst(instruction) ? LLVMIsAFunction(LLVMGetCalledValue(instruction)) : NULL;
    return callee && LLVMGetIntrinsicID(callee) != 0 && !function_has_attribute(callee, "memory");
}

/* Goes through `block`, which the buffers in `*stored` have been stored to before. True if it then loads another. */
static bool loads_past_store(LLVMValueRef kernel, LLVMBasicBlockRef block, Origins *stored) {
    for (LLVMValueRef instruction = LLVMGetFirstInstruction(block); instruction;
         instruction = LLVMGetNextInstruction(instruction)) {
        unsigned buffer = buffer_of(kernel, instruction);
        Origins bit = UINT64_C(1) << buffer;
        if (orders_all_accesses(instruction))
            *stored = 0;
        else if (buffer != IN_UNKNOWN && LLVMIsAStoreInst(instruction))
            *stored |= bit;
        else if (buffer != IN_UNKNOWN && (*stored & ~bit))
            return true;
    }
    return false;
}

/* A twin is faster only where a load could move up past a store to another buffer, perhaps of a loop's last turn. */
static bool twin_pays(Generator *g, LLVMValueRef kernel) {
    Arena *arena = &g->c->arena;
    Map stored_before = {0};
    VEC(LLVMBasicBlockRef) work = {0};
    for (LLVMBasicBlockRef block = LLVMGetLastBasicBlock(kernel); block; block = LLVMGetPreviousBasicBlock(block)) {
        value_map_put(arena, &stored_before, LLVMBasicBlockAsValue(block), arena_alloc(arena, sizeof(Origins)));
        VEC_PUSH(arena, &work, block);
    }
    while (work.count > 0) {
        LLVMBasicBlockRef block = work.items[--work.count];
        Origins stored = *(Origins *)value_map_get(&stored_before, LLVMBasicBlockAsValue(block));
        if (loads_past_store(kernel, block, &stored))
            return true;
        LLVMValueRef end = LLVMGetBasicBlockTerminator(block);
        for (unsigned i = 0; i < LLVMGetNumSuccessors(end); i++) {
            Origins *next = value_map_get(&stored_before, LLVMBasicBlockAsValue(LLVMGetSuccessor(end, i)));
            if (stored & ~*next)
                VEC_PUSH(arena, &work, LLVMGetSuccessor(end, i));
            *next |= stored;
        }
    }
    return false;
}

/* What is known of a kernel's parameters. */
typedef struct Promise {
    Origins exclusive; // nothing else reaches the buffer
    Origins unchanged; // nothing writes the buffer while the kernel runs
} Promise;

static Promise promise_of(const Function *kernel, const AccessSummary *summary, bool is_twin) {
    Promise promise = {0};
    for (size_t i = 0; i < kernel->parameters.count && i < ACCESS_TRACKED_PARAMETERS; i++) {
        const Type *type = kernel->parameters.items[i]->type;
        BufferAccess access = access_of_parameter(summary, i);
        if (!type_is_pointer(type) || access == BUFFER_UNUSED)
            continue;
        bool is_restricted = type->qualifiers & QUALIFIER_RESTRICT;
        if (is_restricted || (is_twin && access != BUFFER_READ))
            promise.exclusive |= UINT64_C(1) << i;
        // A twin's read-only argument may still be the address of a variable.
        if (access == BUFFER_READ && !summary->communicates &&
            (is_restricted || (is_twin && !access_writes_variables(summary))))
            promise.unchanged |= UINT64_C(1) << i;
    }
    return promise;
}

/* The list of the scopes that stand for the parameters in `set`. */
static LLVMMetadataRef scope_list(Generator *g, Origins set) {
    LLVMMetadataRef domain_name = build_metadata_string(g, "buffers");
    LLVMMetadataRef domain = LLVMMDNodeInContext2(g->context, &domain_name, 1);
    LLVMMetadataRef scopes[ACCESS_TRACKED_PARAMETERS];
    size_t count = 0;
    for (unsigned i = 0; i < ACCESS_TRACKED_PARAMETERS; i++) {
        if (!(set >> i & 1))
            continue;
        LLVMMetadataRef scope[] = {build_metadata_string(g, arena_printf(&g->c->arena, "parameter %u", i)), domain};
        scopes[count++] = LLVMMDNodeInContext2(g->context, scope, COUNT_OF(scope));
    }
    return LLVMMDNodeInContext2(g->context, scopes, count);
}

static void tag_accesses(Generator *g, LLVMValueRef kernel, Promise promise) {
    if (!promise.exclusive)
        return;
    for (LLVMValueRef access = first_instruction(kernel); access; access = next_instruction(access)) {
        unsigned buffer = buffer_of(kernel, access);
        if (buffer == IN_UNKNOWN)
            continue;
        Origins bit = UINT64_C(1) << buffer;
        if (promise.exclusive & bit)
            build_set_metadata(g, access, "alias.scope", scope_list(g, bit));
        if (promise.exclusive & ~bit)
            build_set_metadata(g, access, "noalias", scope_list(g, promise.exclusive & ~bit));
        if ((promise.unchanged & bit) && LLVMIsALoadInst(access))
            build_set_metadata(g, access, "invariant.load", LLVMMDNodeInContext2(g->context, NULL, 0));
    }
}

/* The runtime can vouch only for the pointers that it is given, and `__restrict__` may have said it all already. */
static bool could_have_twin(const Function *kernel, const AccessSummary *summary) {
    if (access_has_foreign_pointers(summary) || kernel->parameters.count > ACCESS_TRACKED_PARAMETERS)
        return false;
    return promise_of(kernel, summary, true).exclusive != promise_of(kernel, summary, false).exclusive;
}

/* The promises and the twin's name are attributes, so that they stay with the IR wherever it goes. */
static const char exclusive_attribute[] = "minicu-exclusive";
static const char unchanged_attribute[] = "minicu-unchanged";
static const char twin_attribute[] = "minicu-twin";

static void write_promise(LLVMValueRef kernel, Promise promise) {
    for (unsigned i = 0; i < ACCESS_TRACKED_PARAMETERS; i++) {
        if (promise.exclusive >> i & 1)
            build_text_attribute(kernel, i + 1, exclusive_attribute, "");
        if (promise.unchanged >> i & 1)
            build_text_attribute(kernel, i + 1, unchanged_attribute, "");
    }
}

static Promise read_promise(Generator *g, LLVMValueRef kernel) {
    Promise promise = {0};
    for (unsigned i = 0; i < LLVMCountParams(kernel) && i < ACCESS_TRACKED_PARAMETERS; i++) {
        if (text_attribute(g, kernel, i + 1, exclusive_attribute))
            promise.exclusive |= UINT64_C(1) << i;
        if (text_attribute(g, kernel, i + 1, unchanged_attribute))
            promise.unchanged |= UINT64_C(1) << i;
    }
    return promise;
}

static void lower_twin(Generator *g, const Function *kernel) {
    const char *name = arena_printf(&g->c->arena, "%s__noalias", kernel->link_name);
    if (LLVMGetNamedFunction(g->module, name) || LLVMGetNamedGlobal(g->module, name))
        return;
    LLVMValueRef twin = lower_kernel_copy(g, kernel, name);
    write_promise(twin, promise_of(kernel, &g->accesses[kernel->index], true));
    build_text_attribute(g->functions[kernel->index], WHOLE_FUNCTION, twin_attribute, name);
}

void twins_lower(Generator *g) {
    const FunctionVec *functions = &g->program->functions;
    bool wants_twins = generator_optimizes(g) && g->options->optimization >= 3;
    for (size_t i = 0; i < functions->count; i++) {
        const Function *kernel = functions->items[i];
        if (!kernel->is_kernel)
            continue;
        write_promise(g->functions[i], promise_of(kernel, &g->accesses[i], false));
        if (wants_twins && could_have_twin(kernel, &g->accesses[i]))
            lower_twin(g, kernel);
    }
}

LLVMValueRef twin_of(Generator *g, LLVMValueRef kernel) {
    const char *name = text_attribute(g, kernel, WHOLE_FUNCTION, twin_attribute);
    LLVMValueRef twin = name ? LLVMGetNamedFunction(g->module, name) : NULL;
    bool is_sound = twin && twin != kernel && !LLVMIsDeclaration(twin) && !LLVMGetFirstUse(twin);
    return is_sound ? twin : NULL;
}

void twins_tag_accesses(Generator *g) {
    for (LLVMValueRef kernel = first_definition(g); kernel; kernel = next_definition(kernel)) {
        LLVMValueRef twin = twin_of(g, kernel);
        if (twin && twin_pays(g, twin))
            remark(g, kernel, "'%s' has a faster twin, for buffers that do not overlap", name_for_people(g, kernel));
        else if (twin)
            LLVMDeleteFunction(twin);
        tag_accesses(g, kernel, read_promise(g, kernel));
    }
}
