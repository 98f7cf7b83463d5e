#include "formats/cassandra_inside.h"

#include <stdlib.h>

ppl_status ppl_cassandra_read(const char *path, ppl_cassandra **model, ppl_error *error)
{
    ppl_text text;
    ppl_status status = ppl_text_read(path, &text, error);
    if (status == PPL_OK)
        status = ppl_cassandra_parse(&text, model, error);
    ppl_text_release(&text);
    return status;
}

void ppl_cassandra_free(ppl_cassandra *model)
{
    if (!model)
        return;
    for (int axis = 0; axis < PPL_AXES; axis++)
        ppl_labels_free(model->names[axis]);
    ppl_matrix_release(&model->start);
    ppl_matrix_release(&model->transitions);
    ppl_matrix_release(&model->observations);
    ppl_rewards_release(&model->rewards);
    free(model);
}

const ppl_cassandra_info *ppl_cassandra_describe(const ppl_cassandra *model)
{
    return &model->info;
}

const char *ppl_cassandra_name(const ppl_cassandra *model, ppl_axis axis, uint32_t item)
{
    return model->names[axis] ? ppl_labels_text(model->names[axis], item) : NULL;
}

ppl_outcomes ppl_cassandra_start(ppl_cassandra *model)
{
    return ppl_matrix_outcomes(&model->start, 0, 0);
}

ppl_outcomes ppl_cassandra_transitions(ppl_cassandra *model, uint32_t state, uint32_t action)
{
    return ppl_matrix_outcomes(&model->transitions, state, action);
}

ppl_outcomes ppl_cassandra_observations(ppl_cassandra *model, uint32_t reached, uint32_t action)
{
    return ppl_matrix_outcomes(&model->observations, reached, action);
}
