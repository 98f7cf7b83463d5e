/* The life of a model of any type: making it, stepping it and saving it. */
#include "base/sized.h"
#include "body/checks.h"
#include "body/values.h"
#include "models/handle/handle.h"

#include <stdlib.h>

static ppl_status start(ppl_model *model, ppl_error *error)
{
    const ppl_model_type *const type = &model->type;
    PPL_TRY(ppl_sensors_keep(&model->info, error));
    if (!(type->name && type->create && type->destroy && type->begin && type->observe &&
          type->predict && (type->gain || type->view || type->part)) ||
        !type->describe != !type->find || !type->state_at != !type->slot_of)
        return PPL_FAIL(
            error, PPL_E_ARGUMENT,
            "a model's type needs its size, name, create, destroy, begin, observe, "
            "predict, and gain, view or part; describe needs find, and state_at slot_of");
    if (model->info.actions == 0)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "a model needs at least one action");
    if (model->info.states > PPL_MAX_STATES || model->info.actions > PPL_MAX_ACTIONS)
        return PPL_FAIL(error, PPL_E_LIMIT, "a model has at most %d states and %d actions",
                        PPL_MAX_STATES, PPL_MAX_ACTIONS);
    const char *const colon = strchr(model->setup.spec, ':');
    return type->create(&model->setup, colon ? colon + 1 : NULL, &model->self, error);
}

ppl_status ppl_model_create(const ppl_model_type *type, const ppl_model_setup *setup,
                            ppl_model **model, ppl_error *error)
{
    const size_t spec_size = strlen(setup->spec) + 1;
    const size_t prior_size = setup->prior ? strlen(setup->prior) + 1 : 0;
    ppl_model *const made = calloc(1, sizeof *made + spec_size + prior_size);
    if (!made)
        return PPL_OUT_OF_MEMORY(error);
    ppl_copy_sized(&made->type, sizeof made->type, type);
    ppl_copy_sized(&made->info, sizeof made->info, setup->info);
    made->declared = type;
    made->setup = *setup;
    made->setup.info = &made->info;
    made->setup.spec = memcpy(made->text, setup->spec, spec_size);
    if (setup->prior)
        made->setup.prior = memcpy(made->text + spec_size, setup->prior, prior_size);

    const ppl_status status = start(made, error);
    if (status != PPL_OK) {
        ppl_sensors_free(&made->info);
        free(made);
        return status;
    }
    *model = made;
    return PPL_OK;
}

void ppl_model_free(ppl_model *model)
{
    if (!model)
        return;
    model->type.destroy(model->self);
    ppl_sensors_free(&model->info);
    free(model);
}

ppl_status ppl_model_reserve(ppl_model *model, uint32_t states, uint32_t transitions,
                             ppl_error *error)
{
    return model->type.reserve ? model->type.reserve(model->self, states, transitions, error)
                               : PPL_OK;
}

ppl_status ppl_model_reveal(ppl_model *model, ppl_body *body, ppl_error *error)
{
    return model->type.reveal ? model->type.reveal(model->self, body, error) : PPL_OK;
}

ppl_status ppl_model_check_step(const ppl_model *model, uint32_t action,
                                const ppl_observation *seen, ppl_error *error)
{
    const uint32_t states = model->info.states;
    if (!seen || (states == 0 && !seen->label))
        return PPL_FAIL(error, PPL_E_ARGUMENT, "the observation has no label");
    if (states != 0 && seen->state >= states)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "%u is not a state: it is not below %u", seen->state,
                        states);
    return ppl_check_action(&model->info, action, error);
}

static ppl_status admit(const ppl_model *model, const ppl_observation **seen,
                        struct ppl_taken *taken, ppl_error *error)
{
    return *seen ? ppl_values_admit(&model->info, seen, taken, error) : PPL_OK;
}

static ppl_status check_begun(const ppl_model *model, ppl_error *error)
{
    ppl_view view;
    ppl_model_fill_view(model, &view);
    if (view.owner->type.view && (view.slots == 0 || view.here == PPL_NONE))
        return PPL_FAIL(error, PPL_E_ARGUMENT, "no episode has begun");
    return PPL_OK;
}

ppl_status ppl_model_begin(ppl_model *model, const ppl_observation *seen, ppl_error *error)
{
    struct ppl_taken taken;
    PPL_TRY(admit(model, &seen, &taken, error));
    PPL_TRY(ppl_model_check_step(model, 0, seen, error));
    return model->type.begin(model->self, seen, error);
}

ppl_status ppl_model_learn(ppl_model *model, uint32_t action, const ppl_observation *seen,
                           double *probability, ppl_error *error)
{
    double unwanted = 0;
    struct ppl_taken taken;
    PPL_TRY(admit(model, &seen, &taken, error));
    PPL_TRY(check_begun(model, error));
    PPL_TRY(ppl_model_check_step(model, action, seen, error));
    return model->type.observe(model->self, action, seen, probability ? probability : &unwanted,
                               error);
}

ppl_status ppl_model_predict(const ppl_model *model, uint32_t action, const ppl_observation *seen,
                             double *probability, ppl_error *error)
{
    struct ppl_taken taken;
    PPL_TRY(admit(model, &seen, &taken, error));
    PPL_TRY(check_begun(model, error));
    PPL_TRY(ppl_model_check_step(model, action, seen, error));
    *probability = model->type.predict(model->self, action, seen);
    return PPL_OK;
}

void ppl_model_latest_gain(const ppl_model *model, double *predicted_bits, double *actual_bits)
{
    *predicted_bits = NAN;
    if (actual_bits)
        *actual_bits = NAN;
    if (model->type.latest_gain)
        model->type.latest_gain(model->self, predicted_bits, actual_bits);
}

static void transfer(const ppl_model *model, ppl_archive *archive)
{
    if (model->type.transfer)
        model->type.transfer(model->self, archive);
    else
        ppl_archive_fail(archive, PPL_E_UNSUPPORTED, "this type of model cannot be saved");
}

void ppl_model_transfer(ppl_model *model, ppl_archive *archive)
{
    transfer(model, archive);
}

void ppl_model_transfer_place(ppl_model *model, ppl_archive *archive)
{
    ppl_view view;
    ppl_model_fill_view(model, &view);
    uint32_t here = view.here < view.slots ? view.here : 0;
    ppl_archive_index(archive, &here, view.slots ? view.slots : 1);
    if (view.slots && view.here == PPL_NONE && !ppl_model_is_hidden(model)) {
        const ppl_observation seen = ppl_view_observation(&view, here);
        ppl_archive_fail(archive, ppl_model_begin(model, &seen, NULL), "the model cannot begin");
    }
}

static ppl_status load(ppl_model *model, const ppl_archive *writer, ppl_error *error)
{
    size_t size = 0;
    const void *const bytes = ppl_archive_bytes(writer, &size);
    ppl_archive *reader = NULL;
    PPL_TRY(ppl_archive_status(writer, error));
    PPL_TRY(ppl_archive_new_reader(size, bytes, &reader, error));
    transfer(model, reader);
    const ppl_status status = ppl_archive_status(reader, error);
    ppl_archive_free(reader);
    return status;
}

ppl_status ppl_model_copy(const ppl_model *model, ppl_model **copy, ppl_error *error)
{
    ppl_archive *writer = NULL;
    ppl_model *made = NULL;
    PPL_TRY(ppl_archive_new_writer(&writer, error));
    transfer(model, writer);
    ppl_status status = ppl_model_create(model->declared, &model->setup, &made, error);
    if (status == PPL_OK)
        status = load(made, writer, error);
    ppl_archive_free(writer);
    if (status == PPL_OK)
        *copy = made;
    else
        ppl_model_free(made);
    return status;
}
