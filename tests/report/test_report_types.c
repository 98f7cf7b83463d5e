/* A user's own types in a report, and which files may make one series. */
#include "report/figures/kinds.h"
#include "report/page/page.h"
#include "report/recording.h"

#include <math.h>

/* An agent that acts as if at random. It traces the steps so far, and lends its model. */
struct walker {
    ppl_model *model;
    uint32_t state, steps;
    double probability;
};

static ppl_status create(const ppl_body_info *info, const ppl_setting *settings, ppl_seed seed,
                         void **self, ppl_error *error)
{
    (void)settings, (void)seed;
    struct walker *const walker = *self = calloc(1, sizeof *walker);
    return ppl_model_new(info->states, info->actions, NULL, &walker->model, error);
}

static void destroy(void *self)
{
    ppl_model_free(((struct walker *)self)->model);
    free(self);
}

static ppl_status begin(void *self, const ppl_observation *seen, ppl_error *error)
{
    (void)error;
    ((struct walker *)self)->state = seen->state;
    return PPL_OK;
}

static ppl_status choose(void *self, uint32_t *action, ppl_error *error)
{
    (void)error;
    const struct walker *const walker = self;
    *action =
        (walker->steps * walker->steps * 2654435761U >> 16) % ppl_model_actions(walker->model);
    return PPL_OK;
}

static ppl_status observe(void *self, uint32_t action, const ppl_observation *seen,
                          ppl_error *error)
{
    struct walker *const walker = self;
    const uint32_t from = walker->state;
    walker->state = seen->state;
    walker->steps++;
    return ppl_model_observe(walker->model, from, action, seen->state, &walker->probability, error);
}

static void transfer(void *self, ppl_archive *archive)
{
    struct walker *const walker = self;
    ppl_archive_u32(archive, &walker->steps);
    ppl_model_transfer(walker->model, archive);
}

static const char *const *trace_names(const void *self)
{
    (void)self;
    static const char *const names[] = {"probability", "<age>", NULL};
    return names;
}

static void trace(const void *self, double *values)
{
    values[0] = ((const struct walker *)self)->probability;
    values[1] = ((const struct walker *)self)->steps;
}

static const ppl_model *model(const void *self)
{
    return ((const struct walker *)self)->model;
}

#define WALKER(name)                                                                               \
    sizeof(ppl_agent_type), name, "", NULL, create, destroy, begin, choose, observe,               \
        .transfer = transfer
static const ppl_agent_type curious = {WALKER("<curious>"), .trace_names = trace_names,
                                       .trace = trace, .model = model};
static const ppl_agent_type mute = {WALKER("mute")};
static const ppl_agent_type *const agents[] = {&curious, &mute, NULL};

/* A model of two hidden states that follow each other, and in both of which state 1 is seen. */
static ppl_status create_blinker(const ppl_model_setup *setup, const char *argument, void **self,
                                 ppl_error *error)
{
    (void)argument, (void)error;
    const uint32_t actions = setup->info->actions;
    ppl_row *const rows = *self = calloc(2 * (size_t)actions, sizeof *rows);
    for (uint32_t i = 0; i < 2 * actions; i++)
        rows[i] = (ppl_row){.tries = 5, .seen = 1, .narrow = {{i < actions}, {1}, {5}}};
    return PPL_OK;
}

static ppl_status begin_blinker(void *self, const ppl_observation *seen, ppl_error *error)
{
    (void)self, (void)seen, (void)error;
    return PPL_OK;
}

static ppl_status observe_blinker(void *self, uint32_t action, const ppl_observation *seen,
                                  double *probability, ppl_error *error)
{
    (void)action;
    *probability = 0.5;
    return begin_blinker(self, seen, error);
}

static double predict_blinker(const void *self, uint32_t action, const ppl_observation *seen)
{
    (void)self, (void)action, (void)seen;
    return 0.5;
}

static void view_blinker(const void *self, ppl_view *view)
{
    view->rows = self;
    view->slots = 2;
}

static double emit(const void *self, uint32_t slot, uint32_t observation)
{
    (void)self, (void)slot;
    return observation == 1;
}

static void transfer_blinker(void *self, ppl_archive *archive)
{
    (void)self, (void)archive;
}

static const ppl_model_type blinker = {sizeof blinker,
                                       "blinker",
                                       "",
                                       create_blinker,
                                       free,
                                       begin_blinker,
                                       observe_blinker,
                                       predict_blinker,
                                       .view = view_blinker,
                                       .emission = emit,
                                       .transfer = transfer_blinker};
static const ppl_model_type *const models[] = {&blinker, NULL};

static const ppl_registry registry = {.size = sizeof registry, .agents = agents, .models = models};

/* Draws the files, which end with NULL, and runs no tool. */
static ppl_status draw(struct gallery *gallery, ppl_report **report, const char *const *names)
{
    assert_ok(ppl_report_new(report, &why));
    ppl_report_use_registry(*report, &registry);
    for (; *names; names++)
        assert_ok(ppl_report_add(*report, NULL, scratch_path(*names), &why));
    *gallery = (struct gallery){.report = *report};
    const ppl_status status = ppl_report_read(*report, &why);
    return status == PPL_OK ? ppl_gallery_fill(gallery, &why) : status;
}

/* Whether a figure of the kind was drawn that shows text. */
static bool shows(const struct gallery *gallery, const char *kind, const char *text)
{
    bool is_shown = false;
    for (const struct drawing *at = gallery->drawings; at < gallery->drawings + gallery->count;
         at++)
        is_shown |=
            !at->lack && strcmp(at->kind->name, kind) == 0 &&
            (strstr(at->title, text) || (at->series && strcmp(at->series->name, text) == 0) ||
             memmem(at->table.start, at->table.size, text, strlen(text)));
    return is_shown;
}

static char *page_of(struct gallery *gallery)
{
    struct bytes page = {0};
    FILE *const file = ppl_bytes_open(&page);
    assert_ok(ppl_page_print(gallery, file, &why));
    putc('\0', file);
    fclose(file);
    return page.start;
}

#define NAMES(...) ((const char *[]){__VA_ARGS__, NULL})

TEST(a_users_agents_get_the_figures_that_their_logs_and_models_allow)
{
    record("maze", ppl_explorer_type(), 200, scratch_path("ours.csv"), scratch_path("ours.ppl"));
    record("maze", &curious, 200, scratch_path("own.csv"), scratch_path("own.ppl"));
    record("corridors", &mute, 2000, scratch_path("mute.csv"), scratch_path("mute.ppl"));
    struct gallery gallery;
    ppl_report *report = NULL;
    assert_ok(
        draw(&gallery, &report, NAMES("ours.csv", "own.csv", "own.ppl", "mute.csv", "mute.ppl")));
    assert_true(shows(&gallery, "loss", "\"ours\"") && shows(&gallery, "loss", "\"own\""));
    assert_true(shows(&gallery, "accuracy", "\"own\"") && shows(&gallery, "unknown", "own"));
    assert_true(shows(&gallery, "steps", "\"mute\"") && shows(&gallery, "visits", "mute"));
    assert_false(shows(&gallery, "graph", "mute") || shows(&gallery, "visits", "own"));
    assert_true(shows(&gallery, "trace", "<age>") && shows(&gallery, "trace", "\"own\",77,77,"));
    assert_false(shows(&gallery, "trace", "probability"));
    char *const page = page_of(&gallery);
    assert_true(strstr(page, "&#60;curious&#62;") && !strstr(page, "<age>"));
    free(page);
    ppl_gallery_clear(&gallery);
    ppl_report_free(report);

    assert_ok(draw(&gallery, &report, NAMES("own.ppl")));
    assert_true(shows(&gallery, "graph", "own"));
    ppl_gallery_clear(&gallery);
    ppl_report_use_registry(report, NULL);
    assert_refused(ppl_report_add(report, NULL, scratch_path("own.ppl"), &why), PPL_E_FORMAT,
                   "<curious>");
    assert_non_null(strstr(why.message, "--plugin"));
    ppl_report_free(report);
}

/* Runs the explorer in a maze with one setting, which may name a type of ours. */
static void record_with(const char *setting, const char *value, const char *log, const char *saved)
{
    const ppl_seed seed = {1, 0};
    ppl_body *body = NULL;
    ppl_agent *agent = NULL;
    assert_ok(ppl_body_open("maze", NULL, seed, NULL, &body, &why));
    assert_ok(ppl_agent_new_with(&registry, ppl_explorer_type(), ppl_body_describe(body),
                                 (ppl_setting[]){{setting, value}, {0}}, seed, &agent, &why));
    record_agent(agent, body, 100, scratch_path(log), scratch_path(saved), NULL);
}

TEST(hidden_states_go_by_what_is_seen_in_them)
{
    struct gallery gallery;
    ppl_report *report = NULL;
    record_with("model", "blinker", "hidden.csv", "hidden.ppl");
    assert_ok(draw(&gallery, &report, NAMES("hidden.csv", "hidden.ppl")));
    assert_true(shows(&gallery, "graph", "\"1,0#0\",\"1,0#1\",1,5"));
    assert_true(shows(&gallery, "unknown", "\"cell\",0.5,-0.5,1.5,0.5,"));
    ppl_gallery_clear(&gallery);
    ppl_report_use_registry(report, NULL);
    assert_refused(ppl_report_add(report, NULL, scratch_path("hidden.ppl"), &why), PPL_E_FORMAT,
                   "blinker");
    assert_non_null(strstr(why.message, "--plugin"));
    ppl_report_free(report);
}

/* Saves two steps of a study. */
static void save(const char *name, const char *study)
{
    const ppl_seed seed = {1, 0};
    ppl_body *body = NULL;
    ppl_agent *agent = NULL;
    assert_ok(ppl_body_open("chain:3", NULL, seed, NULL, &body, &why));
    assert_ok(ppl_agent_new(&mute, ppl_body_describe(body), NULL, seed, &agent, &why));
    record_agent(agent, body, 2, "/dev/null", scratch_path(name),
                 (ppl_setting[]){{"study", study}, {0}});
}

TEST(a_log_takes_only_a_checkpoint_of_a_study_that_it_names)
{
    scratch_file("a.csv",
                 "run,step,state,action,next,study\n0,1,0,0,1,sim-1-a\n0,2,1,0,2,sim-1-b\n");
    const struct {
        const char *name, *study;
        ppl_status status;
        size_t paired;
    } cases[] = {{"a.ppl", "sim-1-b", PPL_OK, 1},
                 {"b.ppl", "sim-1-a", PPL_OK, 1},
                 {"c.ppl", "sim-2-a", PPL_OK, 0},
                 {"a.run0.ppl", "sim-2-a", PPL_E_FORMAT, 0}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        struct gallery gallery;
        ppl_report *report = NULL;
        save(cases[i].name, cases[i].study);
        assert_int_equal(draw(&gallery, &report, NAMES("a.csv", cases[i].name)), cases[i].status);
        if (cases[i].status == PPL_OK)
            assert_int_equal(report->series->checkpoints, cases[i].paired);
        else
            assert_true(strstr(why.message, "a.csv") && strstr(why.message, cases[i].name));
        ppl_gallery_clear(&gallery);
        ppl_report_free(report);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_users_agents_get_the_figures_that_their_logs_and_models_allow),
        cmocka_unit_test(a_log_takes_only_a_checkpoint_of_a_study_that_it_names),
        cmocka_unit_test(hidden_states_go_by_what_is_seen_in_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
