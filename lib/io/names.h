/* The names of a body's states and actions, kept so that a checkpoint can be read without it. */
#ifndef PPL_IO_NAMES_H
#define PPL_IO_NAMES_H

#include <ppl/model.h>

/* Writes every name or, for a large world of which model has met little, those that it has met. */
void ppl_names_save(ppl_body *body, const ppl_model *model, ppl_archive *archive);

/* Makes a body, which the caller frees, that only gives the names saved in a copy of bytes. */
ppl_status ppl_names_open(size_t size, const void *bytes, const ppl_body_info *info,
                          ppl_body **body, ppl_error *error);

#endif
