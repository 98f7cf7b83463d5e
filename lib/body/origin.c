/* How a body was opened, so that a checkpoint can open it again. */
#include "body/handle.h"

#include <ppl/catalog.h>
#include <string.h>

ppl_status ppl_body_keep_origin(ppl_body **body, const char *spec, const ppl_setting *settings,
                                ppl_seed seed, ppl_error *error)
{
    ppl_body *const opened = *body;
    if (opened->origin_spec)
        return PPL_OK; /* a kind may hand over a body that it opened by another spec */
    opened->origin_seed = seed;
    opened->origin_spec = strdup(spec);
    const ppl_status status = opened->origin_spec
                                  ? ppl_settings_copy(settings, &opened->origin_settings, error)
                                  : PPL_OUT_OF_MEMORY(error);
    if (status != PPL_OK) {
        ppl_body_free(opened);
        *body = NULL;
    }
    return status;
}

const char *ppl_body_origin(const ppl_body *body, const ppl_setting **settings, ppl_seed *seed)
{
    *settings = body->origin_settings;
    *seed = body->origin_seed;
    return body->origin_spec;
}
