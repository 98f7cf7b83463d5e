#include "context/experiment.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

ppl_body *open_world(const char *spec, unsigned run, const char *format, ...)
{
    char text[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);

    ppl_setting settings[32] = {{0}};
    char *rest = text;
    for (size_t i = 0; rest && i < 31; i++) {
        settings[i].name = strsep(&rest, "=");
        settings[i].value = strsep(&rest, " ");
    }
    ppl_body *body = NULL;
    assert_ok(ppl_body_open(spec, settings, (ppl_seed){1, run}, NULL, &body, &why));
    return body;
}

experiment start_experiment(ppl_body *body, const ppl_setting *settings, unsigned run)
{
    experiment e = {.body = body};
    assert_ok(ppl_agent_new(ppl_context_agent_type(), ppl_body_describe(body), settings,
                            (ppl_seed){1, run}, &e.agent, &why));
    return e;
}

ppl_status run_trials(experiment *e, unsigned trials)
{
    const ppl_run_options one = {.size = sizeof one, .episodes = 1, .episode_steps = 1000000};
    for (unsigned i = 0; i < trials; i++) {
        const ppl_status status = ppl_run(e->agent, e->body, &one, &why);
        const unsigned trial = ++e->trials;
        assert_true(trial <= MOST_TRIALS);
        e->steps[trial] = (uint32_t)ppl_agent_progress(e->agent)->episode_steps;
        assert_true(e->steps[trial] < one.episode_steps);
        if (status != PPL_OK)
            return status;
        ppl_body_fewest_steps(e->body, &e->fewest[trial]);
        e->excess += e->steps[trial] - e->fewest[trial];
    }
    return PPL_OK;
}

void end_experiment(experiment *e)
{
    ppl_agent_free(e->agent);
    ppl_body_free(e->body);
}

size_t reachable_cells(const char *path, ppl_cell *cells, size_t room)
{
    ppl_map *map = NULL;
    assert_ok(ppl_map_read(path, &map, &why));
    const size_t width = ppl_map_width(map);
    bool *listed = calloc(width * ppl_map_height(map), sizeof *listed);
    size_t count = 1;
    cells[0] = ppl_map_start(map);
    listed[cells[0].y * width + cells[0].x] = true;
    for (size_t i = 0; i < count; i++) {
        for (ppl_heading heading = PPL_NORTH; heading <= PPL_WEST; heading++) {
            ppl_cell next = cells[i];
            if (ppl_map_move(map, &next, heading) && !listed[next.y * width + next.x]) {
                assert_true(count < room);
                listed[next.y * width + next.x] = true;
                cells[count++] = next;
            }
        }
    }
    free(listed);
    ppl_map_free(map);
    return count;
}
