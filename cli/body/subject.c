#include "body/subject.h"

#include "common/host.h"
#include "common/program.h"

#include <math.h>
#include <stdio.h>

const ppl_setting_info subject_options[] = {OPTION(ppl_seed, study, "seed", "N", "1", U64, 0,
                                                   0x1p64, "draws a generated world and its noise"),
                                            {0}};

const struct subject *read_subject(const struct command_line *line)
{
    struct subject *const subject = lasting(1, sizeof *subject);
    read_options(line, subject_options, &subject->seed);
    subject->spec = line->operands[0];
    subject->settings = given_for_body(line);
    subject->host = make_host(line, subject->spec);
    return subject;
}

ppl_status open_subject(const struct subject *subject, ppl_body **body, ppl_error *error)
{
    return ppl_body_open(subject->spec, subject->settings, subject->seed, subject->host, body,
                         error);
}

/* A name may come from a file or another program, and must not command the terminal. */
static void print_name(const char *name, uint32_t number)
{
    if (name)
        fputs(as_text(name), stdout);
    else
        printf("%u", number);
}

void print_action(ppl_body *body, uint32_t action)
{
    print_name(ppl_body_action_name(body, action), action);
}

void print_observation(ppl_body *body, const ppl_observation *seen)
{
    static const char *const headings[] = {"north", "east", "south", "west"};
    const ppl_body_info *const info = ppl_body_describe(body);
    const bool has_state = !info->sensor_count || !seen->is_stateless;
    if (has_state) {
        fputs("state ", stdout);
        print_name(info->states ? ppl_body_state_name(body, seen->state) : seen->label,
                   seen->state);
    }
    for (uint32_t i = 0; i < info->sensor_count; i++) {
        printf("%s%s ", i > 0 ? ", " : has_state ? "; " : "", as_text(info->sensors[i].name));
        if (isnan(seen->values[i]))
            fputs("missing", stdout);
        else
            printf("%g", seen->values[i]);
    }
    if (info->traits & PPL_BODY_POSE)
        printf("; %d,%d from the start, facing %s", seen->pose.x, seen->pose.y,
               headings[seen->pose.heading]);
    if (info->categories)
        printf("; light %u", seen->light);
    if (info->traits & PPL_BODY_OBSTACLE)
        fputs(seen->blocked ? "; blocked" : "; clear", stdout);
    if (seen->reward != 0)
        printf("; reward %g", seen->reward);
    puts(seen->is_truncated ? "; episode truncated" : seen->episode_end ? "; end of episode" : "");
    fflush(stdout);
}
