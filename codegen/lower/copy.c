/* Copying and clearing records and arrays.
 *
 * A small one is copied scalar by scalar, each as its own type and without the padding, so that its parts can live in
 * registers. Neighbours that are aligned together move as one vector: a float4 is one `ld.v4.f32` at every level. */
#include "codegen/lower/lower.h"

enum { MOST_PIECES = 32, WIDEST_ACCESS = 16, LONGEST_VECTOR = 4 };

typedef struct Piece {
    uint64_t offset, size;
    LLVMTypeRef type;
    LLVMValueRef value; // once it is loaded
} Piece;

typedef struct Pieces {
    Piece items[MOST_PIECES];
    unsigned count;
} Pieces;

static bool add_piece(Pieces *pieces, uint64_t offset, uint64_t size, LLVMTypeRef type) {
    if (pieces->count == MOST_PIECES)
        return false;
    pieces->items[pieces->count++] = (Piece){.offset = offset, .size = size, .type = type};
    return true;
}

static bool has_overlapping_fields(const Record *record) {
    for (size_t i = 0; i < record->fields.count; i++)
        if (record->is_union || record->fields.items[i].bit_width > 0)
            return true;
    return false;
}

/* Adds the scalars of a `type` at `offset`. False if there are too many. */
static bool split(Generator *g, const Type *type, uint64_t offset, Pieces *pieces) {
    if (type->kind == TYPE_ARRAY) {
        if (type->length > MOST_PIECES)
            return false;
        for (uint64_t i = 0; i < type->length; i++)
            if (!split(g, type->base, offset + i * type_size(type->base), pieces))
                return false;
        return true;
    }
    if (type->kind != TYPE_RECORD)
        return add_piece(pieces, offset, type_size(type), lower_memory_type(g, type));

    const Record *record = type->record;
    if (has_overlapping_fields(record)) {
        uint64_t word = record->alignment < sizeof(uint64_t) ? record->alignment : sizeof(uint64_t);
        while (record->data_size % word != 0)
            word /= 2;
        for (uint64_t done = 0; done < record->data_size; done += word)
            if (!add_piece(pieces, offset + done, word, LLVMIntTypeInContext(g->context, (unsigned)word * 8)))
                return false;
        return true;
    }
    for (size_t i = 0; i < record->fields.count; i++)
        if (!split(g, record->fields.items[i].type, offset + record->fields.items[i].offset, pieces))
            return false;
    return true;
}

/* Whether `address` is plainly in a local variable, whose scalars are best left apart. */
static bool is_in_frame(LLVMValueRef address) {
    while (LLVMIsAGetElementPtrInst(address))
        address = LLVMGetOperand(address, 0);
    return LLVMIsAAllocaInst(address) != NULL;
}

/* How many pieces from `first` on move as one access to `place`: 1, 2 or 4. */
static unsigned vector_length(Generator *g, const Pieces *pieces, unsigned first, Place place) {
    const Piece *start = &pieces->items[first];
    if (is_in_frame(place.address) || start->type == g->pointer)
        return 1;
    unsigned alike = 1;
    while (first + alike < pieces->count && start[alike].type == start->type &&
           start[alike].offset == start->offset + alike * start->size)
        alike++;

    unsigned length = LONGEST_VECTOR;
    while (length > 1 &&
           (length > alike || length * start->size > place.alignment || length * start->size > WIDEST_ACCESS))
        length /= 2;
    return length;
}

static void load_pieces(Generator *g, Pieces *pieces, Place whole) {
    for (unsigned first = 0, length; first < pieces->count; first += length) {
        Piece *start = &pieces->items[first];
        Place place = place_within(g, whole, start->offset, whole.type);
        length = vector_length(g, pieces, first, place);
        if (length == 1) {
            start->value = place_load_as(g, place, start->type);
            continue;
        }
        LLVMValueRef vector = place_load_as(g, place, LLVMVectorType(start->type, length));
        for (unsigned i = 0; i < length; i++)
            start[i].value = LLVMBuildExtractElement(g->builder, vector, build_integer(g->i32, i), "");
    }
}

static void store_pieces(Generator *g, const Pieces *pieces, Place whole) {
    for (unsigned first = 0, length; first < pieces->count; first += length) {
        const Piece *start = &pieces->items[first];
        Place place = place_within(g, whole, start->offset, whole.type);
        length = vector_length(g, pieces, first, place);
        LLVMValueRef value = length == 1 ? start->value : LLVMGetPoison(LLVMVectorType(start->type, length));
        for (unsigned i = 0; length > 1 && i < length; i++)
            value = LLVMBuildInsertElement(g->builder, value, start[i].value, build_integer(g->i32, i), "");
        place_store_as(g, place, value);
    }
}

void place_copy(Generator *g, Place to, Place from) {
    Pieces pieces = {.count = 0};
    if (split(g, from.type, 0, &pieces)) {
        load_pieces(g, &pieces, from);
        store_pieces(g, &pieces, to);
        return;
    }
    LLVMValueRef size = build_integer(g->i64, type_data_size(from.type));
    LLVMValueRef copy =
        LLVMBuildMemCpy(g->builder, to.address, (unsigned)to.alignment, from.address, (unsigned)from.alignment, size);
    if (to.is_volatile || from.is_volatile)
        LLVMSetOperand(copy, 3, LLVMConstAllOnes(g->i1));
}

LLVMTypeRef lower_record_type(Generator *g, const Type *type) {
    enum { MOST_RETURNED_PIECES = 8 };
    Pieces pieces = {.count = 0};
    if (type->kind != TYPE_RECORD || type->record->is_pinned || !split(g, type, 0, &pieces) || pieces.count == 0 ||
        pieces.count > MOST_RETURNED_PIECES)
        return NULL;
    LLVMTypeRef types[MOST_RETURNED_PIECES];
    for (unsigned i = 0; i < pieces.count; i++)
        types[i] = pieces.items[i].type;
    return LLVMStructTypeInContext(g->context, types, pieces.count, false);
}

LLVMValueRef place_load_record(Generator *g, Place place) {
    Pieces pieces = {.count = 0};
    split(g, place.type, 0, &pieces);
    load_pieces(g, &pieces, place);
    LLVMValueRef value = LLVMGetPoison(lower_record_type(g, place.type));
    for (unsigned i = 0; i < pieces.count; i++)
        value = LLVMBuildInsertValue(g->builder, value, pieces.items[i].value, i, "");
    return value;
}

void place_store_record(Generator *g, Place place, LLVMValueRef value) {
    Pieces pieces = {.count = 0};
    split(g, place.type, 0, &pieces);
    for (unsigned i = 0; i < pieces.count; i++)
        pieces.items[i].value = LLVMBuildExtractValue(g->builder, value, i, "");
    store_pieces(g, &pieces, place);
}

void place_zero(Generator *g, Place place) {
    LLVMBuildMemSet(g->builder, place.address, LLVMConstNull(g->i8), build_integer(g->i64, type_data_size(place.type)),
                    (unsigned)place.alignment);
}

/* The back end turns a memcpy or a memset of 128 bytes or more into a loop over single bytes, and a shorter one into
 * accesses as wide as its alignment allows. */
static void split_block_operation(Generator *g, LLVMValueRef call) {
    enum { SHORTEST_BYTE_LOOP = 128, PIECE = 64, LARGEST_SPLIT = 2048 };
    LLVMValueRef length = LLVMIsAConstantInt(LLVMGetOperand(call, 2));
    uint64_t size = length ? LLVMConstIntGetZExtValue(length) : 0;
    if (size < SHORTEST_BYTE_LOOP || size > LARGEST_SPLIT)
        return;

    unsigned pointer_count = LLVMIsAMemCpyInst(call) ? 2 : 1;
    build_before(g, call);
    for (uint64_t offset = 0; offset < size; offset += PIECE) {
        LLVMValueRef piece = LLVMInstructionClone(call);
        for (unsigned i = 0; i < pointer_count; i++)
            LLVMSetOperand(piece, i, build_offset(g, LLVMGetOperand(call, i), offset));
        LLVMSetOperand(piece, 2, build_integer(LLVMTypeOf(length), size - offset < PIECE ? size - offset : PIECE));
        LLVMInsertIntoBuilder(g->builder, piece);
    }
    LLVMInstructionEraseFromParent(call);
}

void copies_split_large(Generator *g) {
    for (LLVMValueRef function = LLVMGetFirstFunction(g->module); function; function = LLVMGetNextFunction(function)) {
        for (LLVMValueRef instruction = first_instruction(function), next; instruction; instruction = next) {
            next = next_instruction(instruction);
            if (LLVMIsAMemCpyInst(instruction) || LLVMIsAMemSetInst(instruction))
                split_block_operation(g, instruction);
        }
    }
}
