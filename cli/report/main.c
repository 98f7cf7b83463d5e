/* ppl-report: turn logs and checkpoints into figures and one page, and merge shards. */
#include "common/options.h"
#include "common/program.h"
#include "common/types.h"

#include <limits.h>
#include <ppl/report.h>
#include <ppl/study.h>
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

static ppl_status merge(const struct command_line *line, const char *output, ppl_error *error)
{
    const char *const mode = output ? "merge" : "json";
    for (const ppl_setting *given = line->given; given->name; given++)
        if (strcmp(given->name, mode) != 0 && strcmp(given->name, "runs") != 0 &&
            strcmp(given->name, "first-run") != 0)
            refuse("--%s does not go with --%s", given->name, mode);
    const ppl_setting *const extent = given_for(line, ppl_report_settings());
    const size_t count = (size_t)line->operand_count;
    if (output)
        return ppl_study_merge_logs(count, line->operands, extent, output, pass_on, NULL, error);
    ppl_results *results = NULL;
    TRY(ppl_study_merge_results(count, line->operands, extent, &results, error));
    const ppl_status status = ppl_results_write_json(results, stdout, error);
    ppl_results_free(results);
    return status;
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
    ppl_report_use_registry(report, plugin_types());
    TRY(ppl_report_configure(report, given_for(line, ppl_report_settings()), error));
    for (int i = 0; i < line->operand_count; i++)
        TRY(add(report, line->operands[i], error));
    TRY(ppl_report_check_tools(error));
    TRY(ppl_report_write(report, page, config->figures, config->format, error));
    if (config->figures)
        printf("%s\n", as_text(config->figures));
    if (page)
        printf("%s\n", as_text(page));
    return PPL_OK;
}

int main(int argc, char **argv)
{
    load_plugins(argc, argv);
    const struct option_group groups[] = {
        {"Results", .table = options}, {"Figures and shards", .table = ppl_report_settings()}, {0}};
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
    if (config.merge || config.json) {
        status = merge(&line, config.merge, &error);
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
