/*
 * How the recorded choices compare with PIG's.
 *
 * Where the file has no actions, each move that it ever shows from a state is an option there.
 * A move either arrives or does not, under Jeffreys' prior, so its PIG falls each time it is made.
 */
#include "base/grow.h"
#include "io/replay/inside.h"

#include <math.h>
#include <ppl/explorer.h>
#include <ppl/information.h>

/* Gains are kept in single precision, so those this close are equal. */
#define TIE 1e-6

static ppl_status number_spot(struct ppl_moves *moves, const struct ppl_spot *spot,
                              uint32_t *number, ppl_error *error)
{
    *number = spot->state;
    if (moves->labels)
        PPL_TRY(ppl_labels_add(moves->labels, spot->label, number, error));
    if (*number < moves->exit_count)
        return PPL_OK;
    PPL_TRY(PPL_GROW(moves->exits, moves->exit_capacity, (size_t)*number + 1, error));
    while (moves->exit_count <= *number)
        moves->exits[moves->exit_count++] = (struct ppl_exits){0};
    return PPL_OK;
}

static ppl_status note_move(struct ppl_moves *moves, const struct ppl_replay_event *event,
                            ppl_error *error)
{
    uint32_t from = 0;
    uint32_t to = 0;
    PPL_TRY(number_spot(moves, event->from, &from, error));
    PPL_TRY(number_spot(moves, event->to, &to, error));
    struct ppl_exits *const exits = moves->exits + from;
    if (exits->count > PPL_REPLAY_MAX_MOVES)
        return PPL_OK;
    for (uint32_t at = exits->first; at; at = moves->records[at - 1].sibling)
        if (moves->records[at - 1].next == to)
            return PPL_OK;
    PPL_TRY(PPL_GROW(moves->records, moves->record_capacity, moves->record_count + 1, error));
    moves->records[moves->record_count++] =
        (struct ppl_move_record){.next = to, .sibling = exits->first};
    exits->first = (uint32_t)moves->record_count;
    exits->count++;
    return PPL_OK;
}

ppl_status ppl_replay_find_moves(ppl_replay *replay, ppl_error *error)
{
    struct ppl_replay_event *const event = &replay->place.event;
    if (replay->info.states == 0)
        PPL_TRY(ppl_labels_new(&replay->moves.labels, error));
    for (;; event->is_pending = false) {
        PPL_TRY(ppl_replay_read_event(replay, error));
        if (!event->is_pending)
            return ppl_replay_rewind(replay, error);
        if (event->to)
            PPL_TRY(note_move(&replay->moves, event, error));
    }
}

static void set_times(struct ppl_move_record *move, uint64_t times)
{
    move->times = times;
    const double alpha[] = {(double)times + 0.5, 0.5};
    if (ppl_pig_bits(PPL_COUNT_OF(alpha), alpha, &move->pig_bits) != PPL_OK)
        move->pig_bits = 0;
}

static uint32_t state_in(const ppl_model *model, const struct ppl_moves *moves, uint32_t number)
{
    return moves->labels
               ? ppl_labels_find(ppl_model_labels(model), ppl_labels_text(moves->labels, number))
               : number;
}

void ppl_replay_recall_moves(ppl_replay *replay, const ppl_agent *agent)
{
    const ppl_model *const model = ppl_explorer_model(agent);
    const struct ppl_moves *const moves = &replay->moves;
    for (uint32_t from = 0; from < moves->exit_count; from++) {
        for (uint32_t at = moves->exits[from].first; at; at = moves->records[at - 1].sibling) {
            struct ppl_move_record *const move = moves->records + at - 1;
            uint32_t times = 0;
            if (ppl_model_count(model, state_in(model, moves, from), 0,
                                state_in(model, moves, move->next), &times, NULL) != PPL_OK)
                times = 0;
            set_times(move, times);
        }
    }
}

static void compare(struct ppl_choice_sums *sums, uint32_t options, const double *bits,
                    uint32_t chosen)
{
    double best = 0;
    double sum = 0;
    for (uint32_t i = 0; i < options; i++) {
        best = bits[i] > best ? bits[i] : best;
        sum += bits[i];
    }
    const double enough = best * (1 - TIE);
    uint32_t best_options = 0;
    for (uint32_t i = 0; i < options; i++)
        best_options += bits[i] >= enough;
    if (best_options == options)
        return;

    const double chance = (double)best_options / options;
    sums->choices++;
    sums->agreements += bits[chosen] >= enough;
    sums->chance += chance;
    sums->variance += chance * (1 - chance);
    sums->chosen_bits += bits[chosen];
    sums->random_bits += sum / options;
    sums->best_bits += best;
}

static uint32_t find_spot(const struct ppl_moves *moves, const struct ppl_spot *spot)
{
    return moves->labels ? ppl_labels_find(moves->labels, spot->label) : spot->state;
}

static void judge_move(ppl_replay *replay, const struct ppl_replay_event *event)
{
    const struct ppl_moves *const moves = &replay->moves;
    const uint32_t from = find_spot(moves, event->from);
    const uint32_t to = find_spot(moves, event->to);
    if (from >= moves->exit_count || moves->exits[from].count > PPL_REPLAY_MAX_MOVES)
        return;
    uint32_t options = 0;
    uint32_t chosen = PPL_NONE;
    for (uint32_t at = moves->exits[from].first; at; at = moves->records[at - 1].sibling) {
        struct ppl_move_record *const move = moves->records + at - 1;
        replay->gains[options++] = move->pig_bits;
        if (move->next == to) {
            chosen = options - 1;
            set_times(move, move->times + 1);
        }
    }
    if (chosen != PPL_NONE)
        compare(&replay->sums, options, replay->gains, chosen);
}

void ppl_replay_judge(ppl_replay *replay)
{
    const struct ppl_replay_event *const event = &replay->place.event;
    if (!replay->action)
        judge_move(replay, event);
    else
        compare(&replay->sums, replay->info.actions, replay->gains, event->from->action);
}

void ppl_replay_summarise(const ppl_replay *replay, ppl_replay_summary *summary)
{
    const struct ppl_choice_sums *const sums = &replay->sums;
    const double choices = sums->choices ? (double)sums->choices : NAN;
    const double surplus = (double)sums->agreements - sums->chance;
    *summary = (ppl_replay_summary){
        .rows = replay->rows,
        .runs = replay->runs,
        .run = replay->run_number,
        .skipped = replay->skipped,
        .choices = sums->choices,
        .agreement = (double)sums->agreements / choices,
        .chance = sums->chance / choices,
        .z_score = sums->choices ? surplus / sqrt(sums->variance) : NAN,
        .chosen_bits = sums->chosen_bits / choices,
        .random_bits = sums->random_bits / choices,
        .best_bits = sums->best_bits / choices,
    };
}
