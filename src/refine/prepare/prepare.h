/* Rewrites a pair into one that is easier to prove. Each step leaves the source as it was or more
 * defined, and the target as it was or less, so a proof of the new pair is one of the old. A
 * counterexample is not. */
#ifndef SELCHECK_REFINE_PREPARE_PREPARE_H
#define SELCHECK_REFINE_PREPARE_PREPARE_H

#include "ir/assumptions.h"
#include "ir/edit/draft.h"

typedef struct Preparation {
    Arena *arena;
    const Function *source, *target; /* those that were given, unless a step has changed them */
    Assumptions assumes;
} Preparation;

Preparation prepare_pair(Arena *arena, const Function *source, const Function *target);

/* Unordered atomics as loads and stores. Only a proof of the whole pair checks their atomicity. */
Preparation with_unordered_accesses(Preparation preparation);

/* The steps. */
void drop_round_trips(Preparation *preparation);
void drop_inferred_attributes(Preparation *preparation);
void share_callee_attributes(Preparation *preparation);
void call_through_addresses(Preparation *preparation);
void forward_call_slots(Preparation *preparation);
void answer_constant_queries(Preparation *preparation);
void elide_allocations(Preparation *preparation);
void use_plainer_functions(Preparation *preparation);
void mark_string_arguments(Preparation *preparation);
void mark_parsed_strings(Preparation *preparation);
void mark_allocations(Preparation *preparation);
void read_constants_in_place(Preparation *preparation);

#endif
