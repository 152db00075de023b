/* Atomic adds that a worker holds back. */
#include "simulator/cpu/execute/counting.h"

void cpu_count_later(CpuWorker *worker, unsigned char *origin, const uint32_t *delta, const LaneU32 *addends,
                     CpuLanes lanes) {
    if (!worker->counters)
        worker->counters = arena_alloc(&worker->arena, sizeof *worker->counters);
    CpuCounters *counters = worker->counters;
    CPU_EACH_OF(lane, lanes) {
        LaneU32 *word = (LaneU32 *)(origin + delta[lane]);
        uint16_t index = (uintptr_t)word / sizeof *word % CPU_COUNTERS;
        CpuCounter *counter = &counters->items[index];
        if (counter->word != word) {
            if (counter->word)
                __atomic_fetch_add(counter->word, counter->sum, __ATOMIC_SEQ_CST);
            else
                counters->used[counters->used_count++] = index;
            *counter = (CpuCounter){word, 0};
        }
        counter->sum += addends[lane];
    }
}

void cpu_counting_flush(CpuWorker *worker) {
    CpuCounters *counters = worker->counters;
    while (counters && counters->used_count) {
        CpuCounter *counter = &counters->items[counters->used[--counters->used_count]];
        __atomic_fetch_add(counter->word, counter->sum, __ATOMIC_SEQ_CST);
        counter->word = NULL;
    }
}

/* Loads and stores reach an allocation only through their half of `worker->recent`, and atomics through the other. */
void cpu_counting_note(CpuWorker *worker, CpuRecent *recent) {
    if (!worker->launch->program->counts)
        return;
    CpuRecent *plain = worker->recent, *atomic = plain + CPU_RECENT_REGIONS;
    if (recent >= atomic) {
        recent->may_count_later = true;
        for (unsigned i = 0; i < CPU_RECENT_REGIONS; i++)
            recent->may_count_later &= plain[i].region != recent->region;
        return;
    }
    cpu_counting_flush(worker);
    for (unsigned i = 0; i < CPU_RECENT_REGIONS; i++)
        atomic[i].may_count_later &= atomic[i].region != recent->region;
}
