/* Instructions on whole values, and the attributes of one lane. */
#include "floating.h"

Lane keep_promises(Run *run, const Attributes *attributes, Type type, Lane lane)
{
    uint64_t ones = all_ones(type.width);
    undefined_if(run, attributes->dereferenceable &&
                          !within_object(run, lane, attributes->dereferenceable));
    bool broken = (attributes->nonnull && !lane.bits) ||
                  (attributes->align && lane.bits % attributes->align) ||
                  (attributes->excluded_classes &&
                   attributes->excluded_classes & float_class(lane.bits, type.width)) ||
                  (attributes->has_range && ((lane.bits - attributes->low) & ones) >=
                                                ((attributes->high - attributes->low) & ones));
    return broken ? poison : lane;
}

static Value bitcast(Type to, Type from, const Value *value)
{
    Value result = {0};
    for (int bit = 0; bit < to.width * to.lanes; bit++) {
        Lane source = value->lane[bit / from.width], *lane = &result.lane[bit / to.width];
        lane->bits |= (source.bits >> bit % from.width & 1) << bit % to.width;
        if (source.poison || lane->poison)
            *lane = poison;
    }
    return result;
}

/* A callee that is a function of its argument: undefined on some, and as poisonous as it may be. */
static Lane pure_call(Run *run, const Instruction *in, Lane argument)
{
    run->notes.consulted = true;
    uint64_t callee = mix(run->world->seed, in->number), seed = mix(callee, argument.bits);
    bool is_partial = callee % 2;
    undefined_if(run, is_partial && (argument.poison || mix(seed, 0) % 2));
    return argument.poison ? poison : sample_lane(in->type, seed);
}

static Lane lanewise(Run *run, const Instruction *in, const Lane *operand)
{
    if (in->operation < FADD)
        return integer_lane(run, in, in->operation, operand);
    if (in->operation < SELECT)
        return float_lane(run, in, operand);
    if (in->operation == GEP)
        return offset_pointer(run, in, operand[0], operand[1]);
    if (in->operation == PURE_CALL)
        return pure_call(run, in, operand[0]);
    Lane chosen = operand[0].poison ? poison : operand[operand[0].bits ? 1 : 2];
    return apply_fast_math(run, in->flags, in->type, chosen);
}

static Value with_overflow(Run *run, const Instruction *in, const Value *a, const Value *b)
{
    Value result = {0};
    Instruction wrapping = *in;
    wrapping.flags = 0;
    int lanes = in->type.lanes / 2;
    for (int i = 0; i < lanes; i++) {
        Lane pair[3] = {a->lane[i], b->lane[i]};
        result.lane[i] = integer_lane(run, &wrapping, in->inner, pair);
        Lane overflow = {.bits = integer_lane(run, in, in->inner, pair).poison};
        result.lane[lanes + i] = result.lane[i].poison ? poison : overflow;
    }
    return result;
}

static bool selects_a_lane(Lane index, Type vector)
{
    return !index.poison && index.bits < (uint64_t)vector.lanes;
}

Value compute(Run *run, const Instruction *in, const Value *const *operand)
{
    Value result = {0};
    Type first = in->operand[0].type;
    switch (in->operation) {
    case BITCAST:
        return first.kind == POINTER ? *operand[0] : bitcast(in->type, first, operand[0]);
    case WITH_OVERFLOW:
        return with_overflow(run, in, operand[0], operand[1]);
    case EXTRACT: {
        Lane index = operand[1]->lane[0];
        result.lane[0] = selects_a_lane(index, first) ? operand[0]->lane[index.bits] : poison;
        return result;
    }
    case INSERT: {
        Lane index = operand[2]->lane[0];
        for (int i = 0; i < first.lanes; i++)
            result.lane[i] = !selects_a_lane(index, first) ? poison
                             : index.bits == (uint64_t)i   ? operand[1]->lane[0]
                                                           : operand[0]->lane[i];
        return result;
    }
    case REDUCE:
        result.lane[0] = operand[0]->lane[0];
        for (int i = 1; i < first.lanes; i++)
            result.lane[0] =
                integer_lane(run, in, in->inner, (Lane[3]){result.lane[0], operand[0]->lane[i]});
        return result;
    case FIELD:
        /* A freeze of the pair chooses its flags as wide as its values. */
        for (int i = 0; i < in->type.lanes; i++) {
            result.lane[i] = operand[0]->lane[in->number * in->type.lanes + i];
            result.lane[i].bits &= all_ones(in->type.width);
        }
        return result;
    case PHI:
        for (int i = 0; i < in->type.lanes; i++)
            result.lane[i] = apply_fast_math(run, in->flags, in->type, operand[0]->lane[i]);
        return result;
    default:
        for (int i = 0; i < in->type.lanes; i++) {
            Lane lanes[3] = {{0}};
            for (int o = 0; o < in->count; o++)
                lanes[o] = operand[o]->lane[in->operand[o].type.lanes == 1 ? 0 : i];
            result.lane[i] = lanewise(run, in, lanes);
        }
        return result;
    }
}
