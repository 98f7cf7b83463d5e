/* How a body was opened, so that a checkpoint can open it again. */
#include "body/handle.h"

#include <ppl/catalog.h>
#include <stdio.h>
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

#define NAME_LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_"

const char *ppl_body_public_spec(const char *spec, size_t size, char *text)
{
    static const char command[] = "exec:";
    if (strncmp(spec, command, strlen(command)) != 0) {
        snprintf(text, size, "%s", spec);
        return text;
    }
    /* Only plain words are read. Past a quote or a substitution, any word might be a secret. */
    const char *word = spec + strlen(command);
    size_t length = 0;
    do {
        word += length + strspn(word + length, " \t");
        length = strcspn(word, " \t\n;&|<>()'\"`$\\");
    } while (word[strspn(word, NAME_LETTERS)] == '=' && strspn(word + length, " \t") > 0);
    snprintf(text, size, "%s%.*s", command, memchr(word, '=', length) ? 0 : (int)length, word);
    return text;
}

uint64_t ppl_body_fingerprint(const ppl_body *body)
{
    return body->fingerprint;
}
