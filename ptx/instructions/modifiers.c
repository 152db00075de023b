/* What each modifier means, and the instructions and modifiers that the CPU device refuses. */
#include "ptx/instructions/forms.h"

#include <string.h>

static const Modifier modifiers[] = {
    /* Words with a second meaning come first. */
    {"lo", FIELD_COMPARE, PTX_CMP_LT, 0, 0, "set"},
    {"hi", FIELD_COMPARE, PTX_CMP_GT, 0, 0, "set"},
    {"lo", FIELD_COMPARE, PTX_CMP_LT, 0, 0, "setp"},
    {"hi", FIELD_COMPARE, PTX_CMP_GT, 0, 0, "setp"},
    {"uni", FIELD_MODE, PTX_MODE_UNI, 0, 0, "vote"},
    {"sync", FIELD_MODE, PTX_MODE_SYNC, 0, 0, "bar"},
    {"sync", FIELD_MODE, PTX_MODE_SYNC, 0, 0, "barrier"},
    {"cta", FIELD_NONE, 0, 0, 78, "bar"},
    {"cta", FIELD_NONE, 0, 0, 78, "barrier"},
    {"idx", FIELD_NONE, 0, 0, 0, "brx"},
    {"param", FIELD_SPACE, PTX_SPACE_PARAM, 70, 77, "cvta"},
    {"satfinite", FIELD_FLAG, PTX_FLAG_SATFINITE, 0, 0, "mma"},
    {"satfinite", FIELD_FLAG, PTX_FLAG_SATFINITE, 0, 0, "wmma"},
    {"arrive", FIELD_COMBINE, PTX_COMBINE_ARRIVE, 0, 0, "mbarrier"},
    {"arrive", FIELD_COMBINE, PTX_COMBINE_ARRIVE, 0, 0, "cp"},

    /* Flags */
    {"ftz", FIELD_FLAG, PTX_FLAG_FTZ, 0, 0, ""},
    {"sat", FIELD_FLAG, PTX_FLAG_SAT, 0, 0, ""},
    {"approx", FIELD_FLAG, PTX_FLAG_APPROX, 0, 0, ""},
    {"full", FIELD_FLAG, PTX_FLAG_FULL, 0, 0, ""},
    {"cc", FIELD_FLAG, PTX_FLAG_CC, 0, 0, ""},
    {"xorsign", FIELD_FLAG, PTX_FLAG_XORSIGN, 0, 0, ""},
    {"abs", FIELD_FLAG, PTX_FLAG_ABS, 0, 0, ""},
    {"relu", FIELD_FLAG, PTX_FLAG_RELU, 0, 0, ""},
    {"shiftamt", FIELD_FLAG, PTX_FLAG_SHIFTAMT, 0, 0, ""},
    {"clamp", FIELD_FLAG, PTX_FLAG_CLAMP, 0, 0, ""},
    {"to", FIELD_FLAG, PTX_FLAG_TO, 0, 0, ""},
    {"nc", FIELD_FLAG, PTX_FLAG_NC, 0, 0, ""},
    {"sync", FIELD_FLAG, PTX_FLAG_SYNC, 0, 0, ""},
    {"aligned", FIELD_FLAG, PTX_FLAG_ALIGNED, 0, 0, ""},
    {"uni", FIELD_FLAG, PTX_FLAG_UNI, 0, 0, ""},
    {"trans", FIELD_FLAG, PTX_FLAG_TRANSPOSE, 0, 0, ""},
    {"parity", FIELD_FLAG, PTX_FLAG_PARITY, 0, 71, ""},
    {"mbarrier", FIELD_FLAG, PTX_FLAG_AFTER_COPIES, 0, 0, ""},
    {"NaN", FIELD_FLAG, PTX_FLAG_NAN, 80, 70, ""},
    {"satfinite", FIELD_FLAG, PTX_FLAG_SATFINITE, 0, 81, ""},

    /* Rounding, comparing and combining */
    {"rn", FIELD_ROUNDING, PTX_ROUND_RN, 0, 0, ""},
    {"rz", FIELD_ROUNDING, PTX_ROUND_RZ, 0, 0, ""},
    {"rm", FIELD_ROUNDING, PTX_ROUND_RM, 0, 0, ""},
    {"rp", FIELD_ROUNDING, PTX_ROUND_RP, 0, 0, ""},
    {"rna", FIELD_ROUNDING, PTX_ROUND_RNA, 0, 0, ""},
    {"rni", FIELD_ROUNDING, PTX_ROUND_RNI, 0, 0, ""},
    {"rzi", FIELD_ROUNDING, PTX_ROUND_RZI, 0, 0, ""},
    {"rmi", FIELD_ROUNDING, PTX_ROUND_RMI, 0, 0, ""},
    {"rpi", FIELD_ROUNDING, PTX_ROUND_RPI, 0, 0, ""},
    {"eq", FIELD_COMPARE, PTX_CMP_EQ, 0, 0, ""},
    {"ne", FIELD_COMPARE, PTX_CMP_NE, 0, 0, ""},
    {"lt", FIELD_COMPARE, PTX_CMP_LT, 0, 0, ""},
    {"le", FIELD_COMPARE, PTX_CMP_LE, 0, 0, ""},
    {"gt", FIELD_COMPARE, PTX_CMP_GT, 0, 0, ""},
    {"ge", FIELD_COMPARE, PTX_CMP_GE, 0, 0, ""},
    {"equ", FIELD_COMPARE, PTX_CMP_EQU, 0, 0, ""},
    {"neu", FIELD_COMPARE, PTX_CMP_NEU, 0, 0, ""},
    {"ltu", FIELD_COMPARE, PTX_CMP_LTU, 0, 0, ""},
    {"leu", FIELD_COMPARE, PTX_CMP_LEU, 0, 0, ""},
    {"gtu", FIELD_COMPARE, PTX_CMP_GTU, 0, 0, ""},
    {"geu", FIELD_COMPARE, PTX_CMP_GEU, 0, 0, ""},
    {"num", FIELD_COMPARE, PTX_CMP_NUM, 0, 0, ""},
    {"nan", FIELD_COMPARE, PTX_CMP_NAN, 0, 0, ""},
    {"ls", FIELD_COMPARE, PTX_CMP_LE, 0, 0, ""},
    {"hs", FIELD_COMPARE, PTX_CMP_GE, 0, 0, ""},
    {"and", FIELD_COMBINE, PTX_COMBINE_AND, 0, 0, ""},
    {"or", FIELD_COMBINE, PTX_COMBINE_OR, 0, 0, ""},
    {"xor", FIELD_COMBINE, PTX_COMBINE_XOR, 0, 0, ""},
    {"add", FIELD_COMBINE, PTX_COMBINE_ADD, 0, 0, ""},
    {"min", FIELD_COMBINE, PTX_COMBINE_MIN, 0, 0, ""},
    {"max", FIELD_COMBINE, PTX_COMBINE_MAX, 0, 0, ""},
    {"inc", FIELD_COMBINE, PTX_COMBINE_INC, 0, 0, ""},
    {"dec", FIELD_COMBINE, PTX_COMBINE_DEC, 0, 0, ""},
    {"exch", FIELD_COMBINE, PTX_COMBINE_EXCH, 0, 0, ""},
    {"cas", FIELD_COMBINE, PTX_COMBINE_CAS, 0, 0, ""},
    {"popc", FIELD_COMBINE, PTX_COMBINE_POPC, 0, 0, ""},
    {"arrive_drop", FIELD_COMBINE, PTX_COMBINE_DROP, 0, 0, ""},
    {"test_wait", FIELD_COMBINE, PTX_COMBINE_TEST, 0, 0, ""},
    {"try_wait", FIELD_COMBINE, PTX_COMBINE_TEST, 90, 78, ""},

    /* Variants */
    {"lo", FIELD_MODE, PTX_MODE_LO, 0, 0, ""},
    {"hi", FIELD_MODE, PTX_MODE_HI, 0, 0, ""},
    {"wide", FIELD_MODE, PTX_MODE_WIDE, 0, 0, ""},
    {"up", FIELD_MODE, PTX_MODE_UP, 0, 0, ""},
    {"down", FIELD_MODE, PTX_MODE_DOWN, 0, 0, ""},
    {"bfly", FIELD_MODE, PTX_MODE_BFLY, 0, 0, ""},
    {"idx", FIELD_MODE, PTX_MODE_IDX, 0, 0, ""},
    {"all", FIELD_MODE, PTX_MODE_ALL, 0, 0, ""},
    {"any", FIELD_MODE, PTX_MODE_ANY, 0, 0, ""},
    {"ballot", FIELD_MODE, PTX_MODE_BALLOT, 0, 0, ""},
    {"arrive", FIELD_MODE, PTX_MODE_ARRIVE, 0, 0, ""},
    {"1d", FIELD_MODE, PTX_MODE_1D, 0, 0, ""},
    {"2d", FIELD_MODE, PTX_MODE_2D, 0, 0, ""},
    {"f4e", FIELD_MODE, PTX_MODE_F4E, 0, 0, ""},
    {"b4e", FIELD_MODE, PTX_MODE_B4E, 0, 0, ""},
    {"rc8", FIELD_MODE, PTX_MODE_RC8, 0, 0, ""},
    {"ecl", FIELD_MODE, PTX_MODE_ECL, 0, 0, ""},
    {"ecr", FIELD_MODE, PTX_MODE_ECR, 0, 0, ""},
    {"rc16", FIELD_MODE, PTX_MODE_RC16, 0, 0, ""},
    {"finite", FIELD_MODE, PTX_MODE_FINITE, 0, 0, ""},
    {"infinite", FIELD_MODE, PTX_MODE_INFINITE, 0, 0, ""},
    {"number", FIELD_MODE, PTX_MODE_NUMBER, 0, 0, ""},
    {"notanumber", FIELD_MODE, PTX_MODE_NOTANUMBER, 0, 0, ""},
    {"normal", FIELD_MODE, PTX_MODE_NORMAL, 0, 0, ""},
    {"subnormal", FIELD_MODE, PTX_MODE_SUBNORMAL, 0, 0, ""},
    {"l", FIELD_MODE, PTX_MODE_LEFT, 0, 0, ""},
    {"r", FIELD_MODE, PTX_MODE_RIGHT, 0, 0, ""},
    {"red", FIELD_MODE, PTX_MODE_REDUCE, 0, 0, ""},

    /* Memory */
    {"global", FIELD_SPACE, PTX_SPACE_GLOBAL, 0, 0, ""},
    {"shared", FIELD_SPACE, PTX_SPACE_SHARED, 0, 0, ""},
    {"const", FIELD_SPACE, PTX_SPACE_CONST, 0, 0, ""},
    {"local", FIELD_SPACE, PTX_SPACE_LOCAL, 0, 0, ""},
    {"param", FIELD_SPACE, PTX_SPACE_PARAM, 0, 0, ""},
    {"shared::cta", FIELD_SPACE, PTX_SPACE_SHARED, 30, 78, ""},
    {"param::entry", FIELD_SPACE, PTX_SPACE_PARAM, 0, 83, ""},
    {"param::func", FIELD_SPACE, PTX_SPACE_PARAM, 0, 83, ""},
    {"volatile", FIELD_ORDER, PTX_ORDER_VOLATILE, 0, 0, ""},
    {"relaxed", FIELD_ORDER, PTX_ORDER_RELAXED, 70, 60, ""},
    {"acquire", FIELD_ORDER, PTX_ORDER_ACQUIRE, 70, 60, ""},
    {"release", FIELD_ORDER, PTX_ORDER_RELEASE, 70, 60, ""},
    {"acq_rel", FIELD_ORDER, PTX_ORDER_ACQ_REL, 70, 60, ""},
    {"sc", FIELD_ORDER, PTX_ORDER_SC, 70, 60, ""},
    {"cta", FIELD_SCOPE, PTX_SCOPE_CTA, 0, 0, ""},
    {"gpu", FIELD_SCOPE, PTX_SCOPE_GPU, 0, 0, ""},
    {"sys", FIELD_SCOPE, PTX_SCOPE_SYS, 0, 0, ""},
    {"gl", FIELD_SCOPE, PTX_SCOPE_GPU, 0, 0, ""},
    {"cluster", FIELD_SCOPE, PTX_SCOPE_CTA, 90, 78, ""},
    {"v2", FIELD_VECTOR, 2, 0, 0, ""},
    {"v4", FIELD_VECTOR, 4, 0, 0, ""},
    {"v8", FIELD_VECTOR, 8, 0, 0, ""},
    {"x1", FIELD_VECTOR, 1, 0, 0, ""},
    {"x2", FIELD_VECTOR, 2, 0, 0, ""},
    {"x4", FIELD_VECTOR, 4, 0, 0, ""},

    /* Hints and defaults */
    {"wrap", FIELD_NONE, 0, 0, 0, ""},
    {"noftz", FIELD_NONE, 0, 0, 0, ""},
    {"warp", FIELD_NONE, 0, 0, 0, ""},
    {"mask", FIELD_NONE, 0, 0, 0, ""},
    {"mmio", FIELD_NONE, 0, 0, 0, ""},
    {"ca", FIELD_NONE, 0, 0, 0, ""},
    {"cg", FIELD_NONE, 0, 0, 0, ""},
    {"cs", FIELD_NONE, 0, 0, 0, ""},
    {"lu", FIELD_NONE, 0, 0, 0, ""},
    {"cv", FIELD_NONE, 0, 0, 0, ""},
    {"wb", FIELD_NONE, 0, 0, 0, ""},
    {"wt", FIELD_NONE, 0, 0, 0, ""},
    {"L1", FIELD_NONE, 0, 0, 0, ""},
    {"L2", FIELD_NONE, 0, 0, 0, ""},
    {"L2::evict_last", FIELD_NONE, 0, 0, 0, ""},
    {"L2::evict_normal", FIELD_NONE, 0, 0, 0, ""},
    {"weak", FIELD_NONE, 0, 70, 60, ""},
    {"L1::evict_normal", FIELD_NONE, 0, 70, 74, ""},
    {"L1::evict_unchanged", FIELD_NONE, 0, 70, 74, ""},
    {"L1::evict_first", FIELD_NONE, 0, 70, 74, ""},
    {"L1::evict_last", FIELD_NONE, 0, 70, 74, ""},
    {"L1::no_allocate", FIELD_NONE, 0, 70, 74, ""},
    {"L2::64B", FIELD_NONE, 0, 75, 74, ""},
    {"L2::128B", FIELD_NONE, 0, 75, 74, ""},
    {"L2::256B", FIELD_NONE, 0, 80, 74, ""},
};

/* Words that only choose among an instruction's forms, or that matrix.c reads. */
static const char plain_words[] =
    "init|inval|noComplete|noinc|async|commit_group|wait_group|wait_all|load|store|mma|a|b|c|d|row|col|m8n8|m8n8k4|"
    "m8n8k16|m16n8k4|m16n8k8|m16n8k16|m16n8k32|m16n16k8|m16n16k16|m32n8k16|m8n32k16";

typedef struct {
    const char *feature;
    const char *instruction; // the one to which a modifier belongs, or NULL for any
    const char *words;
} Missing;

static const Missing missing_instructions[] = {
    {"tensor cores for groups of warps", NULL, "wgmma|tcgen05|setmaxnreg"},
    {"bulk copies", NULL, "tensormap|elect"},
    {"clusters", NULL, "mapa|getctarank|clusterlaunchcontrol"},
    {"dependent launches", NULL, "griddepcontrol"},
    {"memory of several GPUs", NULL, "multimem"},
    {"cache policies", NULL, "createpolicy|applypriority|discard"},
    {"stack memory of variable size", NULL, "alloca|stacksave|stackrestore"},
    {"surfaces", NULL, "suld|sust|sured|suq"},
    {"texture gathers and queries", NULL, "tld4|txq|istypep"},
    {"video instructions", NULL,
     "vadd|vsub|vabsdiff|vmin|vmax|vshl|vshr|vmad|vset|vadd2|vsub2|vavrg2|vabsdiff2|vmin2|vmax2|vset2|"
     "vadd4|vsub4|vavrg4|vabsdiff4|vmin4|vmax4|vset4"},
};

static const Missing missing_modifiers[] = {
    {"clusters", NULL, "shared::cluster|sync_restrict::shared::cta|sync_restrict::shared::cluster|mbarrier_init"},
    {"clusters", "barrier", "cluster"},
    {"bulk copies", NULL, "bulk|proxy|tensormap|expect_tx|complete_tx"},
    {"the count in an arrival's state", "mbarrier", "pending_count"},
    {"clusters", "st", "async"},
    {"clusters", "red", "async"},
    {"sparse matrices", "mma", "sp|sp::ordered_metadata"},
    {"integers of fewer than 8 bits", NULL, "s4|u4|b1|m8n8k32|m8n8k128|m16n8k64|m16n8k128|m16n8k256"},
    {"other roundings than .rn", "mma", "rz|rm|rp"},
    {"other roundings than .rn", "wmma", "rz|rm|rp"},
    {"cache policies", NULL, "L2::cache_hint"},
    {"128-bit values", NULL, "b128"},
    {"floats of 8 bits or fewer", NULL, "e4m3|e5m2|e4m3x2|e5m2x2|e2m1x2|e2m3x2|e3m2x2|ue8m0x2|e4m3x4|e5m2x4"},
    {"instructions newer than sm_90", NULL, "f32x2|rs"},
    {"tensor cores for groups of warps", "fma", "oob"},
    {"packing conversions", "cvt", "pack"},
    {"a predicate result", "lop3", "and|or"},
    {"atomics on vectors and bfloat16", "atom", "v2|v4|v8|bf16|bf16x2"},
    {"atomics on vectors and bfloat16", "red", "v2|v4|v8|bf16|bf16x2"},
    {"3D, layered, cube, mipmapped and half-precision textures", "tex",
     "3d|a1d|a2d|cube|acube|2dms|a2dms|base|level|grad|f16|f16x2"},
};

const Modifier *ptx_find_modifier(const char *instruction, const char *name) {
    for (size_t i = 0; i < COUNT_OF(modifiers); i++) {
        const Modifier *m = &modifiers[i];
        if (strcmp(m->name, name) == 0 && (!m->only_for[0] || strcmp(m->only_for, instruction) == 0))
            return m;
    }
    static const Modifier plain = {.field = FIELD_NONE};
    return ptx_among(name, plain_words, strlen(plain_words)) ? &plain : NULL;
}

bool ptx_among(const char *word, const char *choices, size_t length) {
    size_t word_length = strlen(word);
    for (const char *end = choices + length; choices < end;) {
        const char *bar = memchr(choices, '|', (size_t)(end - choices));
        size_t choice_length = (size_t)((bar ? bar : end) - choices);
        if (choice_length == word_length && memcmp(choices, word, word_length) == 0)
            return true;
        choices += choice_length + 1;
    }
    return false;
}

static const char *find_missing(const Missing *table, size_t count, const char *instruction, const char *word) {
    for (const Missing *row = table; row < table + count; row++)
        if ((!row->instruction || strcmp(row->instruction, instruction) == 0) &&
            ptx_among(word, row->words, strlen(row->words)))
            return row->feature;
    return NULL;
}

const char *ptx_missing_instruction(const char *name) {
    return find_missing(missing_instructions, COUNT_OF(missing_instructions), name, name);
}

const char *ptx_missing_modifier(const char *instruction, const char *name) {
    return find_missing(missing_modifiers, COUNT_OF(missing_modifiers), instruction, name);
}
