/* Guesses which places of the source's memory the target's loop keeps in a variable, or writes only
 * once it is over. */
#include "ir/same.h"
#include "refine/align/walk/cut.h"

enum { GUESS_MIRROR = 300, GUESS_IN_STEP };
enum { RECORDS_LOOKED_AT = 64 };

static uint64_t mirror_key(const Mirror *mirror, uint32_t guess)
{
    return hash_mix(hash_mix(mirror->variable ? mirror->variable->key : 0, guess), mirror->key);
}

static uint64_t store_key(const LoopCut *cut, const Value *store)
{
    return hash_mix(hash_mix(cut->key, GUESS_IN_STEP), store->id);
}

/* With no path, in an arbitrary round. */
static Mirror mirror_on(Walk *walk, const Path *path, const LoopCut *cut, Mirror mirror)
{
    Knowledge none = knowledge_new(walk->graph);
    if (mirror.load)
        mirror.place = place_of(
            path ? &path->knowledge : &none,
            computed_on(walk, path, cut, !mirror.variable->side, mirror.load->operands[0]),
            mirror.load->type->store_size, mirror.variable->side == TARGET ? mirror.load : NULL);
    return mirror;
}

/* The access that the target is about to make, or NULL if the mirror is of the other kind. */
static const Node *sunk_load(Walk *walk, const Mirror *mirror)
{
    if (!mirror->load || mirror->variable->side == TARGET)
        return NULL;
    Value bare = *mirror->load;
    bare.attributes = NULL;
    return node_verbatim(walk->graph, &bare, &mirror->place.address);
}

/* The target does not see what only the source has written. */
static bool is_shared(Walk *walk, Path *path, const Place *place, const Node *value)
{
    History shared = {.last = path->history.last};
    Recall recall = recall_on(walk, path);
    recall.history = &shared;
    return !path->history.pending[SOURCE].count ||
           recall_value(&recall, SOURCE, place, value->value.type) == value;
}

/* It has to hold of what the variable's tie gives, which may be worse than the variable. If the
 * target loads from the place too, it must get nothing worse than that. */
static bool mirror_holds(Walk *walk, Path *path, const LoopCut *cut, const Mirror *mirror)
{
    if (!mirror->variable)
        return true;
    Recall recall = recall_on(walk, path);
    const Node *kept = tied_on(walk, path, cut, mirror->variable);
    const Node *stored = recall_value(&recall, SOURCE, &mirror->place, kept->value.type);
    const Node *sunk = sunk_load(walk, mirror);
    return stored && plainly_refines(walk->matcher, &path->knowledge, stored, kept) &&
           (!sunk || load_is_vouched_for(&recall, sunk, false)) &&
           (mirror->store || (is_shared(walk, path, &mirror->place, stored) &&
                              refines(walk->matcher, &path->knowledge, kept, stored)));
}

static bool is_at(const Place *a, const Place *b)
{
    int64_t distance = 0;
    return a->size == b->size && place_distance(a, b, &distance) && !distance;
}

static bool try_mirror(Walk *walk, Path *path, LoopCut *cut, Mirror mirror)
{
    for (uint32_t i = 0; i < cut->mirrors.count; i++)
        if (is_at(&cut->mirrors.items[i].place, &mirror.place))
            return false;
    if (has_failed(walk, mirror_key(&mirror, GUESS_MIRROR)) ||
        !mirror_holds(walk, path, cut, &mirror))
        return false;
    VEC_PUSH(walk->arena, cut->mirrors, mirror);
    return true;
}

static bool try_store(Walk *walk, Path *path, LoopCut *cut, Mirror mirror)
{
    for (uint32_t i = 0; i < cut->variables.count; i++) {
        mirror.variable = cut->variables.items[i];
        if (mirror.variable->side == TARGET && mirror.variable->tie != TIE_FORMULA &&
            type_equal(mirror.variable->value->type, mirror.store->operands[0]->type) &&
            try_mirror(walk, path, cut, mirror))
            return true;
    }
    return false;
}

/* The target stores at the head of the loop what the source stores on each way there. */
static void mirror_pending_stores(Walk *walk, Path *path, LoopCut *cut)
{
    Records pending = path->history.pending[SOURCE];
    for (uint32_t i = 0; i < pending.count; i++) {
        const Record *write = pending.items[i];
        if (node_is(write->operation, OP_STORE) && !write->is_assumed)
            try_store(walk, path, cut,
                      (Mirror){.place = write->place,
                               .store = &write->operation->value,
                               .is_written = true,
                               .key = hash_mix(cut->key, write->operation->value.id)});
    }
}

/* Those that an earlier walk found the target's loop not to make. */
static void mirror_sunk_stores(Walk *walk, Path *path, LoopCut *cut)
{
    FOR_EACH_BLOCK_IN(walk->surveys[SOURCE], cut->headers[SOURCE], block)
    {
        for (uint32_t i = 0; i < block->instruction_count; i++) {
            const Value *store = block->instructions[i];
            if (store->opcode != OP_STORE || !has_failed(walk, store_key(cut, store)))
                continue;
            const Node *address = computed_on(walk, NULL, cut, SOURCE, store->operands[1]);
            if (!address || address->newest > cut->newest)
                continue;
            Mirror mirror = {.place = place_of(&path->knowledge, address,
                                               store->operands[0]->type->store_size, store),
                             .store = store,
                             .key = store_key(cut, store)};
            if (!try_store(walk, path, cut, mirror))
                try_mirror(walk, path, cut, mirror);
        }
    }
}

/* The target loads in one round what the source loads in the next. */
static bool try_loads(Walk *walk, Path *path, LoopCut *cut, const LoopVariable *variable)
{
    FOR_EACH_BLOCK_IN(walk->surveys[SOURCE], cut->headers[SOURCE], block)
    {
        for (uint32_t i = 0; i < block->instruction_count; i++) {
            const Value *load = block->instructions[i];
            if (load->opcode == OP_LOAD && type_equal(load->type, variable->value->type) &&
                computed_on(walk, NULL, cut, SOURCE, load->operands[0]) &&
                try_mirror(
                    walk, path, cut,
                    mirror_on(walk, path, cut, (Mirror){variable, .load = load, .key = load->id})))
                return true;
        }
    }
    return false;
}

static void try_sunk_loads(Walk *walk, Path *path, LoopCut *cut, const LoopVariable *variable)
{
    const Block *header = cut->headers[TARGET];
    for (uint32_t i = 0; i < header->instruction_count; i++) {
        const Value *load = header->instructions[i];
        if (load->opcode == OP_LOAD && type_equal(load->type, variable->value->type) &&
            variable_of(cut, TARGET, load->operands[0]) &&
            try_mirror(
                walk, path, cut,
                mirror_on(walk, path, cut, (Mirror){variable, .load = load, .key = load->id})))
            return;
    }
}

static const Node *value_at(const Record *record)
{
    if (record->kind == RECORD_WRITE && node_is(record->operation, OP_STORE))
        return node_operand(record->operation, 0);
    return record->kind == RECORD_READ ? record->value : NULL;
}

/* For an address that the loop itself loads. */
static void try_history(Walk *walk, Path *path, LoopCut *cut, const LoopVariable *variable)
{
    int left = RECORDS_LOOKED_AT;
    for (const Record *record = path->history.last; record && left--; record = record->previous) {
        if (!value_at(record) || !same_samples(value_at(record), variable->first))
            continue;
        /* What an outer loop's guess has put there is no operation. */
        Mirror mirror = {variable, record->place,
                         .key = ~(uint64_t)(record->operation ? record->operation->value.id : 0)};
        mirror.place.access = NULL;
        if (try_mirror(walk, path, cut, mirror))
            return;
    }
}

void find_mirrors(Walk *walk, Path *path, LoopCut *cut)
{
    mirror_pending_stores(walk, path, cut);
    mirror_sunk_stores(walk, path, cut);
    for (uint32_t i = 0; i < cut->variables.count; i++) {
        const LoopVariable *variable = cut->variables.items[i];
        bool may_be_loaded = walk->guesses_bounds && !node_is_constant(variable->first);
        if (variable->side == TARGET &&
            (variable->tie == TIE_OWN ? !variable->has_followers || may_be_loaded
                                      : variable->tie == TIE_EQUAL && !variable->stride) &&
            !try_loads(walk, path, cut, variable))
            try_history(walk, path, cut, variable);
        if (variable->side == SOURCE && variable->tie == TIE_OWN && !is_lone(cut))
            try_sunk_loads(walk, path, cut, variable);
    }
}

/* The mirror stands for the last pending store to its place, which must promise as much as the one
 * that is assumed. Nothing that is left may lie between it and the memory. */
static bool drop_mirrored_store(Walk *walk, Path *path, const Mirror *mirror)
{
    Recall recall = recall_on(walk, path);
    Records pending = path->history.pending[SOURCE];
    for (uint32_t i = pending.count; i--;) {
        const Record *write = pending.items[i];
        if (!node_is(write->operation, OP_STORE) || !is_at(&write->place, &mirror->place))
            continue;
        if (!can_go_last(&path->knowledge, pending, i) ||
            !promises_no_more(mirror->store, &write->operation->value) ||
            (write->is_assumed && mirror->is_written))
            return false;
        remove_pending(&recall, SOURCE, i);
        return true;
    }
    return false;
}

static void assume_mirror(Walk *walk, Path *path, const Mirror *mirror)
{
    if (!mirror->store) {
        const Node *sunk = sunk_load(walk, mirror);
        add_record(walk->arena, &path->history,
                   (Record){RECORD_READ, .operation = sunk, .place = mirror->place,
                            .value = mirror->variable->node, .is_assumed = !sunk,
                            .is_repeated = NEW(walk->arena, bool)});
        return;
    }
    const Node *value = mirror->variable ? mirror->variable->node
                                         : carried_symbol(walk, mirror->store->operands[0]->type);
    Record write = {RECORD_WRITE, .place = mirror->place, .is_assumed = !mirror->is_written,
                    .operation = node_verbatim(walk->graph, mirror->store,
                                               (const Node *[]){value, mirror->place.address})};
    Recall recall = recall_on(walk, path);
    write_alone(&recall, write);
}

/* Every write of the history is made by the target too. */
static bool may_write(const Walk *walk, const LoopCut *cut)
{
    if (is_lone(cut))
        return true;
    FOR_EACH_BLOCK_IN(walk->surveys[TARGET], cut->headers[TARGET], block)
    {
        for (uint32_t i = 0; i < block->instruction_count; i++) {
            const Value *user = block->instructions[i];
            if (user->opcode == OP_CALL
                    ? call_may_write(user->call)
                    : opcode_info[user->opcode].group == GROUP_MEMORY && user->opcode != OP_LOAD)
                return true;
        }
    }
    return false;
}

void generalize_memory(Walk *walk, Path *path, LoopCut *cut)
{
    for (uint32_t i = cut->mirrors.count; i--;) {
        Mirror *mirror = &cut->mirrors.items[i];
        if (mirror->store && !drop_mirrored_store(walk, path, mirror))
            mirror->is_written = false;
    }
    Iterations *iterations = NEW(walk->arena, Iterations);
    *iterations = (Iterations){cut->newest, cut->key, .may_write = may_write(walk, cut)};
    cut->record =
        add_record(walk->arena, &path->history, (Record){RECORD_LOOP, .iterations = iterations});
    cut->history = path->history;
    for (uint32_t i = 0; i < cut->mirrors.count; i++) {
        Mirror mirror = mirror_on(walk, NULL, cut, cut->mirrors.items[i]);
        assume_mirror(walk, path, &mirror);
    }
}

void check_mirrors(Walk *walk, Path *path, const LoopCut *cut)
{
    for (uint32_t i = 0; i < cut->mirrors.count; i++) {
        Mirror mirror = mirror_on(walk, path, cut, cut->mirrors.items[i]);
        if (!mirror_holds(walk, path, cut, &mirror))
            fail_guess(walk, mirror_key(&mirror, GUESS_MIRROR));
    }
    for (uint32_t i = cut->mirrors.count; i--;) {
        const Mirror *mirror = &cut->mirrors.items[i];
        if (mirror->store && !drop_mirrored_store(walk, path, mirror))
            fail_guess(walk, mirror_key(mirror, GUESS_MIRROR));
    }
}

void note_sunk_stores(Walk *walk, const Path *path, const LoopCut *cut)
{
    Records pending = path->history.pending[SOURCE];
    for (uint32_t i = 0; !path->history.pending[TARGET].count && i < pending.count; i++) {
        const Record *write = pending.items[i];
        if (node_is(write->operation, OP_STORE) && write->place.newest <= cut->newest &&
            write->origin && !has_failed(walk, store_key(cut, write->origin)))
            fail_guess(walk, store_key(cut, write->origin));
    }
}
