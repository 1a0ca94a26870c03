#include "interp/replay/promises.h"

#include "interp/memory/accesses.h"
#include "interp/memory/memory.h"

/* Of a long access, this many bytes are looked at on either end. */
enum { END_BYTES = 128, MOST_ACCESSES = 2048 };

/* What a run does to one byte, as far as one access of the target is concerned. */
typedef struct ByteUse {
    bool is_accessed, is_written, has_its_type, is_invariant;
    const TracedAccess *last_write;
} ByteUse;

/* By !tbaa.struct, or else by !tbaa. */
static TbaaTag type_at(const TracedAccess *access, uint64_t address)
{
    const Metadata *metadata = access->metadata;
    for (uint32_t i = 0; i < metadata->field_count; i++)
        if (address - access->address - metadata->fields[i].offset < metadata->fields[i].size)
            return metadata->fields[i].tag;
    return metadata->tbaa;
}

static bool types_cover(const TracedAccess *ours, const TracedAccess *theirs, uint64_t address)
{
    return ours->metadata->field_count ||
           tbaa_is_implied(type_at(theirs, address), ours->metadata->tbaa);
}

static ByteUse use_of_byte(const Trace *run, const TracedAccess *theirs, uint64_t address)
{
    ByteUse use = {0};
    for (uint32_t i = 0; i < run->accesses.count; i++) {
        const TracedAccess *access = run->accesses.items[i];
        if (!access_has_byte(access, theirs->object, address))
            continue;
        use.is_written |= access->writes;
        if (access->is_implied)
            continue;
        use.is_accessed = true;
        use.has_its_type |=
            access->writes >= theirs->writes && types_cover(access, theirs, address);
        use.is_invariant |= access->metadata->invariant_load;
        if (access->writes && (!use.last_write || access->step > use.last_write->step))
            use.last_write = access;
    }
    return use;
}

/* A load that is merely speculated is not held to its type. */
static bool is_speculated(const Trace *source, const TracedAccess *access)
{
    for (uint64_t i = 0; !access->writes && i < access->size && i < END_BYTES; i++)
        if (use_of_byte(source, access, access->address + i).is_accessed)
            return false;
    return !access->writes;
}

static const char *promise_on_byte(const Trace *source, const Trace *target,
                                   const TracedAccess *access, uint64_t address)
{
    ByteUse ours = use_of_byte(source, access, address),
            theirs = use_of_byte(target, access, address);
    const Global *global = find_object(target->machine, access->object)->use.global;
    if (global && global->is_constant)
        return NULL;
    if (access->metadata->invariant_load && !ours.is_invariant)
        return "says that memory never changes where the source does not";
    /* No caller and no other thread can know such an object's type, or use it. */
    if (access->is_private)
        return NULL;
    if (access->writes && !ours.is_written)
        return "writes memory that the source does not, which races with any other thread that "
               "uses it";
    if (access->is_implied)
        return NULL;
    if (!ours.has_its_type && !tbaa_is_implied(type_at(access, address), (TbaaTag){0}) &&
        !is_speculated(source, access))
        return "accesses memory with a !tbaa type that the source does not give it";
    /* A callee's stores count as a caller's earlier ones do, whose types nothing keeps. */
    if (theirs.last_write == access && access->by->opcode != OP_CALL && ours.last_write &&
        !object_is_local(find_object(target->machine, access->object)) &&
        !types_cover(ours.last_write, access, address))
        return "leaves memory with another !tbaa type than the source does";
    return NULL;
}

static bool find_in_accesses(const Trace *source, const Trace *target, Difference *found)
{
    for (uint32_t i = 0; i < target->accesses.count &&
                         source->accesses.count + target->accesses.count <= MOST_ACCESSES;
         i++) {
        const TracedAccess *access = target->accesses.items[i];
        for (uint64_t at = 0; at < access->size; at++) {
            if (at == END_BYTES && access->size > 2ULL * END_BYTES)
                at = access->size - END_BYTES;
            found->why = promise_on_byte(source, target, access, access->address + at);
            if (!found->why)
                continue;
            found->culprit = access->by;
            found->object = access->object;
            found->address = access->address + at;
            return true;
        }
    }
    return false;
}

/* Has it a capture that the parameter's attributes deny, of more than what is known anyway? */
static bool breaks_captures(const Trace *run, uint32_t parameter, uint8_t known)
{
    const Attributes *attributes =
        attributes_or_none(run->function->parameters[parameter]->attributes);
    for (const TracedCapture *at = run->captures.items;
         at < run->captures.items + run->captures.count; at++)
        if (at->based_on == parameter + 1 && at->components != known &&
            (at->components & (at->by->opcode == OP_RET ? attributes->denied_return_captures
                                                        : attributes->denied_captures)))
            return true;
    return false;
}

/* A pointer that is accessed is not null. */
static uint8_t known_anyway(const Trace *source, uint32_t parameter)
{
    for (uint32_t i = 0; !source->function->null_pointer_is_valid && i < source->accesses.count;
         i++)
        if (source->accesses.items[i]->based_on == parameter + 1)
            return CAPTURE_NULLNESS;
    return 0;
}

static bool is_written_through(const Trace *run, const Cell *argument, uint64_t address)
{
    for (uint32_t i = 0; i < run->accesses.count; i++) {
        const TracedAccess *write = run->accesses.items[i];
        if (write->writes && !write->is_implied &&
            access_has_byte(write, argument->object, address) &&
            (write->based_on == argument->based_on || run->machine->has_leaked))
            return true;
    }
    return false;
}

static bool skips_a_byte(const Trace *run, uint32_t parameter)
{
    ByteSpans spans =
        attributes_or_none(run->function->parameters[parameter]->attributes)->initializes;
    const Cell *pointer = run->arguments[parameter];
    for (uint32_t i = 0; run->stop == STOP_RETURNED && i < spans.count; i++)
        for (int64_t at = spans.items[i].low;
             at < spans.items[i].high && at - spans.items[i].low < END_BYTES; at++)
            if (!is_written_through(run, pointer, pointer->word + at))
                return !run->events.count;
    return false;
}

static const char *promise_of_parameter(const Trace *source, const Trace *target,
                                        uint32_t parameter)
{
    if (breaks_captures(target, parameter, known_anyway(source, parameter)) &&
        !breaks_captures(source, parameter, 0))
        return "captures a pointer that it promises not to";
    if (skips_a_byte(target, parameter) && !skips_a_byte(source, parameter))
        return "returns without writing all that it promises to initialize";
    return NULL;
}

/* A pointer that is made from an integer may be one to the object. */
static bool casts(const Trace *run, Opcode opcode, uint32_t object)
{
    for (const TracedCapture *at = run->captures.items;
         at < run->captures.items + run->captures.count; at++)
        if (at->by->opcode == opcode &&
            (at->object == object || (opcode == OP_PTRTOADDR && is_wild(at->object))))
            return true;
    return false;
}

static bool returns_an_alias(const Trace *run)
{
    const Cell *result = run->result.count ? run->result.looks[0] : NULL;
    return run->function->result_attributes.noalias && result && !result->poison && result->word &&
           (result->object < FIRST_NEW ||
            (is_wild(result->object) && run->machine->request->is_source));
}

bool find_broken_promise(const Trace *source, const Trace *target, Difference *found)
{
    if (find_in_accesses(source, target, found))
        return true;
    for (uint32_t i = 0; !found->why && i < target->function->parameter_count; i++) {
        found->culprit = target->function->parameters[i];
        found->why = promise_of_parameter(source, target, i);
    }
    for (uint32_t i = 0; !found->why && i < target->captures.count; i++) {
        const TracedCapture *cast = &target->captures.items[i];
        found->culprit = cast->by;
        if (cast->by->opcode == OP_PTRTOADDR && casts(source, OP_PTRTOINT, cast->object) &&
            !casts(source, OP_PTRTOADDR, cast->object) && !casts(target, OP_PTRTOINT, cast->object))
            found->why =
                "gives out an address without the provenance that the source gives with it";
    }
    if (!found->why && returns_an_alias(target) && !returns_an_alias(source) &&
        !source->result.looks[0]->poison) {
        found->culprit = NULL;
        found->why = "returns a noalias pointer to an object that its caller may know";
    }
    return found->why;
}
