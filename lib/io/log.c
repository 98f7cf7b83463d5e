#include <ppl/log.h>

#include "base/check.h"
#include "io/cells.h"
#include "io/descriptor.h"
#include "io/memo.h"
#include "io/provenance.h"
#include "io/sensor_columns.h"

#include <math.h>
#include <ppl/outputs.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCK_SIZE = 1 << 16, MOST_FIXED_COLUMNS = 24 };

/* The groups of columns that only some bodies have. */
struct layout {
    bool labels, light, obstacle, reward, ends, pose, place, optimal, state_names, action_names;
};

struct ppl_log {
    int descriptor;
    ppl_outputs *claim; /* on a file that the log opened, and is to close */
    bool unbuffered;
    const ppl_agent *agent;
    ppl_body *body;
    uint64_t run;
    struct layout has;
    size_t trace_count, sensor_count, extra_count;
    char study[PPL_STUDY_ID_SIZE + 1]; /* the whole cell; empty if there is no such column */
    char *header;
    char *block, *end; /* gathered rows; there is room for one row past BLOCK_SIZE */
    struct memo reals[MEMOS], state_names[MEMOS], action_names[MEMOS];
    double trace[];
};

static size_t count_names(const char *const *names)
{
    size_t count = 0;
    while (names && names[count])
        count++;
    return count;
}

static struct layout layout_for(const ppl_body_info *info, ppl_body *body)
{
    ppl_place place;
    uint32_t steps = 0;
    return (struct layout){
        .labels = info->states == 0,
        .light = info->categories > 0,
        .obstacle = info->traits & PPL_BODY_OBSTACLE,
        .reward = info->traits & PPL_BODY_REWARD,
        .ends = info->traits & PPL_BODY_EPISODES,
        .pose = info->traits & PPL_BODY_POSE,
        .place = body && ppl_body_locate(body, &place),
        .optimal = body && ppl_body_fewest_steps(body, &steps),
        .state_names = body && !(info->traits & PPL_BODY_POSE) && ppl_body_state_name(body, 0),
        .action_names = body && ppl_body_action_name(body, 0),
    };
}

static char *put_names(char *end, const char *const *names)
{
    for (; names && *names; names++)
        end = ppl_put_text(end, *names);
    return end;
}

static char *put_sensor_names(const ppl_body_info *info, char *end)
{
    for (uint32_t i = 0; i < info->sensor_count; i++) {
        const ppl_sensor *const sensor = info->sensors + i;
        char heading[sizeof PPL_SENSOR_HEADING + PPL_SENSOR_TEXT] = PPL_SENSOR_HEADING;
        ppl_sensor_format(sensor, heading + strlen(heading));
        end = ppl_put_text(end, heading);
        snprintf(heading, sizeof heading, PPL_NEXT_HEADING "%s", sensor->name);
        end = ppl_put_text(end, heading);
    }
    return end;
}

/* In the order of put_row. */
static void put_header(const ppl_log *log, const char *const *extra, char *end)
{
    const struct layout has = log->has;
    end = stpcpy(end, PPL_LOG_START);
    end = put_names(end, ppl_agent_trace_names(log->agent));
    end = stpcpy(end, has.light ? "trial,reading," : "episode,");
    end = stpcpy(end, has.obstacle ? "blocked," : "");
    end = stpcpy(end, has.reward ? "reward," : "");
    end = stpcpy(end, has.ends ? "ended," : "");
    end = stpcpy(end, has.optimal ? "optimal," : "");
    end = stpcpy(end, log->study[0] ? "study," : "");
    end = stpcpy(end, has.pose ? "x,y,heading," : "");
    end = stpcpy(end, has.pose || has.place ? "next_x,next_y,next_heading," : "");
    end = stpcpy(end, has.state_names ? "state_name,next_name," : "");
    end = stpcpy(end, has.action_names ? "action_name," : "");
    end = put_sensor_names(ppl_agent_body_info(log->agent), end);
    end = put_names(end, extra);
    memcpy(end - 1, "\n", 2);
}

static char *put_place(ppl_log *log, char *end, ppl_place place)
{
    end = put_real(log->reals, end, place.x);
    end = put_real(log->reals, end, place.y);
    return put_real(log->reals, end, place.heading_degrees);
}

static char *put_pose(ppl_log *log, char *end, const ppl_pose *pose, ppl_place start)
{
    return put_place(log, end,
                     (ppl_place){start.x + pose->x, start.y + pose->y, 90.0 * pose->heading});
}

static char *put_whereabouts(ppl_log *log, const ppl_step *step, char *end)
{
    ppl_place place = {0};
    const bool located = log->has.place && ppl_body_locate(log->body, &place);
    if (!log->has.pose)
        return located ? put_place(log, end, place) : end;

    /* Poses count from the start; a body that knows its true place puts them on the map. */
    const ppl_pose *const after = &step->after->pose;
    const ppl_place start =
        located ? (ppl_place){place.x - after->x, place.y - after->y, 0} : place;
    return put_pose(log, put_pose(log, end, &step->before->pose, start), after, start);
}

static char *put_state(const ppl_log *log, const ppl_observation *seen, char *end)
{
    return log->has.labels ? ppl_put_text(end, seen->label) : ppl_put_whole(end, seen->state);
}

static char *put_body_columns(ppl_log *log, const ppl_step *step, char *end)
{
    const struct layout *const has = &log->has;
    uint32_t fewest = PPL_NONE;
    if (has->light)
        end = ppl_put_whole(end, step->after->light);
    if (has->obstacle)
        end = ppl_put_whole(end, step->after->blocked);
    if (has->reward)
        end = put_real(log->reals, end, step->after->reward);
    if (has->ends)
        end = ppl_put_whole(end, step->after->is_truncated ? PPL_LOG_TRUNCATED
                                                           : step->after->episode_end);
    if (has->optimal && ppl_body_fewest_steps(log->body, &fewest))
        end = fewest == PPL_NONE ? ppl_put_text(end, NULL) : ppl_put_whole(end, fewest);
    end = put_whereabouts(log, step, stpcpy(end, log->study));
    if (has->state_names) {
        end = put_name(log->body, ppl_body_state_name, log->state_names, step->before->state, end);
        end = put_name(log->body, ppl_body_state_name, log->state_names, step->after->state, end);
    }
    if (has->action_names)
        end = put_name(log->body, ppl_body_action_name, log->action_names, step->action, end);
    return end;
}

/* In full, so that a replay learns just what the run did. */
static char *put_value(const ppl_observation *seen, uint32_t sensor, char *end)
{
    const double value = sensor < seen->value_count ? seen->values[sensor] : NAN;
    if (value >= 0 && value < PPL_MAX_LEVELS && value == (uint32_t)value)
        return ppl_put_whole(end, (uint32_t)value);
    end += strlen(ppl_values_format(1, &value, end));
    return stpcpy(end, ",");
}

static char *put_row(ppl_log *log, const ppl_step *step, const double *extra, char *end)
{
    end = ppl_put_whole(end, log->run);
    end = ppl_put_whole(end, step->progress->steps);
    end = put_state(log, step->before, end);
    end = ppl_put_whole(end, step->action);
    end = put_state(log, step->after, end);
    ppl_agent_trace(log->agent, log->trace);
    for (size_t i = 0; i < log->trace_count; i++)
        end = put_real(log->reals, end, log->trace[i]);
    end = ppl_put_whole(end, step->progress->episodes);
    end = put_body_columns(log, step, end);
    for (uint32_t i = 0; i < log->sensor_count; i++)
        end = put_value(step->after, i, put_value(step->before, i, end));
    for (size_t i = 0; i < log->extra_count; i++)
        end = put_real(log->reals, end, extra ? extra[i] : NAN);
    end[-1] = '\n';
    return end;
}

ppl_status ppl_log_new(int descriptor, const ppl_agent *agent, ppl_body *body,
                       const char *const *extra, ppl_log **log, ppl_error *error)
{
    return ppl_log_new_in(NULL, descriptor, agent, body, extra, log, error);
}

ppl_status ppl_log_new_in(const char *study, int descriptor, const ppl_agent *agent, ppl_body *body,
                          const char *const *extra, ppl_log **log, ppl_error *error)
{
    const ppl_body_info *const info = body ? ppl_body_describe(body) : ppl_agent_body_info(agent);
    const size_t trace_count = count_names(ppl_agent_trace_names(agent));
    const size_t extra_count = count_names(extra);
    const size_t sensor_count = ppl_agent_body_info(agent)->sensor_count;
    const size_t longest_line =
        (MOST_FIXED_COLUMNS + trace_count + 2 * sensor_count + extra_count) * PPL_TEXT_CELL;

    /* One block: the log, its trace, its header and its rows. */
    ppl_log *const made =
        malloc(sizeof *made + trace_count * sizeof(double) + 2 * longest_line + BLOCK_SIZE);
    if (!made)
        return PPL_OUT_OF_MEMORY(error);
    char *const header = (char *)(made->trace + trace_count);
    *made = (ppl_log){.descriptor = descriptor,
                      .unbuffered = info->traits & PPL_BODY_PHYSICAL,
                      .agent = agent,
                      .body = body,
                      .run = ppl_agent_seed(agent).run,
                      .has = layout_for(info, body),
                      .trace_count = trace_count,
                      .sensor_count = sensor_count,
                      .extra_count = extra_count,
                      .header = header,
                      .block = header + longest_line,
                      .end = header + longest_line};
    if (study)
        snprintf(made->study, sizeof made->study, "%.*s,", PPL_STUDY_ID_SIZE - 1, study);
    put_header(made, extra, header);
    *log = made;
    return PPL_OK;
}

static ppl_status start_file(ppl_log *log, const char *path, const ppl_provenance *contents,
                             ppl_error *error)
{
    PPL_TRY(ppl_outputs_new(&log->claim, error));
    PPL_TRY(ppl_outputs_claim(log->claim, "the log", path, contents, error));
    PPL_TRY(ppl_outputs_clear(log->claim, NULL, NULL, error));
    return ppl_open_in_place(path, 0, log->header, &log->descriptor, error);
}

ppl_status ppl_log_open(const char *path, const ppl_agent *agent, ppl_body *body, ppl_log **log,
                        ppl_error *error)
{
    ppl_provenance contents = {.kind = PPL_FILE_LOG, .run = UINT64_MAX};
    ppl_log *made = NULL;
    PPL_TRY(ppl_log_new_in(ppl_study_id(agent, body, NULL, contents.study), -1, agent, body, NULL,
                           &made, error));
    const ppl_status status = start_file(made, path, &contents, error);
    if (status == PPL_OK)
        *log = made;
    else
        ppl_log_free(made);
    return status;
}

void ppl_log_free(ppl_log *log)
{
    if (!log)
        return;
    ppl_log_flush(log, NULL);
    if (log->claim && log->descriptor >= 0)
        close(log->descriptor);
    ppl_outputs_free(log->claim);
    free(log);
}

const char *ppl_log_header(const ppl_log *log)
{
    return log->header;
}

ppl_status ppl_log_flush(ppl_log *log, ppl_error *error)
{
    const size_t size = (size_t)(log->end - log->block);
    log->end = log->block;
    if (!ppl_write_all(log->descriptor, size, log->block))
        return PPL_FAIL(error, PPL_E_SYSTEM, "cannot write the log: %s", strerror(errno));
    return PPL_OK;
}

ppl_status ppl_log_write(ppl_log *log, const ppl_step *step, const double *extra, ppl_error *error)
{
    log->end = put_row(log, step, extra, log->end);
    const bool due = log->unbuffered || log->end - log->block >= BLOCK_SIZE;
    return due ? ppl_log_flush(log, error) : PPL_OK;
}

ppl_status ppl_log_step(void *log, const ppl_step *step, ppl_error *error)
{
    return ppl_log_write(log, step, NULL, error);
}
