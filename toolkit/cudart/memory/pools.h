/* Memory whose life is ordered in a stream: that of pools, and that of graphs' nodes. */
#ifndef MINICU_TOOLKIT_CUDART_MEMORY_POOLS_H
#define MINICU_TOOLKIT_CUDART_MEMORY_POOLS_H

#include "toolkit/cudart/cudart.h"

struct CUmemPoolHandle_st {
    Handle handle;
    uint64_t limit; // 0 is none
    uint64_t release_threshold;
    int reuses[cudaMemPoolReuseAllowInternalDependencies + 1]; // by attribute; they are only read back
    uint64_t peers;                                            // the other devices that may use its memory
    uint64_t used, most_used, reserved, most_reserved;
};

/* One allocation from a pool. */
typedef struct Loan {
    MinicuAddress address; // the key in the runtime's tree
    uint64_t size;
    cudaMemPool_t pool;
    bool is_live;   // it counts as used, and the program may free it
    unsigned nodes; // of graphs, that allocate or free it
} Loan;

/* ---- memory/pools.c ---- */

/* A pool of the device's own, which is made at its first use. */
cudaMemPool_t pools_own(Call *call, Device *device, cudaMemPool_t *pool);

/* Notes memory that has just been allocated. It is not live yet. */
Loan *pools_lend(Call *call, cudaMemPool_t pool, MinicuAddress address, uint64_t size);
Loan *pools_find(Runtime *runtime, const void *pointer); // or NULL
void pools_forget(Runtime *runtime, Loan *loan);
void pools_set_live(Loan *loan, bool is_live);

void pools_trim(cudaMemPool_t pool, uint64_t bytes_to_keep);
void pools_get(Call *call, cudaMemPool_t pool, enum cudaMemPoolAttr attribute, void *value);
void pools_set(Call *call, cudaMemPool_t pool, enum cudaMemPoolAttr attribute, const void *value);

/* The device that the properties name, or NULL after a failure of the call. */
Device *pools_device(Call *call, const struct cudaMemPoolProps *properties);
void pools_grant(Call *call, cudaMemPool_t pool, const struct cudaMemAccessDesc *accesses, size_t count);

/* ---- memory/graph_memory.c ---- */

/* Sets `dptr`, and holds it for the node. */
bool graph_memory_reserve(Call *call, struct cudaMemAllocNodeParams *allocation);

/* One more node names that memory, or one fewer does. */
bool graph_memory_hold(Call *call, const void *pointer);
void graph_memory_let_go(Call *call, const void *pointer);

/* A launch has come to the node that allocates it, or to one that frees it. */
void graph_memory_begin(Call *call, const void *pointer);
void graph_memory_end(Call *call, const void *pointer);

bool graph_memory_is_live(Runtime *runtime, const void *pointer);

#endif
