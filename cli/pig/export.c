#include "pig/pig.h"

#include <ppl/file.h>
#include <stdlib.h>

ppl_status export_model(const ppl_model *model, const char *path, ppl_error *error)
{
    char *text = NULL;
    size_t size = 0;
    FILE *const memory = open_memstream(&text, &size);
    if (!memory)
        return ppl_fail(error, PPL_E_MEMORY, "out of memory");
    ppl_status status = ppl_model_export(model, memory, error);
    if (status == PPL_OK)
        status = ppl_file_replace(path, size, text, error);
    fclose(memory);
    free(text);
    return status;
}
