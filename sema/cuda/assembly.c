/* Checks the operands of an `asm` statement against their constraints, and puts the constant ones into its text:
 *
 *     asm("shl.b32 %0, %1, %2;" : "=r"(y) : "r"(x), "n"(2 + 2));    gives    "shl.b32 $0, $1, 4;"  with y and x
 *
 * No operand is converted. Its type must be just what the constraint's register holds, as under nvcc. */
#include "sema/cuda/assembly.h"

#include "sema/constant/constant.h"
#include "sema/expr/assign.h"
#include "sema/expr/convert.h"
#include "sema/expr/expr.h"
#include "sema/node.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

typedef struct RegisterClass {
    char letter;
    bool is_floating;
    uint64_t size;
    const char *holds;
} RegisterClass;

static const RegisterClass register_classes[] = {
    {'h', false, 2, "a 16-bit integer"},
    {'r', false, 4, "a 32-bit integer"},
    {'l', false, 8, "a 64-bit integer or a pointer"},
    {'f', true, 4, "a 'float'"},
    {'d', true, 8, "a 'double'"},
};

/* A statement on its way. */
typedef struct Draft {
    Sema *s;
    Expr *node;
    Assembly *assembly;
    VEC(const char *) spellings; // what %0, %1 and so on become
} Draft;

/* ---- Operands. Each function gives the operand's spelling, or NULL after an error. ---- */

static const RegisterClass *find_class(const char *letters) {
    for (size_t i = 0; i < COUNT_OF(register_classes); i++)
        if (letters[0] == register_classes[i].letter && letters[1] == '\0')
            return &register_classes[i];
    return NULL;
}

static bool fits_class(const Type *type, const RegisterClass *class) {
    bool is_word = type_is_integer(type) || type_is_pointer(type);
    bool is_right_kind = class->is_floating ? type_is_floating(type) : is_word;
    return is_right_kind && type_size(type) == class->size;
}

static const char *add_register(Draft *d, const AstAsmOperand *ast, Expr *operand, AssemblyRole role) {
    Sema *s = d->s;
    const char *constraint = ast->constraint->string.bytes;
    const char *letters = constraint + strspn(constraint, "=+&");
    const RegisterClass *class = find_class(letters);
    if (strcmp(letters, "q") == 0) {
        sema_unsupported(s, ast->constraint->span, "the constraint 'q', for 128 bits, is not supported");
        return NULL;
    }
    if (!class) {
        sema_error(s, ast->constraint->span, "%s is no constraint of device code; use one of h, r, l, f and d%s",
                   sema_text(s, ast->constraint->span), role == ASSEMBLY_INPUT ? ", or n or C for a constant" : "");
        return NULL;
    }
    if (!fits_class(operand->type, class)) {
        sema_error(s, operand->span, "the constraint '%c' needs %s, but '%s' has type '%s'", class->letter,
                   class->holds, sema_text(s, operand->span), sema_spell(s, operand->type));
        return NULL;
    }
    VEC_PUSH(s->arena, &d->assembly->operands, (AssemblyOperand){role, class->letter});
    VEC_PUSH(s->arena, &d->node->arguments, operand);
    return arena_printf(s->arena, "${%zu}", d->node->arguments.count - 1);
}

static const char *check_output(Draft *d, const AstAsmOperand *ast) {
    Sema *s = d->s;
    char modifier = ast->constraint->string.bytes[0];
    if (modifier != '=' && modifier != '+') {
        sema_error(s, ast->constraint->span, "an output's constraint starts with '=', or with '+' if it is read too");
        return NULL;
    }
    Expr *place = expr_check(s, ast->value);
    if (node_is_poison(place) || !assign_check_writable(s, place))
        return NULL;
    return add_register(d, ast, place, modifier == '+' ? ASSEMBLY_UPDATE : ASSEMBLY_OUTPUT);
}

/* nvcc writes the bits as a signed number, even those of an unsigned one. */
static const char *spell_integer(Sema *s, const AstExpr *ast) {
    const Expr *value = constant_integer(s, ast, "an operand with the constraint 'n'");
    if (node_is_poison(value))
        return NULL;
    uint64_t sign = UINT64_C(1) << (8 * type_size(value->type) - 1);
    uint64_t bits = value->integer & (2 * sign - 1);
    return arena_printf(s->arena, "%" PRId64, (int64_t)((bits ^ sign) - sign));
}

/* LLVM would take a `$` for the start of an operand. */
static void add_plain_text(Text *out, const char *text, size_t length) {
    for (size_t i = 0; i < length; i++) {
        if (text[i] == '$')
            text_add_char(out, '$');
        text_add_char(out, text[i]);
    }
}

/* "C" pastes a constant array of characters, by which a template can choose a modifier. */
static const char *spell_characters(Sema *s, const AstExpr *ast) {
    Expr *operand = expr_check(s, ast);
    if (node_is_poison(operand))
        return NULL;
    const Type *element = operand->type->base;
    if (!element || element->kind != TYPE_CHAR) {
        sema_error(s, operand->span, "the constraint 'C' needs a constant array of 'char'");
        return NULL;
    }
    Expr *start = convert_to_value(s, operand);
    Text text = {.arena = s->arena};
    for (uint64_t i = 0;; i++) {
        Expr *index = node_integer(s, type_basic(TYPE_LONG), i, operand->span);
        Expr *load = node_load(s, node_index(s, start, index, operand->span));
        const Expr *character = constant_require(s, load, "an operand with the constraint 'C'");
        if (node_is_poison(character))
            return NULL;
        if (character->integer == 0)
            return text_string(&text);
        add_plain_text(&text, &(char){(char)character->integer}, 1);
    }
}

static const char *check_input(Draft *d, const AstAsmOperand *ast) {
    Sema *s = d->s;
    const char *constraint = ast->constraint->string.bytes;
    if (strpbrk(constraint, "=+")) {
        sema_error(s, ast->constraint->span, "an input cannot have '=' or '+'; outputs come after the first ':'");
        return NULL;
    }
    if (strcmp(constraint, "n") == 0)
        return spell_integer(s, ast->value);
    if (strcmp(constraint, "C") == 0)
        return spell_characters(s, ast->value);
    Expr *operand = expr_check(s, ast->value);
    if (!node_is_poison(operand) && operand->type->kind != TYPE_RECORD)
        operand = convert_to_value(s, operand);
    if (node_is_poison(operand))
        return NULL;
    return add_register(d, ast, operand, ASSEMBLY_INPUT);
}

typedef const char *OperandChecker(Draft *d, const AstAsmOperand *ast);

static bool check_operands(Draft *d, AstAsmOperandVec operands, OperandChecker *check) {
    bool are_valid = true;
    for (size_t i = 0; i < operands.count; i++) {
        const char *spelling = check(d, &operands.items[i]);
        VEC_PUSH(d->s->arena, &d->spellings, spelling);
        are_valid &= spelling != NULL;
    }
    return are_valid;
}

/* ---- The text ---- */

/* `*cursor` is just past a `%`. Adds what that stands for, and moves on. */
static bool expand_percent(Draft *d, Span span, const char **cursor, Text *out) {
    const char *at = *cursor;
    if (isdigit((unsigned char)at[0])) {
        char *end;
        unsigned long number = strtoul(at, &end, 10);
        *cursor = end;
        if (number >= d->spellings.count) {
            sema_error(d->s, span, "'%%%lu' names no operand: the last is '%%%zu'", number, d->spellings.count - 1);
            return false;
        }
        text_add(out, d->spellings.items[number]);
    } else if (isalpha((unsigned char)at[0]) && isdigit((unsigned char)at[1])) {
        sema_error(d->s, span, "an operand takes no modifier, as in '%%%.2s'; write a register's name as '%%%%%.2s'",
                   at, at);
        return false;
    } else if (at[0] == '=') { // a number that no other copy of this statement has, for labels
        text_add(out, "${:uid}");
        (*cursor)++;
    } else { // `%%laneid`, or just `%laneid`
        text_add_char(out, '%');
        *cursor += at[0] == '%';
    }
    return true;
}

/* A statement with no operands is taken as it stands, with each `%`. */
static const char *expand_text(Draft *d, const AstExpr *ast) {
    Text out = {.arena = d->s->arena};
    const char *special = d->spellings.count > 0 ? "%" : "";
    for (const char *cursor = ast->string.bytes; *cursor;) {
        size_t length = strcspn(cursor, special);
        add_plain_text(&out, cursor, length);
        cursor += length;
        if (*cursor == '\0')
            break;
        cursor++;
        if (!expand_percent(d, ast->span, &cursor, &out))
            return NULL;
    }
    return text_string(&out);
}

static bool is_ascii(const char *text) {
    while (*text && isascii((unsigned char)*text))
        text++;
    return *text == '\0';
}

/* ---- Effects ---- */

static bool check_clobbers(Draft *d, AstExprVec clobbers) {
    for (size_t i = 0; i < clobbers.count; i++) {
        const char *name = clobbers.items[i]->string.bytes;
        if (strcmp(name, "cc") == 0) {
            sema_error(d->s, clobbers.items[i]->span, "device code has no \"cc\" to clobber");
            return false;
        }
        d->assembly->has_effects |= strcmp(name, "memory") == 0;
    }
    return true;
}

/* Memory, the carry flag and registers of the text's own outlast a statement. Programs often forget to say `volatile`
 * of these, and get away with it under nvcc, so they must here too. */
static bool uses_hidden_state(const char *text) {
    static const char *const signs[] = {"[", ".cc", "addc", "subc", "madc", ".reg"};
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        if (strstr(text, signs[i]))
            return true;
    return false;
}

Expr *assembly_check(Sema *s, const AstStmt *ast) {
    const AstAsm *written = ast->assembly;
    Assembly *assembly = arena_alloc(s->arena, sizeof *assembly);
    Draft d = {.s = s, .node = node_new(s, EXPR_ASM, type_basic(TYPE_VOID), ast->span), .assembly = assembly};
    d.node->assembly = assembly;

    bool is_valid = check_operands(&d, written->outputs, check_output);
    is_valid &= check_operands(&d, written->inputs, check_input);
    is_valid &= check_clobbers(&d, written->clobbers);
    if (is_valid)
        assembly->text = expand_text(&d, ast->value);
    if (!assembly->text)
        return node_poison(s, ast->span);
    if (!is_ascii(assembly->text))
        return node_error(s, ast->value->span, "PTX is ASCII text, even in its comments");

    assembly->has_effects |= written->is_volatile || written->outputs.count == 0 || uses_hidden_state(assembly->text);
    return d.node;
}
