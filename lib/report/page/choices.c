#include "report/page/choices.h"

#include "report/tools/text.h"

#include <inttypes.h>

static void write_weight(FILE *file, ppl_weight weight)
{
    fprintf(file, isnan(weight.value) ? "<td>" : "<td>%.3g (%.3g to %.3g)", weight.value,
            weight.low, weight.high);
}

static void write_accounts(FILE *file, const ppl_choice_fit *fit)
{
    fprintf(file,
            "<table>\n<tr><th>Account<th>Held-out bits a choice<th colspan=\"2\">Saved over habit"
            "<th>Weight (95%% interval)\n<tr><td>equal odds<td>%.4f\n<tr><td>habit<td>%.4f\n",
            fit->even_bits, fit->habit_bits);
    for (const ppl_term_fit *term = fit->terms; term < fit->terms + fit->term_count; term++) {
        if (term->is_habit)
            continue;
        const double saved = fit->habit_bits - term->bits;
        ppl_write_markup(file, term->is_sought ? "<tr><th>habit + " : "<tr><td>habit + ",
                         term->name, "");
        fprintf(file, "<td>%.4f<td>%.4f<td><meter value=\"%.6f\" max=\"%.6f\"></meter>", term->bits,
                saved, saved, fmax(fit->habit_bits - fit->choice_bits, 0.01));
        write_weight(file, term->weight);
    }
    fprintf(file, "\n<tr><td>the best<td>%.4f<td>%.4f\n</table>\n", fit->choice_bits,
            fit->habit_bits - fit->choice_bits);
}

static void write_subjects(FILE *file, const ppl_choice_fit *fit)
{
    fputs("<details><summary>Each subject's weights</summary>\n<table>\n<tr><th>Subject", file);
    for (uint32_t i = 0; i < fit->term_count; i++)
        if (!fit->terms[i].is_habit)
            ppl_write_markup(file, "<th>", fit->terms[i].name, "");
    for (uint32_t subject = 0; subject < fit->subject_count; subject++) {
        ppl_write_markup(file, "\n<tr><td>", ppl_labels_text(fit->subjects, subject), "");
        for (uint32_t i = 0; i < fit->term_count; i++)
            if (!fit->terms[i].is_habit)
                write_weight(file, fit->terms[i].by_subject[subject]);
    }
    fputs("\n</table></details>\n", file);
}

static void write_name(FILE *file, const struct fitted_choices *fitted, bool is_named)
{
    if (is_named)
        ppl_write_markup(file, ", for ", fitted->name, "");
}

void ppl_choices_print_verdict(FILE *file, const struct fitted_choices *fitted, bool is_named)
{
    const ppl_choice_fit *const fit = fitted->fit;
    fprintf(file, "<p class=\"result\">In %" PRIu64 " choices of %" PRIu32 " subject%s",
            fit->choices, fit->subject_count, fit->subject_count == 1 ? "" : "s");
    write_name(file, fitted, is_named);
    ppl_write_markup(file, ": <b>", fit->verdict, "</b>.</p>\n");
}

void ppl_choices_print_tables(FILE *file, const struct fitted_choices *fitted, bool is_named)
{
    const ppl_choice_fit *const fit = fitted->fit;
    if (fit->has_too_little)
        return;
    ppl_write_markup(file, "<section class=\"wide\"><h2>The choices in ", fitted->files, "");
    write_name(file, fitted, is_named);
    fputs("</h2>\n<p>How well each account predicts choices that it was not fitted to. Fewer bits "
          "are better.",
          file);
    if (fit->steps_left_out > 0)
        fprintf(file, " %" PRIu64 " steps are left out.", fit->steps_left_out);
    fputs("</p>\n", file);
    write_accounts(file, fit);
    if (fit->subject_count > 1)
        write_subjects(file, fit);
    fputs("</section>\n", file);
}
