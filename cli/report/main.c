/* ppl-report: turn logs and checkpoints into figures and one page, and merge shards. */
#include "common/program.h"
#include "report/shards.h"

#include <limits.h>
#include <ppl/report.h>
#include <string.h>
#include <unistd.h>

struct config {
    const char *output, *figures, *merge;
    uint32_t format;
    bool json;
};

#define ROW(...) OPTION(struct config, __VA_ARGS__)
static const ppl_setting_info options[] = {
    ROW(output, "output", "PAGE.html", NULL, TEXT, 0, 0,
        "write the page here (report.html, unless --figures is given)"),
    ROW(figures, "figures", "DIR", NULL, TEXT, 0, 0, "write each figure, and its data as CSV"),
    ROW(format, "format", "svg|png|pdf", "svg", CHOICE, 0, 0, "the kind of file for --figures"),
    ROW(merge, "merge", "OUT.csv", NULL, TEXT, 0, 0, "join the logs of shards, and draw nothing"),
    ROW(json, "json", NULL, NULL, FLAG, 0, 0, "join the JSON results of shards, and print them"),
    {0}};

static struct whole_study study_to_merge(const struct command_line *line, const char *mode)
{
    static const ppl_setting_info table[] = {
        OPTION(struct whole_study, first_run, "first-run", "K", "0", U64, 0, 1e15, ""),
        OPTION(struct whole_study, runs, "runs", "N", NULL, U64, 1, 1e7, ""),
        {0}};
    for (const ppl_setting *given = line->given; given->name; given++)
        if (strcmp(given->name, mode) != 0 && !ppl_settings_find(table, given->name))
            refuse("--%s does not go with --%s", given->name, mode);
    struct whole_study study = {0};
    read_options(line, table, &study);
    return study;
}

/* An operand is a file, or else NAME=FILE. */
static ppl_status add(ppl_report *report, const char *operand, ppl_error *error)
{
    const char *const sign = strchr(operand, '=');
    if (!sign || access(operand, F_OK) == 0)
        return ppl_report_add(report, NULL, operand, error);
    return ppl_report_add(report, lasting_text("%.*s", (int)(sign - operand), operand), sign + 1,
                          error);
}

static ppl_status draw(ppl_report *report, const struct command_line *line,
                       const struct config *config, ppl_error *error)
{
    const char *const page = config->output || config->figures ? config->output : "report.html";
    TRY(ppl_report_configure(report, given_for(line, ppl_report_settings()), error));
    for (int i = 0; i < line->operand_count; i++)
        TRY(add(report, line->operands[i], error));
    TRY(ppl_report_check_tools(error));
    TRY(ppl_report_write(report, page, config->figures, config->format, error));
    if (config->figures)
        printf("%s\n", config->figures);
    if (page)
        printf("%s\n", page);
    return PPL_OK;
}

int main(int argc, char **argv)
{
    const struct option_group groups[] = {
        {"Results", options}, {"Figures and shards", ppl_report_settings()}, {0}};
    const struct command command = {
        .usage = "ppl-report [NAME=]FILE... [OPTION]...",
        .about = "Draw logs and checkpoints on one HTML page, or join the shards of a study.\n"
                 "Files of one stem or NAME make one series, and series are compared.",
        .examples = "  ppl-report maze.csv maze.ppl --output maze.html\n"
                    "  ppl-report curious=a.csv random=b.csv --figures paper --format pdf\n"
                    "  ppl-report --merge study.csv --runs 1000 shard.*.csv\n"
                    "  ppl-report --json --runs 1000 shard.*.json",
        .groups = groups,
        .least_operands = 1,
        .most_operands = INT_MAX};
    const struct command_line line = parse_command_line(&command, argc, argv);
    struct config config = {0};
    read_options(&line, options, &config);

    ppl_error error = {""};
    ppl_status status = PPL_OK;
    if (config.merge) {
        merge_logs(&line, study_to_merge(&line, "merge"), config.merge);
    } else if (config.json) {
        merge_results(&line, study_to_merge(&line, "json"));
    } else {
        if (given_value(&line, "format") && !config.figures)
            refuse("--format is for the files of --figures DIR");
        ppl_report *report = NULL;
        must(ppl_report_new(&report, &error), &error);
        status = draw(report, &line, &config, &error);
        ppl_report_free(report);
    }
    return finish(status, &error);
}
