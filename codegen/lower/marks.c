/* A mark is inline PTX that is only a comment. LLVM keeps it in its place, and puts its operands in registers:
 *
 *     c[i] = x;        st.global.b32 [%rd5], %r7;
 *                      // minicu mark set c[{i64 %rd4}] = {f32 %r7}
 */
#include "codegen/lower/marks.h"

#include "codegen/lower/checks.h"
#include "codegen/lower/lines.h"

#include <inttypes.h>

enum { MAX_OPERANDS = 5, MAX_PARTS = 16, LONGEST_NAME = 80 };

/* On a load that a mark alone needs. */
static const char PEEK[] = "minicu.peek";

typedef struct Mark {
    Text text, constraints;
    LLVMValueRef operands[MAX_OPERANDS];
    unsigned count;
} Mark;

static bool is_marked(const Generator *g) {
    return g->options->checks && !g->frame.function->is_library;
}

/* ---- One mark ---- */

static Mark begin_mark(Generator *g, const char *word) {
    Mark mark = {.text = {.arena = &g->c->arena}, .constraints = {.arena = &g->c->arena}};
    text_printf(&mark.text, "// minicu mark %s", word);
    return mark;
}

static Mark copy_mark(Generator *g, const Mark *mark) {
    Mark copy = *mark;
    copy.text = copy.constraints = (Text){.arena = &g->c->arena};
    text_add(&copy.text, text_string(&mark->text));
    text_add(&copy.constraints, text_string(&mark->constraints));
    return copy;
}

/* The user's text, on one line of ASCII, with nothing that LLVM or the reader would take for an operand. */
static void add_text(Mark *mark, const char *text) {
    for (size_t i = 0; text[i] && i < LONGEST_NAME; i++) {
        unsigned char byte = (unsigned char)text[i];
        if (byte <= ' ')
            byte = ' ';
        else if (byte > '~' || strchr("${}", byte))
            byte = '?';
        if (byte != ' ' || mark->text.bytes[mark->text.length - 1] != ' ')
            text_add_char(&mark->text, (char)byte);
    }
}

/* The class of PTX register for an integer, a float or a pointer. */
static const char *constraint_for(const Generator *g, LLVMTypeRef type) {
    if (type == g->f32)
        return "f";
    if (type == g->f64)
        return "d";
    if (type == g->i1 || type == g->i8 || type == g->i16)
        return "h";
    return type == g->i32 ? "r" : "l";
}

static void add_operand(Generator *g, Mark *mark, const char *format, LLVMValueRef value) {
    const char *constraint = constraint_for(g, LLVMTypeOf(value));
    if (*constraint == 'h')
        value = LLVMBuildIntCast2(g->builder, value, g->i16, false, "");
    text_printf(&mark->text, "{%s $%u}", format, mark->count);
    text_printf(&mark->constraints, "%s%s", mark->count > 0 ? "," : "", constraint);
    mark->operands[mark->count++] = value;
}

static void end_mark(Generator *g, Mark *mark) {
    build_instruction(g, text_string(&mark->text), text_string(&mark->constraints), EFFECT_MEMORY, g->void_type,
                      mark->operands, mark->count);
}

static void mark_word(Generator *g, const char *word) {
    Mark mark = begin_mark(g, word);
    end_mark(g, &mark);
}

/* ---- Values ---- */

static bool is_class_named(const Type *type, const char *name) {
    return type->kind == TYPE_RECORD && type->record->name && strcmp(type->record->name, name) == 0;
}

/* These classes are shown as the numbers that they stand for. */
static bool is_half(const Type *type) {
    return is_class_named(type, "__half") || is_class_named(type, "__nv_bfloat16");
}

static const char *format_of(Generator *g, const Type *type) {
    if (is_half(type))
        return is_class_named(type, "__half") ? "f16" : "bf16";
    if (type->kind == TYPE_BOOL)
        return "bool";
    if (!type_is_integer(type) && !type_is_floating(type))
        return "pointer";
    const char *letter = type_is_signed(type) ? "i" : "u";
    if (type_is_floating(type))
        letter = "f";
    return arena_printf(&g->c->arena, "%s%" PRIu64, letter, 8 * type_size(type));
}

static void mark_scalar(Generator *g, Mark *mark, const Type *type, LLVMValueRef value) {
    text_add(&mark->text, " = ");
    add_operand(g, mark, format_of(g, type), value);
    end_mark(g, mark);
}

/* Where the place ends up in registers, SROA does away with this load; where it does not, absorb_load() does. */
static LLVMValueRef peek(Generator *g, Place place) {
    place.is_volatile = false;
    LLVMValueRef load = place_load_as(g, place, is_half(place.type) ? g->i16 : lower_memory_type(g, place.type));
    build_set_metadata(g, load, PEEK, LLVMMDNodeInContext2(g->context, NULL, 0));
    return load;
}

/* Marks each scalar in the place, as long as `*room` lasts. `mark` holds the place's name. */
static void mark_parts(Generator *g, Mark *mark, Place place, unsigned *room) {
    const Type *type = place.type;
    if (!type_is_aggregate(type) || is_half(type)) {
        mark_scalar(g, mark, type, peek(g, place));
        --*room;
    } else if (type->kind == TYPE_ARRAY) {
        for (uint64_t i = 0; i < type->length && i < MAX_PARTS && *room > 0; i++) {
            Mark element = copy_mark(g, mark);
            text_printf(&element.text, "[%" PRIu64 "]", i);
            mark_parts(g, &element, place_within(g, place, i * type_size(type->base), type->base), room);
        }
    } else {
        size_t count = type->record->fields.count;
        for (size_t i = 0; i < count && *room > 0 && (i == 0 || !type->record->is_union); i++) {
            const Field *field = &type->record->fields.items[i];
            if (field->bit_width > 0 || (!field->name && !type_is_aggregate(field->type)))
                continue;
            Mark member = copy_mark(g, mark);
            if (field->name) {
                text_add(&member.text, ".");
                add_text(&member, field->name);
            }
            mark_parts(g, &member, place_within(g, place, field->offset, field->type), room);
        }
    }
}

static void mark_place(Generator *g, Mark *mark, Place place, LLVMValueRef value) {
    unsigned room = MAX_PARTS;
    if (value)
        mark_scalar(g, mark, place.type, value);
    else if (!place.bit_field)
        mark_parts(g, mark, place, &room);
}

static void absorb_load(Generator *g, LLVMValueRef load) {
    LLVMValueRef user = LLVMGetUser(LLVMGetFirstUse(load));
    LLVMValueRef widening = LLVMIsAZExtInst(user);
    LLVMValueRef call = widening ? LLVMGetUser(LLVMGetFirstUse(widening)) : user;

    // The value is the last operand: `{f32 $1}` becomes `{*f32 $1}`, with the constraint of a pointer.
    size_t length;
    const char *old_text = LLVMGetInlineAsmAsmString(LLVMGetCalledValue(call), &length);
    char *text = arena_strndup(&g->c->arena, old_text, length);
    const char *brace = strrchr(text, '{') + 1;
    Mark mark = {.text = {.arena = &g->c->arena}, .constraints = {.arena = &g->c->arena}};
    text_printf(&mark.text, "%.*s*%s", (int)(brace - text), text, brace);

    build_before(g, call);
    for (mark.count = 0; mark.count < LLVMGetNumArgOperands(call); mark.count++) {
        mark.operands[mark.count] = LLVMGetOperand(call, mark.count);
        text_add(&mark.constraints, mark.count > 0 ? ",l" : "l"); // subscripts have 64 bits too
    }
    mark.operands[mark.count - 1] = LLVMBuildPointerCast(g->builder, LLVMGetOperand(load, 0), g->pointer, "");
    end_mark(g, &mark);

    LLVMInstructionEraseFromParent(call);
    if (widening)
        LLVMInstructionEraseFromParent(widening);
    LLVMInstructionEraseFromParent(load);
}

/* A pass that --passes has added may have found the load another use, and it then stays. */
static bool only_feeds_mark(LLVMValueRef value) {
    LLVMUseRef use = LLVMGetFirstUse(value);
    if (!use || LLVMGetNextUse(use))
        return false;
    LLVMValueRef user = LLVMGetUser(use);
    if (LLVMIsAZExtInst(user) && LLVMIsALoadInst(value))
        return only_feeds_mark(user);
    return LLVMIsACallInst(user) && LLVMIsAInlineAsm(LLVMGetCalledValue(user));
}

void marks_absorb_loads(Generator *g) {
    ValueVec loads = {0};
    for (LLVMValueRef function = LLVMGetFirstFunction(g->module); function; function = LLVMGetNextFunction(function))
        for (LLVMValueRef load = first_instruction(function); load; load = next_instruction(load))
            if (LLVMIsALoadInst(load) && instruction_metadata(g, load, PEEK) && only_feeds_mark(load))
                VEC_PUSH(&g->c->arena, &loads, load);
    for (size_t i = 0; i < loads.count; i++)
        absorb_load(g, loads.items[i]);
}

/* ---- Names ---- */

void marks_subscript(Generator *g, const Expr *element, LLVMValueRef index) {
    if (!is_marked(g))
        return;
    const char *key = arena_copy(&g->c->arena, &element, sizeof element);
    map_put_bytes(&g->c->arena, &g->frame.subscripts, key, sizeof element, index);
}

static void add_subscript(Generator *g, Mark *mark, const Expr *element) {
    LLVMValueRef index = map_get_bytes(&g->frame.subscripts, (const char *)&element, sizeof element);
    text_add(&mark->text, "[");
    if (index && mark->count + 1 < MAX_OPERANDS)
        add_operand(g, mark, "i64", index);
    else
        add_text(mark, source_text(g->c, element->rhs->span));
    text_add(&mark->text, "]");
}

/* The place as the source spells it, but with the values of its subscripts. */
static void add_name(Generator *g, Mark *mark, const Expr *place) {
    bool is_member = place->kind == EXPR_FIELD && place->lhs->kind != EXPR_DEREFERENCE;
    bool is_element = place->kind == EXPR_INDEX && (place->lhs->kind == EXPR_ADDRESS || place->lhs->kind == EXPR_LOAD);
    if (place->kind == EXPR_VARIABLE && place->variable->name) {
        add_text(mark, place->variable->name);
    } else if (is_member && place->field->name) {
        add_name(g, mark, place->lhs);
        text_add(&mark->text, ".");
        add_text(mark, place->field->name);
    } else if (is_member) {
        add_name(g, mark, place->lhs);
    } else if (is_element) {
        add_name(g, mark, place->lhs->lhs);
        add_subscript(g, mark, place);
    } else if (place->kind == EXPR_FIELD && place->field->name && !strstr(source_text(g->c, place->span), "->") &&
               !strchr(source_text(g->c, place->span), '.')) {
        add_text(mark, place->field->name); // of `this`, which a constructor's initialiser does not spell
    } else {
        add_text(mark, source_text(g->c, place->span));
    }
}

void marks_assignment(Generator *g, const Expr *target, Place place, LLVMValueRef value) {
    if (!is_marked(g) || (target->kind == EXPR_VARIABLE && !target->variable->name))
        return;
    Mark mark = begin_mark(g, "set ");
    add_name(g, &mark, target);
    mark_place(g, &mark, place, value);
}

void marks_declaration(Generator *g, const Variable *variable, Place place) {
    bool is_users = variable->name && strncmp(variable->name, "__", 2) != 0 && strcmp(variable->name, "this") != 0;
    if (!is_marked(g) || !is_users)
        return;
    lines_at(g, variable->span);
    Mark mark = begin_mark(g, "set ");
    add_text(&mark, variable->name);
    mark_place(g, &mark, place, NULL);
}

void marks_no_initializer(Generator *g, const Variable *variable) {
    const Type *type = variable->type;
    bool is_scalar = type_is_integer(type) || type_is_floating(type) || type_is_pointer(type);
    if (!is_marked(g) || !is_scalar || !variable->name || variable->space != SPACE_LOCAL || build_is_unreachable(g))
        return;
    LLVMTypeRef in_memory = lower_memory_type(g, type);
    LLVMTypeRef in_register = in_memory == g->i8 ? g->i16 : in_memory;
    uint64_t bits = in_register == g->i16 ? 16 : 8 * type_size(type);
    if (bits > 64)
        return;
    Mark mark = begin_mark(g, "unset ");
    add_text(&mark, variable->name);
    Arena *arena = &g->c->arena;
    const char *ptx =
        arena_printf(arena, "mov.b%" PRIu64 " $0, 0;\n\t%s {%s $0}", bits, text_string(&mark.text), format_of(g, type));
    const char *constraint = arena_printf(arena, "=%s", constraint_for(g, in_register));
    LLVMValueRef zero = build_instruction(g, ptx, constraint, EFFECT_MEMORY, in_register, NULL, 0);
    Place place = place_at(variable_address(g, variable), type);
    place.is_volatile = false;
    place_store_as(g, place, LLVMBuildTruncOrBitCast(g->builder, zero, in_memory, ""));
}

static void mark_variable(Generator *g, const Variable *variable) {
    marks_declaration(g, variable, place_at(variable_address(g, variable), variable->type));
}

void marks_call(Generator *g, const Expr *call) {
    if (!is_marked(g) || !call->function || !call->function->is_library)
        return;
    for (size_t i = 0; i < call->arguments.count; i++) {
        const Expr *argument = call->arguments.items[i];
        if (argument->kind != EXPR_ADDRESS || argument->lhs->kind != EXPR_VARIABLE)
            continue;
        const Variable *variable = argument->lhs->variable;
        const Type *parameter = call->function->parameters.items[i + (call->kind == EXPR_CONSTRUCT)]->type;
        bool may_change = type_is_pointer(parameter) && !(type_qualifiers(parameter->base) & QUALIFIER_CONST);
        if (may_change && variable->space == SPACE_LOCAL && variable->type->kind != TYPE_ARRAY)
            marks_assignment(g, argument->lhs, place_at(variable_address(g, variable), variable->type), NULL);
    }
}

/* ---- Statements and functions ---- */

void marks_statement(Generator *g, const Stmt *stmt) {
    bool is_silent = stmt->kind == STMT_BLOCK || stmt->kind == STMT_LABEL || stmt->kind == STMT_LOOP;
    if (is_marked(g) && !is_silent && !build_is_unreachable(g))
        mark_word(g, "step");
}

void marks_step(Generator *g, const Expr *expr) {
    if (!is_marked(g) || !expr)
        return;
    lines_at(g, expr->span);
    mark_word(g, "step");
}

void marks_block_scope(Generator *g) {
    if (g->options->checks)
        mark_word(g, "block");
}

typedef struct EscapeFinder {
    Visitor visitor;
    Generator *g;
} EscapeFinder;

/* A scalar or a struct would be in registers, where a pointer that outlives it could not be told from a good one. */
static void note_kept_address(Visitor *visitor, const Expr *value) {
    Generator *g = ((EscapeFinder *)visitor)->g;
    const Variable *variable = value ? program_addressed_local(value) : NULL;
    if (!variable || !variable->name || !LLVMIsAAllocaInst(g->frame.locals[variable->index]))
        return;
    for (size_t i = 0; i < g->frame.mortals.count; i++)
        if (g->frame.mortals.items[i] == g->frame.locals[variable->index])
            return;
    checks_keep_in_memory(g, variable, g->frame.locals[variable->index]);
    VEC_PUSH(&g->c->arena, &g->frame.mortals, g->frame.locals[variable->index]);
}

static bool find_in_statement(Visitor *visitor, const Stmt *stmt) {
    if (stmt->kind == STMT_RETURN || stmt->kind == STMT_DECLARE)
        note_kept_address(visitor, stmt->value);
    return true;
}

static bool find_in_expression(Visitor *visitor, const Expr *expr) {
    if (expr->kind == EXPR_ASSIGN)
        note_kept_address(visitor, expr->rhs);
    for (size_t i = 0; expr->kind == EXPR_AGGREGATE && i < expr->aggregate.parts.count; i++)
        note_kept_address(visitor, expr->aggregate.parts.items[i].value);
    return true;
}

/* Lists the locals that a pointer could outlive: all arrays, and any other whose address is kept somewhere. */
static void find_mortals(Generator *g) {
    const Function *function = g->frame.function;
    for (size_t i = 0; i < function->locals.count; i++)
        if (function->locals.items[i]->type->kind == TYPE_ARRAY && LLVMIsAAllocaInst(g->frame.locals[i]))
            VEC_PUSH(&g->c->arena, &g->frame.mortals, g->frame.locals[i]);
    EscapeFinder finder = {{find_in_statement, find_in_expression}, g};
    program_visit_stmt(&finder.visitor, function->body);
}

static void mark_mortals(Generator *g, const char *word) {
    for (size_t i = 0; i < g->frame.mortals.count; i++) {
        Mark mark = begin_mark(g, word);
        add_operand(g, &mark, "pointer", g->frame.mortals.items[i]);
        end_mark(g, &mark);
    }
}

void marks_enter(Generator *g) {
    const Function *function = g->frame.function;
    if (!is_marked(g))
        return;
    if (!function->is_kernel)
        find_mortals(g);
    mark_mortals(g, "live ");
    Mark mark = begin_mark(g, "call ");
    add_text(&mark, function->source_name);
    end_mark(g, &mark);
    for (size_t i = 0; i < function->parameters.count; i++)
        mark_variable(g, function->parameters.items[i]);
}

void marks_leave(Generator *g, LLVMValueRef result) {
    const Type *type = g->frame.function->type->base;
    if (!is_marked(g) || g->frame.function->is_kernel)
        return;
    if (result && !type_is_aggregate(type)) {
        Mark mark = begin_mark(g, "set return");
        mark_scalar(g, &mark, type, result);
    }
    mark_mortals(g, "dead ");
    mark_word(g, "return");
}
