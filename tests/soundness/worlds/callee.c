/* A callee's body is a decision tree that grows as it is run. Each node is one action, and the path
 * to it holds all that the callee has branched on, so both functions meet the same callee. Where
 * the source reaches a node first, it gets an action that is defined there; the callee thus does
 * as much as the source's attributes allow, and a promise that the target adds is soon broken.
 *
 * Each action is monotone: given poison, it gives poison or is undefined. */
#include "tests/soundness/worlds/callee.h"

#include "interp/memory/bytes.h"

enum { MOST_ACTIONS = 6, DEEPEST = 12, MOST_TRIES = 40, POINTER_SIZE = 8 };

/* Where things lie in a hidden object. */
enum { KEPT_POINTER = 0, KEPT_IS_READ_ONLY = POINTER_SIZE, COUNTER };

/* It changes nothing if it is undefined. */
typedef void Action(Frame *frame, uint64_t dice);

static Cell byte_cell(uint64_t value)
{
    return (Cell){.word = value & UINT8_MAX, .width = 8};
}

static Cell poison_cell(Frame *frame, uint32_t width)
{
    return new_poison(frame->m, frame->call, width, "the callee makes it");
}

/* What depends on undef is poison to a callee. */
static Cell settled(Frame *frame, Cell first, Cell second)
{
    return first.undef || !cell_equal(&first, &second) ? poison_cell(frame, first.width) : first;
}

static Handle argument(Frame *frame, uint32_t index)
{
    const Seen *seen = &frame->operands[index];
    return (Handle){settled(frame, seen->looks[0][0], seen->looks[1][0]), .operand = (int)index};
}

static bool is_pointer(const Frame *frame, uint32_t index)
{
    return frame->operands[index].type && frame->operands[index].type->kind == TYPE_POINTER;
}

static Handle pointer_to(Frame *frame, uint32_t object)
{
    uint64_t start = find_object(frame->m, object)->use.facts.start;
    return (Handle){{.word = start, .width = 64, .object = object}, .operand = NO_OPERAND};
}

/* An argument, the pointer that it holds, or one to an object that the whole program knows. */
static Handle any_pointer(Frame *frame, uint64_t *dice)
{
    uint32_t index = roll(dice, frame->argument_count + !frame->argument_count);
    uint32_t way = roll(dice, 8), globals = frame->world->cast->global_count;
    if (way < 4 && index < frame->argument_count && is_pointer(frame, index))
        return argument(frame, index);
    if (way < 7 && frame->held.cell.width)
        return frame->held;
    return pointer_to(frame, globals && roll(dice, 2) ? FIRST_GLOBAL_OBJECT + roll(dice, globals)
                                                      : FIRST_PLAIN_OBJECT + !roll(dice, 4));
}

static Handle any_place(Frame *frame, uint64_t *dice)
{
    Handle pointer = any_pointer(frame, dice);
    pointer.cell.word += !roll(dice, 4);
    return pointer;
}

static void add_to_sum(Frame *frame, Cell cell)
{
    frame->sum = cell.poison || frame->sum.poison ? poison_cell(frame, 8)
                                                  : byte_cell((3 * frame->sum.word) + cell.word);
}

static Cell cell_at(Frame *frame, const Object *object, uint64_t address)
{
    ConcreteByte byte = read_byte(frame->m, object->contents, address);
    Cell cell = settled(frame, cell_of_byte(&byte, 0), cell_of_byte(&byte, 1));
    cell.based_on = byte.based_on;
    return cell;
}

static Cell pointer_at(Frame *frame, const Object *object, uint64_t address)
{
    Cell pointer = cell_at(frame, object, address);
    pointer.width = 64;
    for (uint32_t i = 1; i < POINTER_SIZE; i++) {
        Cell byte = cell_at(frame, object, address + i);
        if (byte.poison || byte.object != pointer.object)
            return poison_cell(frame, 64);
        pointer.word |= byte.word << (8 * i);
    }
    return pointer;
}

static void put(Frame *frame, Object *object, uint64_t address, Cell cell)
{
    for (uint32_t i = 0; i < cell.width / 8; i++, cell.word >>= 8) {
        ConcreteByte byte = byte_of_cell(&cell);
        byte.based_on = cell.based_on;
        byte.object = cell.width > 8 ? cell.object : ANY_OBJECT;
        write_byte(frame->m, object, address + i, &byte);
    }
}

/* Something that the world outside sees, in order. */
static void emit(Frame *frame, Cell cell)
{
    static const Type none;
    static const Value operand = {.type = &none}, *operands[] = {&operand};
    static const Value event = {.type = &none, .operand_count = 1, .operands = operands};
    Machine *m = frame->m;
    Cell cells[] = {{.word = frame->path, .width = 64}, cell};
    Seen seen = {.count = COUNT_OF(cells)};
    seen.looks[0] = seen.looks[1] = arena_copy(m->arena, cells, sizeof cells);
    VEC_PUSH(m->arena, m->run->events,
             (TracedCall){.call = &event,
                          .step = m->run->step_count,
                          .operands = arena_copy(m->arena, &seen, sizeof seen)});
}

static void branch(Frame *frame, Cell condition, uint64_t outcome)
{
    if (allowed_unless(frame, condition.poison, "the callee branches on poison"))
        frame->path = hash_mix(frame->path, outcome);
}

static void branch_on_sum(Frame *frame, uint64_t dice)
{
    (void)dice;
    branch(frame, frame->sum, frame->sum.word);
}

static void branch_on_address(Frame *frame, uint64_t dice)
{
    Handle pointer = any_pointer(frame, &dice);
    bool is_whole = roll(&dice, 2);
    branch(frame, pointer.cell, is_whole ? pointer.cell.word : !pointer.cell.word);
    if (!stopped(frame->m))
        frame->knows_secret |=
            denied_captures(frame, pointer) & (CAPTURE_NULLNESS | (is_whole ? CAPTURE_ADDRESS : 0));
}

/* A number, or the bytes of a byval argument. */
static void add_argument(Frame *frame, uint64_t dice)
{
    uint32_t index = roll(&dice, frame->argument_count + !frame->argument_count);
    if (index >= frame->argument_count || is_pointer(frame, index))
        return;
    const Seen *seen = &frame->operands[index];
    for (uint32_t i = 0; i < seen->count; i++)
        add_to_sum(frame, settled(frame, seen->looks[0][i], seen->looks[1][i]));
}

static void read_byte_of(Frame *frame, uint64_t dice)
{
    Handle pointer = any_place(frame, &dice);
    const Object *object = touch(frame, pointer, 1, ACCESS_READ);
    if (object)
        add_to_sum(frame, cell_at(frame, object, pointer.cell.word));
}

/* What it has itself put away would come back as based on no argument. */
static void load_pointer(Frame *frame, uint64_t dice)
{
    Handle pointer = any_pointer(frame, &dice);
    if (frame->has_shared || frame->holds_new)
        return;
    const Object *object = touch(frame, pointer, POINTER_SIZE, ACCESS_READ);
    if (object)
        frame->held = (Handle){pointer_at(frame, object, pointer.cell.word), .operand = NO_OPERAND};
}

static Cell any_byte(Frame *frame, uint64_t *dice)
{
    uint32_t way = roll(dice, 12);
    Cell cell = way == 0 ? poison_cell(frame, 8) : way < 6 ? frame->sum : byte_cell(roll(dice, 8));
    return way == 1 ? (Cell){.width = 8, .undef = true} : cell;
}

static void write_byte_of(Frame *frame, uint64_t dice)
{
    Handle pointer = any_place(frame, &dice);
    uint64_t size = 1 + !roll(&dice, 3);
    Cell byte = any_byte(frame, &dice);
    Object *object = touch(frame, pointer, size, ACCESS_WRITE);
    for (uint64_t i = 0; object && i < size; i++)
        put(frame, object, pointer.cell.word + i, byte);
}

static void share(Frame *frame, Object *object, uint64_t address, Handle pointer)
{
    put(frame, object, address, pointer.cell);
    mark_escaped(frame->m, &pointer.cell, CAPTURE_ALL);
    frame->has_shared = true;
}

static void store_pointer(Frame *frame, uint64_t dice)
{
    Handle stored = any_pointer(frame, &dice), pointer = any_pointer(frame, &dice);
    if (stored.is_read_only || !may_keep(frame, stored, CAPTURE_ALL))
        return;
    Object *object = touch(frame, pointer, POINTER_SIZE, ACCESS_WRITE);
    if (object)
        share(frame, object, pointer.cell.word, stored);
}

static Object *hidden_object(Frame *frame, Location location, int access)
{
    return may_use_hidden(frame, location, access)
               ? find_object(frame->m, FIRST_HIDDEN_OBJECT + location)
               : NULL;
}

static void keep_pointer(Frame *frame, uint64_t dice)
{
    Handle pointer = any_pointer(frame, &dice);
    pointer.is_read_only |= !roll(&dice, 3);
    uint8_t components = CAPTURE_ALL & ~(pointer.is_read_only ? CAPTURE_WRITE_PROVENANCE : 0);
    Object *hidden = hidden_object(frame, LOCATION_INACCESSIBLE, ACCESS_WRITE);
    if (!hidden || !may_keep(frame, pointer, components))
        return;
    share(frame, hidden, hidden->use.facts.start + KEPT_POINTER, pointer);
    put(frame, hidden, hidden->use.facts.start + KEPT_IS_READ_ONLY,
        byte_cell(pointer.is_read_only));
}

static void fetch_pointer(Frame *frame, uint64_t dice)
{
    (void)dice;
    const Object *hidden = hidden_object(frame, LOCATION_INACCESSIBLE, ACCESS_READ);
    if (!hidden || frame->has_shared || frame->holds_new)
        return;
    uint64_t start = hidden->use.facts.start;
    frame->held = (Handle){pointer_at(frame, hidden, start + KEPT_POINTER), NO_OPERAND,
                           cell_at(frame, hidden, start + KEPT_IS_READ_ONLY).word};
}

static Location any_hidden(uint64_t *dice)
{
    return roll(dice, 8) ? LOCATION_INACCESSIBLE : LOCATION_TARGET0 + roll(dice, 2);
}

/* It does something else at each call from here on, as far as the state has changed. */
static void consult_state(Frame *frame, uint64_t dice)
{
    const Object *hidden = hidden_object(frame, any_hidden(&dice), ACCESS_READ);
    if (hidden)
        frame->path =
            hash_mix(frame->path, cell_at(frame, hidden, hidden->use.facts.start + COUNTER).word);
}

static void change_state(Frame *frame, uint64_t dice)
{
    Object *hidden = hidden_object(frame, any_hidden(&dice), ACCESS_WRITE);
    if (!hidden)
        return;
    put(frame, hidden, hidden->use.facts.start + COUNTER, byte_cell(frame->path));
    emit(frame, frame->sum);
}

static Handle new_object(Frame *frame, uint32_t first)
{
    uint32_t number = first;
    while (map_get(&frame->m->object_index, number + 1))
        number++;
    if (number >= first + MOST_NAMES)
        stop_run(frame->m, STOP_UNFINISHED, "too many objects");
    frame->holds_new = true;
    return frame->held = pointer_to(frame, number);
}

static void allocate(Frame *frame, uint64_t dice)
{
    (void)dice;
    if (may_use_hidden(frame, LOCATION_INACCESSIBLE, ACCESS_ALL))
        emit(frame, new_object(frame, FIRST_NEW).cell);
}

static void free_object(Frame *frame, Handle pointer)
{
    if (!pointer.cell.poison)
        pointer.cell = with_owner(frame->m, pointer.cell, pointer.cell.word);
    if (!may_free(frame, pointer))
        return;
    Object *object = find_object(frame->m, pointer.cell.object);
    object->never_freed = false;
    object->use.facts.freed_after = ++frame->m->frees;
    if (object->use.number < FIRST_MALLOCED_OBJECT || object->escaped)
        emit(frame, pointer.cell);
}

static void free_pointer(Frame *frame, uint64_t dice)
{
    free_object(frame, any_pointer(frame, &dice));
}

/* It synchronizes, calls back into the module, or recurses, and nothing else comes of that. */
static void reach_out(Frame *frame, uint64_t dice)
{
    const Effects *call = frame->effects, *caller = &frame->m->function->effects;
    bool denied[] = {call->nosync || caller->nosync || denied_everywhere(call) == ACCESS_ALL,
                     call->nocallback || caller->nocallback, call->norecurse,
                     call->nocallback || caller->nocallback || call->norecurse ||
                         caller->norecurse};
    allowed_unless(frame, denied[roll(&dice, COUNT_OF(denied))], "the callee reaches out");
}

static void unwind(Frame *frame, uint64_t dice)
{
    (void)dice;
    if (!allowed_unless(frame, frame->effects->nounwind || frame->m->function->effects.nounwind,
                        "the callee unwinds"))
        return;
    discard_dead_writes(frame, true);
    stop_run(frame->m, STOP_UNWOUND, "the callee unwinds");
}

/* It spins, or it ends the program, which is progress. */
static void hang(Frame *frame, uint64_t dice)
{
    bool exits = roll(&dice, 2);
    if (!allowed_unless(frame,
                        frame->effects->willreturn || frame->m->function->effects.willreturn ||
                            (!exits && frame->effects->mustprogress),
                        "the callee does not return") ||
        (exits && !may_use_hidden(frame, LOCATION_INACCESSIBLE, ACCESS_WRITE)))
        return;
    if (exits)
        emit(frame, frame->sum);
    stop_run(frame->m, STOP_NEVER_RETURNS, "the callee never returns");
}

static Handle any_result(Frame *frame, uint64_t dice)
{
    const Type *type = frame->call->type;
    uint32_t index = roll(&dice, frame->argument_count + !frame->argument_count);
    if (index < frame->argument_count && frame->operands[index].type &&
        type_equal(frame->operands[index].type, type) && !roll(&dice, 3))
        return (Handle){frame->operands[index].looks[0][0], .operand = (int)index};
    if (type->kind != TYPE_POINTER) {
        Cell cell = any_byte(frame, &dice);
        cell.width = type->bits;
        cell.word &= low_mask(type->bits);
        cell.undef |= !cell.poison && type->bits == 1 && !roll(&dice, 4);
        return (Handle){cell, .operand = NO_OPERAND};
    }
    uint32_t way = roll(&dice, 12);
    if (way < 2)
        return (Handle){way ? (Cell){.width = 64} : poison_cell(frame, 64), .operand = NO_OPERAND};
    return any_place(frame, &dice);
}

static void give_result(Frame *frame, uint64_t dice)
{
    Handle result =
        frame->call->type->lanes ? any_result(frame, dice) : (Handle){.operand = NO_OPERAND};
    if (result.is_read_only || !may_return(frame, result))
        return;
    if (result.operand != NO_OPERAND && !frame->operands[result.operand].looks[0]->poison &&
        argument(frame, result.operand).cell.poison)
        stop_run(frame->m, STOP_UNFINISHED, "the callee returns an argument that depends on undef");
    discard_dead_writes(frame, false);
    *frame->result = result.cell;
    frame->has_ended = true;
}

static const struct {
    Action *action;
    uint32_t weight;
    bool is_silent; /* nobody can tell that it has been taken */
} actions[] = {
    {give_result, 14, false},   {unwind, 1, false},           {hang, 1, false},
    {write_byte_of, 12, false}, {read_byte_of, 12, true},     {add_argument, 6, true},
    {branch_on_sum, 2, true},   {branch_on_address, 2, true}, {load_pointer, 2, true},
    {store_pointer, 2, false},  {keep_pointer, 4, false},     {fetch_pointer, 4, true},
    {consult_state, 4, true},   {change_state, 6, false},     {allocate, 2, false},
    {free_pointer, 2, false},   {reach_out, 2, true},
};

enum { ENDINGS = 4 }; /* the first of them, with the write that `initializes` may ask for */

static void act(Frame *frame, uint64_t dice, uint32_t depth)
{
    uint32_t total = 0, index = 0;
    for (uint32_t i = 0; i < (depth < MOST_ACTIONS ? COUNT_OF(actions) : ENDINGS); i++)
        total += actions[i].weight;
    for (uint32_t rest = roll(&dice, total); rest >= actions[index].weight; index++)
        rest -= actions[index].weight;
    bool is_silent = actions[index].is_silent || (!index && !frame->call->type->lanes);
    if (allowed_unless(frame, frame->knows_secret && !is_silent, "the callee captures an address"))
        actions[index].action(frame, dice);
}

static void take_step(Frame *frame, uint32_t depth)
{
    Map *decided = &frame->world->actions;
    uint64_t node = frame->path = hash_mix(frame->path, depth), dice = map_get(decided, node);
    if (dice) {
        act(frame, dice, depth);
        return;
    }
    /* Whatever showed here would also tell that the source's run had gone the other way. */
    if (frame->knows_secret && !frame->m->request->is_source) {
        stop_run(frame->m, STOP_UNFINISHED,
                 "the callee goes by an address that it may not capture");
        return;
    }
    for (uint32_t tries = 1;; tries++) {
        dice = hash_mix(node, tries);
        act(frame, dice, depth);
        if (frame->m->run->stop != STOP_UB || tries == MOST_TRIES || !frame->m->request->is_source)
            break;
        frame->m->run->stop = STOP_NOT_YET;
    }
    map_put(decided, node, dice);
}

static void run_allocator(Frame *frame)
{
    static const Effects unlimited;
    frame->effects = &unlimited;
    if (!may_use_hidden(frame, LOCATION_INACCESSIBLE, ACCESS_ALL))
        return;
    if (frame->call->call->allocator == ALLOCATOR_FREE) {
        Handle pointer = argument(frame, 0);
        if (pointer.cell.poison || pointer.cell.word)
            free_object(frame, pointer);
    } else if (choose_option(&frame->m->run->chooser, 2)) {
        *frame->result = (Cell){.width = 64};
    } else {
        *frame->result = new_object(frame, FIRST_MALLOCED_OBJECT).cell;
        make_uninitialized(frame->m, find_object(frame->m, frame->result->object));
    }
}

/* An access of one byte that the world outside sees. */
static void run_volatile(Frame *frame)
{
    bool stores = frame->argument_count > 1;
    Handle pointer = argument(frame, stores);
    Object *object = may_use_hidden(frame, LOCATION_INACCESSIBLE, ACCESS_ALL)
                         ? touch(frame, pointer, 1, stores ? ACCESS_WRITE : ACCESS_READ)
                         : NULL;
    if (!object)
        return;
    Cell byte = stores ? argument(frame, 0).cell : cell_at(frame, object, pointer.cell.word);
    frame->path = hash_mix(pointer.cell.word, stores);
    emit(frame, stores ? byte : byte_cell(0));
    if (stores) {
        put(frame, object, pointer.cell.word, byte);
        return;
    }
    *frame->result = byte;
    frame->result->object = NO_OBJECT;
}

static uint64_t hash_text(uint64_t hash, const char *text)
{
    return text ? hash_mix(hash, hash_bytes(text, strlen(text))) : hash_mix(hash, 0);
}

/* A callee that is passed its arguments in another way does something else. */
static uint64_t root_of(Frame *frame)
{
    const Value *call = frame->call;
    const char *name = call->call->name ? call->call->name + 1 : NULL;
    if (!name) {
        uint32_t object = frame->operands[frame->argument_count].looks[0]->object;
        const Global *global = find_object(frame->m, object)->use.global;
        if (allowed_unless(frame, !global || !global->is_function, "the callee is no function"))
            name = global->name;
    }
    uint64_t root =
        hash_text(hash_text(frame->world->seed, name), attributes_or_none(call->attributes)->abi);
    for (uint32_t i = 0; i < frame->argument_count; i++)
        root = hash_text(root + attributes_of_operand(call, i)->byval_size,
                         attributes_of_operand(call, i)->abi);
    return root;
}

void run_callee(void *self, Machine *m, const Value *call, const Seen *operands, Cell *result)
{
    Frame frame = {.world = self,
                   .m = m,
                   .call = call,
                   .effects = &call->call->effects,
                   .operands = operands,
                   .argument_count = call->operand_count - !call->call->name,
                   .sum = byte_cell(1),
                   .result = result};
    if (call->call->allocator) {
        run_allocator(&frame);
        return;
    }
    if (call->call->kind == CALLEE_VOLATILE) {
        run_volatile(&frame);
        return;
    }
    if (call->call->kind != CALLEE_UNKNOWN || call->type->lanes > 1)
        stop_run(m, STOP_UNFINISHED, "the callee has a meaning of its own");
    frame.path = root_of(&frame);
    for (uint32_t depth = 0; !stopped(m) && !frame.has_ended; depth++) {
        if (depth == DEEPEST)
            stop_run(m, STOP_UNFINISHED, "the callee has found no way to end");
        else
            take_step(&frame, depth);
    }
}
