/*
 * Names are saved in runs, in each of which the number that starts them counts up. So a row of a
 * map's cells, such as 3,4 to 250,4, takes one name and a length.
 */
#include "io/names.h"

#include "base/grow.h"
#include "body/idle.h"
#include "io/cells.h"

#include <ppl/model_type.h>

/* A world of up to this many states, and SHARE more for each that was met, is named in full. */
enum { SMALL_WORLD = 65536, SHARE = 8, NAME_ROOM = PPL_MAX_LABEL + PPL_NUMBER_CELL };

struct run {
    uint32_t first;
    uint32_t length; /* 0 ends a list */
    const char *name;
};

struct runs {
    struct run *items;
    size_t count, capacity;
};

struct names {
    struct runs actions, states;
    char name[NAME_ROOM];
    char bytes[]; /* into which the runs point */
};

/* The name that comes offset places after first, or NULL if that starts with no number. */
static const char *count_up(const char *first, uint32_t offset, char name[NAME_ROOM])
{
    if (offset == 0)
        return first;
    uint64_t number = 0;
    const char *rest = first;
    for (; *rest >= '0' && *rest <= '9'; rest++)
        number = 10 * number + (uint64_t)(*rest - '0');
    const size_t length = strlen(rest);
    if (rest == first || length > PPL_MAX_LABEL)
        return NULL;
    memcpy(ppl_put_whole(name, number + offset) - 1, rest, length + 1);
    return name;
}

static void transfer_run(struct run *run, ppl_archive *archive)
{
    ppl_archive_u32(archive, &run->length);
    if (run->length == 0)
        return;
    ppl_archive_u32(archive, &run->first);
    ppl_archive_text(archive, &run->name);
}

/* Saves the names of count numbers: those listed, in rising order, or else those from 0. */
static void save_runs(ppl_body *body, const char *name_of(ppl_body *, uint32_t), uint32_t count,
                      const uint32_t *listed, ppl_archive *archive)
{
    char first[NAME_ROOM];
    char room[NAME_ROOM];
    struct run run = {.name = first};
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t number = listed ? listed[i] : i;
        const char *const name = name_of(body, number);
        if (!name)
            continue;
        const bool is_next = run.length > 0 && number == run.first + run.length;
        const char *const expected = is_next ? count_up(first, run.length, room) : NULL;
        if (expected && strcmp(name, expected) == 0) {
            run.length++;
            continue;
        }
        if (run.length > 0)
            transfer_run(&run, archive);
        *stpncpy(first, name, PPL_MAX_LABEL) = '\0';
        run = (struct run){number, 1, first};
    }
    if (run.length > 0)
        transfer_run(&run, archive);
    transfer_run(&(struct run){0}, archive);
}

static int compare_numbers(const void *first, const void *second)
{
    const uint32_t a = *(const uint32_t *)first;
    const uint32_t b = *(const uint32_t *)second;
    return (a > b) - (a < b);
}

void ppl_names_save(ppl_body *body, const ppl_model *model, ppl_archive *archive)
{
    const ppl_body_info *const info = ppl_body_describe(body);
    const uint32_t met = ppl_model_states_seen(model);
    const bool is_whole = info->states <= SMALL_WORLD + SHARE * met || ppl_model_is_hidden(model);
    /* Only then is a cell that has no name known to be a wall. */
    bool is_map = is_whole && !info->sensor_count && ppl_body_locate(body, &(ppl_place){0});
    ppl_archive_bool(archive, &is_map);
    save_runs(body, ppl_body_action_name, info->actions, NULL, archive);

    uint32_t *const listed = is_whole ? NULL : calloc(met + 1, sizeof *listed);
    for (uint32_t slot = 0; listed && slot < met; slot++)
        listed[slot] = ppl_model_state_at(model, slot);
    if (listed)
        qsort(listed, met, sizeof *listed, compare_numbers);
    if (is_whole || listed)
        save_runs(body, ppl_body_state_name, is_whole ? info->states : met, listed, archive);
    else
        ppl_archive_fail(archive, PPL_E_MEMORY, "out of memory");
    free(listed);
}

static int compare_with_run(const void *key, const void *item)
{
    const uint32_t number = *(const uint32_t *)key;
    const struct run *const run = item;
    return number < run->first ? -1 : number - run->first >= run->length;
}

static const char *look_up(struct names *names, const struct runs *runs, uint32_t number)
{
    const struct run *const run =
        runs->count ? bsearch(&number, runs->items, runs->count, sizeof *run, compare_with_run)
                    : NULL;
    return run ? count_up(run->name, number - run->first, names->name) : NULL;
}

static const char *state_name(void *self, uint32_t state)
{
    return look_up(self, &((struct names *)self)->states, state);
}

static const char *action_name(void *self, uint32_t action)
{
    return look_up(self, &((struct names *)self)->actions, action);
}

static ppl_status bare_map(void *self, ppl_scene *scene, ppl_error *error)
{
    (void)self, (void)error;
    scene->is_map = true;
    return PPL_OK;
}

static void destroy(void *self)
{
    struct names *const names = self;
    free(names->actions.items);
    free(names->states.items);
    free(names);
}

static ppl_status load_runs(struct runs *runs, ppl_archive *archive, ppl_error *error)
{
    for (;;) {
        struct run run = {0};
        transfer_run(&run, archive);
        PPL_TRY(ppl_archive_status(archive, error));
        if (run.length == 0)
            return PPL_OK;
        PPL_TRY(PPL_GROW(runs->items, runs->capacity, runs->count + 1, error));
        runs->items[runs->count++] = run;
    }
}

static ppl_status load(struct names *names, size_t size, bool *is_map, ppl_error *error)
{
    ppl_archive *archive = NULL;
    PPL_TRY(ppl_archive_new_reader(size, names->bytes, &archive, error));
    ppl_archive_bool(archive, is_map);
    ppl_status status = load_runs(&names->actions, archive, error);
    if (status == PPL_OK)
        status = load_runs(&names->states, archive, error);
    ppl_archive_free(archive);
    return status;
}

ppl_status ppl_names_open(size_t size, const void *bytes, const ppl_body_info *info,
                          ppl_body **body, ppl_error *error)
{
    struct names *const names = calloc(1, sizeof *names + size);
    if (!names)
        return PPL_OUT_OF_MEMORY(error);
    bool is_map = false;
    if (size > 0)
        memcpy(names->bytes, bytes, size);
    const ppl_status status = size > 0 ? load(names, size, &is_map, error) : PPL_OK;
    if (status != PPL_OK) {
        destroy(names);
        return status;
    }
    const ppl_body_type type = {.destroy = destroy,
                                .state_name = state_name,
                                .action_name = action_name,
                                .scene = is_map ? bare_map : NULL};
    return ppl_body_new_idle(type, *info, names, body, error);
}
