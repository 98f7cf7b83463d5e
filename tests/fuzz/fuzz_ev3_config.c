/* The EV3's config file. One that is accepted must still be after it has been written out. */
#include "ev3/config.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    char *text = calloc(size + 1, 1);
    if (!text)
        return 0;
    memcpy(text, bytes, size);
    ppl_error error;
    ppl_ev3_config config = ppl_ev3_default_config();
    const ppl_status status = ppl_ev3_config_parse(&config, "fuzz", size, text, &error);
    free(text);

    char written[PPL_EV3_CONFIG_BYTES];
    if (status == PPL_OK &&
        (ppl_ev3_config_print(&config, written, &error) != PPL_OK ||
         ppl_ev3_config_parse(&config, "written", strlen(written), written, &error) != PPL_OK))
        abort();
    return 0;
}
