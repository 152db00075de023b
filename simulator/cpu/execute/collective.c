/* The instructions that a warp's lanes execute together: shfl, vote, match, redux and bar.warp.sync.
 *
 * Each waits until all live lanes of its member mask have reached one of the same kind with the same mask, which need
 * not be the same instruction. So each lane has its own operands. */
#include "simulator/cpu/execute/collective.h"

#include "simulator/cpu/faults/fault.h"

/* The lanes that take part in one execution. */
typedef struct {
    CpuLanes lanes, members;
    uint32_t site;
    const CpuGroup *groups; /* that hold them, and perhaps other lanes */
    uint32_t group_count;
} Meeting;

typedef struct {
    uint32_t value[CPU_WARP_SIZE], high[CPU_WARP_SIZE], lane[CPU_WARP_SIZE], clamp[CPU_WARP_SIZE];
    uint32_t result[CPU_WARP_SIZE], flag[CPU_WARP_SIZE];
    uint8_t source[CPU_WARP_SIZE];
} Exchange;

static void merge(LaneU32 *to, const LaneU32 *from, CpuLanes lanes) {
    if (lanes == CPU_ALL_LANES) {
        __builtin_memcpy(to, from, CPU_ROW_SIZE);
        return;
    }
    CPU_EACH_OF(lane, lanes) {
        to[lane] = from[lane];
    }
}

static void collect_operands(const CpuWarp *warp, const Meeting *meeting, const PtxInstruction *instruction,
                             Exchange *exchange) {
    for (const CpuGroup *group = meeting->groups; group < meeting->groups + meeting->group_count; group++) {
        CpuLanes lanes = group->lanes & meeting->lanes;
        const LaneU32 *value = cpu_exit_operand(warp, group->block, CPU_COLLECTIVE_VALUE);
        if (instruction->opcode == PTX_OP_MATCH) {
            bool is_wide = instruction->type == PTX_B64;
            CPU_EACH_OF(lane, lanes) {
                exchange->value[lane] = value[is_wide ? 2 * lane : lane];
                exchange->high[lane] = is_wide ? value[2 * lane + 1] : 0;
            }
        } else {
            merge(exchange->value, value, lanes);
        }
        if (instruction->opcode == PTX_OP_SHFL) {
            merge(exchange->lane, cpu_exit_operand(warp, group->block, CPU_COLLECTIVE_LANE), lanes);
            merge(exchange->clamp, cpu_exit_operand(warp, group->block, CPU_COLLECTIVE_CLAMP), lanes);
        }
    }
}

static void deliver_results(const CpuWarp *warp, const Meeting *meeting, const Exchange *exchange) {
    for (const CpuGroup *group = meeting->groups; group < meeting->groups + meeting->group_count; group++) {
        const uint32_t *operands = group->block->last->operand;
        CpuLanes lanes = group->lanes & meeting->lanes;
        if (operands[CPU_COLLECTIVE_RESULT])
            merge(cpu_exit_operand(warp, group->block, CPU_COLLECTIVE_RESULT), exchange->result, lanes);
        if (operands[CPU_COLLECTIVE_FLAG])
            merge(cpu_exit_operand(warp, group->block, CPU_COLLECTIVE_FLAG), exchange->flag, lanes);
    }
}

static void shuffle(PtxMode mode, CpuLanes lanes, Exchange *exchange) {
    CPU_EACH_OF(lane, lanes) {
        CpuShuffleSource source = cpu_shuffle_source(mode, lane, exchange->lane[lane], exchange->clamp[lane]);
        exchange->source[lane] = (uint8_t)source.lane;
        exchange->result[lane] = lanes >> source.lane & 1 ? exchange->value[source.lane] : 0;
        exchange->flag[lane] = source.flag;
    }
}

static uint32_t vote(PtxMode mode, CpuLanes lanes, const Exchange *exchange) {
    CpuLanes ballot = 0;
    CPU_EACH_OF(lane, lanes) {
        ballot |= (exchange->value[lane] & 1) << lane;
    }
    return cpu_vote_result(mode, lanes, ballot);
}

static void match(PtxMode mode, CpuLanes lanes, Exchange *exchange) {
    for (CpuLanes left = lanes, alike; left; left &= ~alike) {
        unsigned first = cpu_first_lane(left);
        alike = 0;
        CPU_EACH_OF(lane, left) {
            if (exchange->value[lane] == exchange->value[first] && exchange->high[lane] == exchange->high[first])
                alike |= 1U << lane;
        }
        CPU_EACH_OF(lane, alike) {
            exchange->result[lane] = mode == PTX_MODE_ANY || alike == lanes ? alike : 0;
            exchange->flag[lane] = alike == lanes ? CPU_TRUE : 0;
        }
    }
}

static uint32_t reduce(const PtxInstruction *instruction, CpuLanes lanes, const Exchange *exchange) {
    uint32_t total = exchange->value[cpu_first_lane(lanes)];
    uint32_t sign = instruction->type == PTX_S32 ? 0x80000000 : 0;
    CPU_EACH_OF(lane, lanes & (lanes - 1)) {
        uint32_t value = exchange->value[lane];
        switch (instruction->combine) {
        case PTX_COMBINE_AND: total &= value; break;
        case PTX_COMBINE_OR: total |= value; break;
        case PTX_COMBINE_XOR: total ^= value; break;
        case PTX_COMBINE_MIN: total = (value ^ sign) < (total ^ sign) ? value : total; break;
        case PTX_COMBINE_MAX: total = (value ^ sign) > (total ^ sign) ? value : total; break;
        case PTX_COMBINE_ADD: total += value; break;
        case PTX_COMBINE_NONE:
        case PTX_COMBINE_INC:
        case PTX_COMBINE_DEC:
        case PTX_COMBINE_EXCH:
        case PTX_COMBINE_CAS:
        case PTX_COMBINE_ARRIVE:
        case PTX_COMBINE_DROP:
        case PTX_COMBINE_TEST:
        case PTX_COMBINE_POPC: UNREACHABLE();
        }
    }
    return total;
}

static void give_all(uint32_t value, Exchange *exchange) {
    CPU_EACH_LANE(lane) {
        exchange->result[lane] = exchange->flag[lane] = value;
    }
}

static void compute_results(const PtxInstruction *instruction, CpuLanes lanes, Exchange *exchange) {
    // clang-format off
    switch (instruction->opcode) {
    case PTX_OP_SHFL: shuffle(instruction->mode, lanes, exchange); break;
    case PTX_OP_VOTE: give_all(vote(instruction->mode, lanes, exchange), exchange); break;
    case PTX_OP_MATCH: match(instruction->mode, lanes, exchange); break;
    case PTX_OP_REDUX: give_all(reduce(instruction, lanes, exchange), exchange); break;
    case PTX_ANY_VALUE_OPCODE: case PTX_OP_MOV: case PTX_OP_CVTA: case PTX_OP_ISSPACEP: case PTX_OP_LD:
    case PTX_OP_ST: case PTX_OP_ATOM: case PTX_OP_RED: case PTX_OP_TEX: case PTX_OP_ACTIVEMASK: case PTX_OP_BAR:
    case PTX_OP_BAR_WARP: case PTX_OP_FENCE: case PTX_OP_BRA: case PTX_OP_BRX: case PTX_OP_CALL: case PTX_OP_RET:
    case PTX_OP_EXIT: case PTX_OP_TRAP: case PTX_OP_NANOSLEEP: case PTX_OP_NOP: case PTX_OP_UNSUPPORTED:
    case PTX_OP_COUNT: case PTX_ANY_MATRIX_OPCODE: case PTX_ANY_ASYNC_OPCODE:
        UNREACHABLE();
    }
    // clang-format on
}

static void execute(CpuWarp *warp, const Meeting *meeting) {
    const PtxInstruction *instruction = cpu_instruction_at(warp->launch, meeting->site);
    Exchange exchange;
    if (!cpu_collective_only_waits(instruction->opcode)) {
        collect_operands(warp, meeting, instruction, &exchange);
        compute_results(instruction, meeting->lanes, &exchange);
        deliver_results(warp, meeting, &exchange);
    }
    if (warp->launch->observers.count) {
        CpuActor actor = cpu_actor(warp, meeting->lanes, meeting->site);
        CpuWarpSync sync = {meeting->members, instruction->opcode == PTX_OP_SHFL ? exchange.source : NULL};
        CPU_NOTIFY(&warp->launch->observers, warp_sync, &actor, &sync);
    }
}

static CpuLanes lanes_with_mask(const CpuWarp *warp, const CpuGroup *group, CpuLanes members) {
    const LaneU32 *masks = cpu_exit_operand(warp, group->block, CPU_COLLECTIVE_MEMBERS);
    uint32_t differences = 0;
    CPU_EACH_LANE(lane) {
        differences |= masks[lane] ^ members;
    }
    CpuLanes lanes = group->lanes;
    CPU_EACH_OF(lane, differences ? group->lanes : 0) {
        lanes &= ~((CpuLanes)(masks[lane] != members) << lane);
    }
    return lanes;
}

bool cpu_collective_try(CpuWarp *warp, const CpuGroup *group) {
    const CpuInstruction *last = group->block->last;
    const LaneU32 *masks = cpu_exit_operand(warp, group->block, CPU_COLLECTIVE_MEMBERS);
    bool has_mask = last->operand[CPU_COLLECTIVE_MEMBERS] != 0; // before sm_70, whichever lanes are there take part
    CpuLanes members = has_mask ? masks[cpu_first_lane(group->lanes)] : group->lanes;
    if ((members & warp->live) == group->lanes &&
        (!has_mask || lanes_with_mask(warp, group, members) == group->lanes)) {
        execute(warp, &(Meeting){group->lanes, members, last->site, group, 1});
        return true;
    }

    CpuLanes outsiders = 0;
    CPU_EACH_OF(lane, group->lanes) {
        outsiders |= ~masks[lane] & 1U << lane;
    }
    if (outsiders)
        cpu_fault_printf(warp, last->site, outsiders, MINICU_FINDING_BARRIER,
                         " is lane %u of its warp, and so is missing from its own mask 0x%08x",
                         cpu_first_lane(outsiders), masks[cpu_first_lane(outsiders)]);
    return false;
}

static bool is_same_kind(const PtxInstruction *a, const PtxInstruction *b) {
    return a->opcode == b->opcode && a->mode == b->mode && a->type == b->type && a->combine == b->combine;
}

/* Those that wait for the same thing as `lane` of `group`. */
static Meeting find_meeting(const CpuWarp *warp, const CpuGroup *group, unsigned lane) {
    Meeting meeting = {.members = cpu_exit_operand(warp, group->block, CPU_COLLECTIVE_MEMBERS)[lane],
                       .site = group->block->last->site,
                       .groups = warp->groups,
                       .group_count = warp->group_count};
    const PtxInstruction *instruction = cpu_instruction_at(warp->launch, meeting.site);
    for (const CpuGroup *other = warp->groups; other < warp->groups + warp->group_count; other++)
        if (other->state == CPU_GROUP_AT_COLLECTIVE &&
            is_same_kind(instruction, cpu_instruction_at(warp->launch, other->block->last->site)))
            meeting.lanes |= lanes_with_mask(warp, other, meeting.members);
    return meeting;
}

static void let_go(CpuWarp *warp, CpuLanes lanes) {
    CpuGroup groups[CPU_WARP_SIZE];
    uint32_t count = warp->group_count;
    __builtin_memcpy(groups, warp->groups, count * sizeof *groups);
    warp->group_count = 0;
    for (const CpuGroup *group = groups; group < groups + count; group++) {
        cpu_warp_park(warp, group->block, group->frame, group->lanes & ~lanes, group->state);
        cpu_warp_park(warp, group->block->next, group->frame, group->lanes & lanes, CPU_GROUP_READY);
    }
}

void cpu_collective_review(CpuWarp *warp) {
    CpuLanes reviewed = 0, done = 0;
    for (const CpuGroup *group = warp->groups; group < warp->groups + warp->group_count; group++) {
        while (group->state == CPU_GROUP_AT_COLLECTIVE && group->lanes & ~reviewed) {
            warp->frame = group->frame;
            Meeting meeting = find_meeting(warp, group, cpu_first_lane(group->lanes & ~reviewed));
            reviewed |= meeting.lanes;
            if ((meeting.members & warp->live) == meeting.lanes) {
                execute(warp, &meeting);
                done |= meeting.lanes;
            }
        }
    }
    if (done)
        let_go(warp, done);
}
