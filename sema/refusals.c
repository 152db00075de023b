/* The functions that CUDA has, or had, and minicu lacks, and those of the host that kernels often try: each is refused
 * by name, and not as an unknown one. */
#include "sema/builtins.h"

#include "support/text.h"

#include <string.h>

typedef struct Refusal {
    const char *names; // separated by spaces; one that ends in `*` stands for all that start so
    const char *advice;
} Refusal;

static const Refusal refusals[] = {
    {"__shfl", "CUDA has removed it, so write '__shfl_sync(0xffffffff, value, lane)'"},
    {"__shfl_up", "CUDA has removed it, so write '__shfl_up_sync(0xffffffff, value, delta)'"},
    {"__shfl_down", "CUDA has removed it, so write '__shfl_down_sync(0xffffffff, value, delta)'"},
    {"__shfl_xor", "CUDA has removed it, so write '__shfl_xor_sync(0xffffffff, value, lanes)'"},
    {"__ballot", "CUDA has removed it, so write '__ballot_sync(0xffffffff, predicate)'"},
    {"__any", "CUDA has removed it, so write '__any_sync(0xffffffff, predicate)'"},
    {"__all", "CUDA has removed it, so write '__all_sync(0xffffffff, predicate)'"},
    {"malloc free calloc realloc alloca __nv_aligned_device_malloc cudaMalloc cudaFree",
     "device code cannot allocate, so pass the kernel a buffer from the host"},
    {"cudaDevice* cudaGet* cudaMem* cudaStream* cudaEvent*", "the runtime API is for host code"},
    {"rand srand random drand48 srand48",
     "it is a host function, so write a small generator or pass in random numbers"},
    {"cout cerr clog endl puts putchar fprintf sprintf snprintf fflush stdout stderr",
     "it is for host code, and a kernel prints with 'printf'"},
    {"exit abort", "it is a host function, and a kernel stops with 'return', 'assert' or '__trap'"},
    {"strlen strcmp strncmp strcpy strncpy strcat strchr strstr memcmp memmove atoi atof toupper tolower isalpha "
     "isdigit "
     "qsort scanf fopen time sleep usleep",
     "it is a host function, so write a __device__ one"},
    {"vector string", "the standard library's containers are for host code, so pass a pointer and a length"},
    {"curand*", "there is no cuRAND, so write a small generator or pass in random numbers"},
    {"cublas* cufft* cusparse* thrust cub", "CUDA's libraries are not available"},
    {"cooperative_groups thread_group thread_block thread_block_tile grid_group coalesced_group",
     "use '__syncthreads', '__syncwarp' and the shuffles"},
    {"nvcuda wmma", "there are no tensor cores"},
    {"__nv_bfloat* nv_bfloat* __bfloat* __float2bfloat* __floats2bfloat* __nv_fp8*", "use '__half' or 'float'"},
    {"cuComplex cuFloatComplex cuDoubleComplex make_cuComplex make_cuFloatComplex make_cuDoubleComplex",
     "use 'float2' or a struct of your own"},
    {"tex3D* tex1DL* tex2DL* tex1DGrad tex2DGrad tex2Dgather texCubemap*",
     "textures are read with 'tex1Dfetch', 'tex1D' and 'tex2D'"},
    {"surf1D* surf2D* surf3D* surfCubemap* cudaSurfaceObject_t", "write to a buffer instead of a surface"},
    {"__pipeline_* memcpy_async", "copy with plain loads and stores"},
    {"j0 j0f j1 j1f jn jnf y0f y1f yn ynf cyl_bessel_i*", "the math library has no Bessel functions"},
    {"erfcx erfcxf remquo remquof normf rnorm rnormf __fns __dp2a* __vabs* __vadd* __vavg* __vcmp* __vhadd* __vmax* "
     "__vmin* __vneg* __vsad* __vset* __vsub* __vib* __vim* __via* __hcmadd __hfma_relu __hfma2_relu __nv_atomic_* "
     "__cvta_* __isGlobal __isShared __isConstant __isLocal __isGridConstant __cluster* __brkpt __prof_trigger "
     "__barrier_sync* __ldcg __ldcv __stwt",
     NULL},
};

static bool is_listed(const char *names, const char *name) {
    while (*names) {
        size_t length = strcspn(names, " *");
        if (strncmp(names, name, length) == 0 && (names[length] == '*' || name[length] == '\0'))
            return true;
        names += length;
        names += strspn(names, " *");
    }
    return false;
}

const char *builtin_refusal(Arena *arena, const char *name) {
    for (size_t i = 0; i < COUNT_OF(refusals); i++) {
        if (!is_listed(refusals[i].names, name))
            continue;
        Text message = {.arena = arena};
        text_printf(&message, "'%s' is not supported", name);
        if (refusals[i].advice)
            text_printf(&message, "; %s", refusals[i].advice);
        return text_string(&message);
    }
    return NULL;
}
