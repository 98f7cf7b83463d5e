/* Logs as --log wrote them, cut into pieces that can be checked and copied in another order. */
#ifndef PPL_STUDY_LOGS_PIECES_H
#define PPL_STUDY_LOGS_PIECES_H

#include <ppl/outputs.h>

/* Consecutive steps of one run, under one study's name. A resumed run has several. */
struct ppl_piece {
    uint64_t run, first_step, last_step;
    uint64_t length; /* of the run so far: in trials if it is one of trials, else in steps */
    char study[PPL_STUDY_ID_SIZE]; /* empty in a log that names none */
    const char *path;
    uint64_t start, end; /* its bytes */
};

/* Start it as zeros. */
struct ppl_pieces {
    struct ppl_piece *piece; /* [count] */
    size_t count, capacity;
    char *header; /* of the first file, which all must share */
    const char *header_path;

    /* Of the latest file. */
    uint64_t whole_size; /* up to the end of its last whole row */
    bool is_cut;         /* a part of a row follows that */

    /* If a step is set, the pieces note the number of the state that it led to, plus 1. */
    uint64_t sought_run, sought_step, state_found;
};

/* Adds the pieces of a file. The path must outlive them. */
ppl_status ppl_pieces_read(struct ppl_pieces *pieces, const char *path, ppl_error *error);

/* Puts each run's pieces together, from its first step on. Returns whether any moved. */
bool ppl_pieces_sort(struct ppl_pieces *pieces);

/* Writes the header and the pieces to path, which may be one of their own files. */
ppl_status ppl_pieces_write(struct ppl_pieces *pieces, const char *path, ppl_error *error);

void ppl_pieces_release(struct ppl_pieces *pieces);

#endif
