/* The choice model's table, in the long form that conditional logits take: a row for each option.
 */
#include "base/check.h"
#include "io/cells.h"

#include <ppl/file.h>
#include <ppl/replay.h>

struct table {
    ppl_choices *choices;
    const ppl_choice_fit *fit;
    FILE *file;
};

static void put(const struct table *table, const char *cells, char *end, bool ends_row)
{
    end[-1] = ends_row ? '\n' : ',';
    fwrite(cells, 1, (size_t)(end - cells), table->file);
}

static void print_option(void *user, const ppl_fitted_option *fitted)
{
    const struct table *const table = user;
    const uint32_t terms = table->fit->term_count;
    char cells[3 * PPL_TEXT_CELL + 3 * PPL_NUMBER_CELL];
    char *end = ppl_put_whole(ppl_put_text(cells, fitted->option.subject), fitted->option.step);
    end = ppl_put_text(ppl_put_text(end, fitted->option.state), fitted->option.name);
    end = ppl_put_real(ppl_put_whole(end, fitted->is_chosen), fitted->probability);
    put(table, cells, end, terms == 0);
    for (uint32_t i = 0; i < terms; i++)
        put(table, cells, ppl_put_real(cells, fitted->terms[i]), i + 1 == terms);
}

static ppl_status print_table(void *user, FILE *file, ppl_error *error)
{
    (void)error;
    struct table *const table = user;
    const uint32_t terms = table->fit->term_count;
    table->file = file;
    fprintf(file, "subject,step,state,option,chosen,probability%c", terms ? ',' : '\n');
    char cell[PPL_TEXT_CELL];
    for (uint32_t i = 0; i < terms; i++)
        put(table, cell, ppl_put_text(cell, table->fit->terms[i].name), i + 1 == terms);
    ppl_choices_visit(table->choices, print_option, table);
    return PPL_OK;
}

ppl_status ppl_replay_write_options(ppl_choices *choices, const char *path, ppl_error *error)
{
    struct table table = {.choices = choices};
    PPL_TRY(ppl_choices_fit(choices, &table.fit, error));
    return ppl_file_write(path, print_table, &table, error);
}
