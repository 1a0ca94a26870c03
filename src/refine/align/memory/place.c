#include "refine/align/memory/place.h"

#include "refine/align/graph/attributes.h"
#include "refine/align/graph/exposure.h"

enum { DEEPEST = 6, MOST_VISITS = 64 };

typedef enum Extension { EXTENSION_NONE, EXTENSION_ZERO, EXTENSION_SIGN } Extension;

static bool add_addend(Place *place, Addend addend)
{
    for (uint32_t i = 0; i < place->count; i++) {
        Addend *old = &place->addends[i];
        if (old->node == addend.node && old->is_signed == addend.is_signed) {
            old->factor += addend.factor;
            if (!old->factor)
                *old = place->addends[--place->count];
            return true;
        }
    }
    if (place->count == MOST_ADDENDS)
        return false;
    place->addends[place->count++] = addend;
    return true;
}

static uint64_t extended(uint64_t word, const Type *type, Extension extension)
{
    return extension == EXTENSION_ZERO ? word : (uint64_t)signed_word(word, type->bits);
}

/* An extension goes through an operation that does not wrap. */
static bool distributes(const Node *node, Extension extension)
{
    if (node_is(node, OP_OR))
        return node_has_flag(node, FLAG_DISJOINT);
    return extension == EXTENSION_NONE ||
           node_has_flag(node, extension == EXTENSION_SIGN ? FLAG_NSW : FLAG_NUW);
}

static bool add_index(const Knowledge *knowledge, Place *place, const Node *index, uint64_t factor,
                      Extension extension, int depth)
{
    place->has_choice |= node_is(index, OP_SELECT);
    index = node_is(index, OP_SELECT) ? resolve(knowledge, index) : index;
    if (node_is_integer(index)) {
        place->offset += factor * extended(node_word(index), index->value.type, extension);
        return true;
    }
    Addend whole = {index, extension != EXTENSION_ZERO || is_nonnegative(index), factor};
    if (!node_is_operation(index) || depth == DEEPEST || !index->value.operand_count)
        return add_addend(place, whole);
    const Node *first = node_operand(index, 0);
    Opcode opcode = index->value.opcode;
    if (opcode == OP_ZEXT || (opcode == OP_SEXT && extension != EXTENSION_ZERO))
        return add_index(knowledge, place, first, factor,
                         opcode == OP_SEXT || node_has_flag(index, FLAG_NNEG) ? EXTENSION_SIGN
                                                                              : EXTENSION_ZERO,
                         depth + 1);
    if (opcode == OP_TRUNC && extension != EXTENSION_NONE && distributes(index, extension) &&
        first->value.type->bits == place->address->value.type->index_bits)
        return add_index(knowledge, place, first, factor, EXTENSION_NONE, depth + 1);
    if (index->value.operand_count != 2 || !distributes(index, extension))
        return add_addend(place, whole);
    const Node *second = node_operand(index, 1);
    if (opcode == OP_ADD || opcode == OP_OR || opcode == OP_SUB)
        return add_index(knowledge, place, first, factor, extension, depth + 1) &&
               add_index(knowledge, place, second, opcode == OP_SUB ? -factor : factor, extension,
                         depth + 1);
    if ((opcode != OP_MUL && opcode != OP_SHL) || !node_is_integer(second))
        return add_addend(place, whole);
    factor *= opcode == OP_SHL ? 1ULL << (node_word(second) % 64)
                               : extended(node_word(second), second->value.type, extension);
    return add_index(knowledge, place, first, factor, extension, depth + 1);
}

static bool add_step(const Knowledge *knowledge, Place *place, const Node *gep)
{
    const Type *type = gep->value.type;
    bool fits = type->kind == TYPE_POINTER && type->index_bits == type->bits;
    for (uint32_t i = 1; fits && i < gep->value.operand_count; i++) {
        const Node *index = node_operand(gep, i);
        GepStep step = gep->value.steps[i - 1];
        if (step.is_field)
            place->offset += step.bytes;
        else
            fits = index->value.type->bits <= type->bits &&
                   add_index(knowledge, place, index, step.bytes,
                             index->value.type->bits < type->bits ? EXTENSION_SIGN : EXTENSION_NONE,
                             0);
    }
    return fits;
}

static void finish(Place *place)
{
    place->newest = place->root->newest;
    for (uint32_t s = 0; s < NODE_SAMPLES; s++)
        place->samples[s] = place->root->samples[s] + place->offset;
    for (uint32_t i = 0; i < place->count; i++) {
        Addend addend = place->addends[i];
        if (addend.node->newest > place->newest)
            place->newest = addend.node->newest;
        for (uint32_t s = 0; s < NODE_SAMPLES; s++)
            place->samples[s] +=
                addend.factor * extended(addend.node->samples[s], addend.node->value.type,
                                         addend.is_signed ? EXTENSION_SIGN : EXTENSION_ZERO);
    }
}

static bool scopes_last(const Graph *graph, const Value *access)
{
    if (!has_scopes(access))
        return false;
    Scopes scopes = access->metadata->scopes;
    for (uint32_t i = 0; i < scopes.count; i++)
        if (name_get(&graph->renewed_scopes, scopes.items[i].identity))
            return false;
    return true;
}

static bool is_constant_step(const Node *node)
{
    return node_is(node, OP_GEP) && node->value.operand_count == 2 &&
           node->value.type->index_bits == node->value.type->bits &&
           node->value.operands[1]->type->bits == node->value.type->bits &&
           !node->value.steps[0].is_field && node->value.steps[0].bytes == 1 &&
           node_is_integer(node_operand(node, 1));
}

/* A choice of two fields is the field of a choice. */
static void take_common_step(Graph *graph, Place *place)
{
    const Node *choice = place->root, *yes = node_operand(choice, 1), *no = node_operand(choice, 2);
    if (!is_condition(choice->value.operands[0]->type) || !is_constant_step(yes) ||
        !is_constant_step(no) || node_operand(yes, 1) != node_operand(no, 1))
        return;
    place->offset += node_word(node_operand(yes, 1));
    place->root =
        node_select(graph, node_operand(choice, 0), node_operand(yes, 0), node_operand(no, 0));
}

Place place_of(const Knowledge *knowledge, const Node *address, uint64_t size, const Value *access)
{
    Place place = {address,
                   address,
                   .size = size,
                   .access = access,
                   .graph = knowledge->graph,
                   .has_lasting_scopes = access && scopes_last(knowledge->graph, access)};
    for (int steps = 0; steps < 8 * DEEPEST; steps++) {
        if (node_is(place.root, OP_SELECT))
            place.root = resolve(knowledge, place.root);
        Place further = place;
        if (!node_is(place.root, OP_BITCAST) &&
            !(node_is(place.root, OP_GEP) && add_step(knowledge, &further, place.root)))
            break;
        further.root = node_operand(place.root, 0);
        if (further.root->value.type->kind != TYPE_POINTER)
            break;
        place = further;
    }
    if (node_is(place.root, OP_SELECT))
        take_common_step(knowledge->graph, &place);
    place.has_choice |= node_is(place.root, OP_SELECT);
    finish(&place);
    return place;
}

static int64_t as_distance(const Place *place, uint64_t difference)
{
    uint32_t bits = place->address->value.type->bits;
    return signed_word(difference & word_mask(bits), bits);
}

bool place_distance(const Place *a, const Place *b, int64_t *distance)
{
    *distance = 0;
    if (a->address == b->address)
        return true;
    if (a->root != b->root || a->count != b->count)
        return false;
    for (uint32_t i = 0; i < a->count; i++) {
        uint32_t j = 0;
        while (j < b->count && (a->addends[i].node != b->addends[j].node ||
                                a->addends[i].is_signed != b->addends[j].is_signed))
            j++;
        if (j == b->count || a->addends[i].factor != b->addends[j].factor)
            return false;
    }
    *distance = as_distance(a, b->offset - a->offset);
    return true;
}

bool place_distance_seems(const Place *a, const Place *b, int64_t *distance)
{
    *distance = as_distance(a, b->samples[0] - a->samples[0]);
    for (uint32_t s = 1; s < NODE_SAMPLES; s++)
        if (as_distance(a, b->samples[s] - a->samples[s]) != *distance)
            return false;
    return true;
}

/* Is it known that the pointer is not derived from another in the function? A load's result is no
 * such pointer: it may be whatever was stored. */
static bool is_origin(const Node *root)
{
    return root->pointee != POINTEE_ANY;
}

static bool cannot_lead_to(const Node *root, const Node *object)
{
    if (root == object || !is_origin(object))
        return false;
    if (root->value.kind == VALUE_PARAMETER &&
        ((object->pointee == POINTEE_NEW && root->id < object->id) ||
         is_private_at(object, root->made_at)))
        return true;
    if (object->pointee == POINTEE_LOCAL || object->pointee == POINTEE_NOALIAS ||
        object->pointee == POINTEE_NEW)
        return is_origin(root);
    /* A global that is written is no constant, so it is not merged with another. */
    return object->pointee == POINTEE_GLOBAL && root->pointee == POINTEE_GLOBAL &&
           !root->value.global->may_be_merged && !object->value.global->may_be_merged;
}

/* Goes through all that either may be derived from. */
static bool objects_apart(const Node *a, const Node *b, const Graph *graph, int *visits)
{
    if (--*visits < 0)
        return false;
    for (int turn = 0; turn < 2; turn++) {
        const Node *one = turn ? b : a, *other = turn ? a : b;
        if (node_is(one, OP_GEP))
            return objects_apart(node_operand(one, 0), other, graph, visits);
        if (node_is(one, OP_SELECT))
            return objects_apart(node_operand(one, 1), other, graph, visits) &&
                   objects_apart(node_operand(one, 2), other, graph, visits);
        for (uint32_t i = 0; i < one->origin_count; i++)
            if (!objects_apart(one->origins[i], other, graph, visits))
                return false;
        bool is_null = one->value.kind == VALUE_ZERO;
        bool is_wild = is_null && (graph->null_is_valid || one->value.type->address_space);
        /* Under ASSUME_INTEGER_PROVENANCE, a step from null may stand for a pointer. */
        if (one->origin_count ||
            (node_is_constant(one) && !is_wild &&
             (other->pointee == POINTEE_LOCAL || (is_null && !graph->makes_pointers))))
            return true;
    }
    return cannot_lead_to(a, b) || cannot_lead_to(b, a);
}

static bool roots_apart(const Place *a, const Place *b)
{
    return objects_apart(a->root, b->root, a->graph, &(int){MOST_VISITS});
}

bool is_constant_memory(const Place *place)
{
    return place->root->pointee == POINTEE_GLOBAL && place->root->value.global->is_constant;
}

/* By the range of the distance between them, or by its low bits. */
static bool offsets_apart(const Place *a, const Place *b)
{
    const Wide far = (Wide)1 << (a->address->value.type->bits - 2);
    Place between = *b;
    if (a->root != b->root || a->size >= far || b->size >= far)
        return false;
    for (uint32_t i = 0; i < a->count; i++)
        if (!add_addend(&between, (Addend){a->addends[i].node, a->addends[i].is_signed,
                                           -a->addends[i].factor}))
            return false;
    Wide least = as_distance(a, b->offset - a->offset), most = least;
    uint64_t period = (uint64_t)far;
    bool is_unbounded = false;
    for (uint32_t i = 0; i < between.count; i++) {
        Addend addend = between.addends[i];
        Wide factor = as_distance(a, addend.factor);
        Wide ends[2] = {node_least(addend.node, addend.is_signed),
                        node_most(addend.node, addend.is_signed)};
        bool is_far = factor > INT32_MAX || factor < INT32_MIN;
        is_unbounded |= is_far;
        least += is_far ? 0 : factor * ends[factor < 0];
        most += is_far ? 0 : factor * ends[factor >= 0];
        period |= addend.factor * node_alignment(addend.node);
    }
    period &= -period;
    uint64_t phase = (b->offset - a->offset) & (period - 1);
    return (!is_unbounded && least > -far && most < far &&
            (least >= (Wide)a->size || most <= -(Wide)b->size)) ||
           (phase >= a->size && period - phase >= b->size);
}

/* LLVM lets accesses that plainly overlap do so, whatever their types. */
static bool promised_apart(const Place *a, const Place *b)
{
    int64_t distance = 0;
    if (!a->access || !b->access || !a->access->metadata || !b->access->metadata)
        return false;
    return (types_are_apart(a->access, b->access) && !place_distance_seems(a, b, &distance)) ||
           (a->has_lasting_scopes && b->has_lasting_scopes &&
            scopes_exclude(a->access->metadata, b->access->metadata));
}

/* Of a pointer to the start of an object; UNKNOWN_SIZE if it is none, or that is not known. */
static uint64_t object_size(const Node *root)
{
    if (root->pointee == POINTEE_GLOBAL)
        return root->value.global->size_is_exact ? root->value.global->size : UNKNOWN_SIZE;
    uint64_t size = attributes_or_none(root->value.attributes)->dereferenceable;
    return root->pointee == POINTEE_LOCAL && size ? size : UNKNOWN_SIZE;
}

/* How far it must lie from the start of its object, as it is reached by a step in bounds. */
static uint64_t least_offset(const Node *address)
{
    bool is_step = node_is(address, OP_GEP) && (address->value.flags & FLAG_INBOUNDS) &&
                   address->value.operand_count == 2 && address->value.steps[0].bytes == 1 &&
                   node_is_integer(node_operand(address, 1)) &&
                   is_nonnegative(node_operand(address, 1));
    return is_step ? node_word(node_operand(address, 1)) : 0;
}

/* An access that is defined lies within its object, and this one would not fit in that of `known`.
 */
static bool cannot_fit(const Place *known, const Place *other)
{
    uint64_t room = object_size(known->root);
    Wide end = (Wide)least_offset(other->address) + (other->size == UNKNOWN_SIZE ? 1 : other->size);
    return room != UNKNOWN_SIZE && known->root != other->root && end > room &&
           !(known->root->pointee == POINTEE_GLOBAL && known->root->value.global->may_be_merged);
}

bool places_apart(const Place *a, const Place *b)
{
    int64_t distance = 0;
    if (place_distance(a, b, &distance))
        return distance >= 0 ? a->size <= (uint64_t)distance : b->size <= -(uint64_t)distance;
    return roots_apart(a, b) || offsets_apart(a, b) || is_constant_memory(a) ||
           is_constant_memory(b) || promised_apart(a, b) || cannot_fit(a, b) || cannot_fit(b, a);
}

bool may_be_errno(Graph *graph, const Place *place)
{
    enum { ERRNO_SIZE = 4 };
    const Value *access = place->access;
    const Value *moved = access && access->opcode == OP_STORE ? access->operands[0] : access;
    bool is_no_int =
        (place->size > ERRNO_SIZE && place->size != UNKNOWN_SIZE) ||
        (moved && moved->type->kind == TYPE_FLOAT && metadata_or_none(access->metadata)->tbaa.base);
    if (place->root->pointee == POINTEE_LOCAL)
        return false;
    graph->has_placed_errno |= is_no_int;
    return !is_no_int;
}

bool call_spares(const Knowledge *knowledge, const Node *call, const JointPoint *point,
                 const Place *place, bool of_reads)
{
    if ((!of_reads && !operation_may_write(&call->value)) || is_constant_memory(place))
        return true;
    /* What the source accesses through a noalias argument, no other pointer may write. */
    bool is_private =
        (place->root->pointee == POINTEE_LOCAL || place->root->pointee == POINTEE_NEW ||
         (place->root->pointee == POINTEE_NOALIAS && place->access && !of_reads)) &&
        is_private_at(place->root, point);
    if (!is_private && (of_reads || operation_may_write_to(&call->value, LOCATION_OTHER) ||
                        (operation_may_write_to(&call->value, LOCATION_ERRNO) &&
                         may_be_errno(knowledge->graph, place))))
        return false;
    for (uint32_t i = 0; i < call->value.operand_count; i++) {
        const Node *operand = node_operand(call, i);
        TypeKind kind = type_scalar(operand->value.type)->kind;
        if (kind == TYPE_INTEGER || kind == TYPE_FLOAT ||
            (!of_reads && is_only_read(&call->value, i)))
            continue;
        if (operand->value.type->kind != TYPE_POINTER)
            return false;
        Place passed = place_of(knowledge, operand, 0, NULL);
        if (!roots_apart(&passed, place))
            return false;
    }
    return true;
}
