#include "refine/prepare/prepare.h"

Preparation prepare_pair(Arena *arena, const Function *source, const Function *target)
{
    Preparation preparation = {arena, source, target, 0};
    drop_inferred_attributes(&preparation);
    use_plainer_functions(&preparation);
    mark_string_arguments(&preparation);
    mark_parsed_strings(&preparation);
    mark_allocations(&preparation);
    read_constants_in_place(&preparation);
    elide_allocations(&preparation);
    drop_round_trips(&preparation);
    forward_call_slots(&preparation);
    answer_constant_queries(&preparation);
    call_through_addresses(&preparation);
    share_callee_attributes(&preparation);
    return preparation;
}
