#include "ask/json.h"

#include "common/program.h"

#include <jansson.h>
#include <math.h>

const char *number_json(double number)
{
    return isfinite(number) ? lasting_text("%.15g", number) : "null";
}

const char *text_json(const char *text)
{
    if (!text)
        return "null";
    json_t *string = json_string(text);
    if (!string) {
        char *const plain = lasting_text("%s", text);
        for (char *letter = plain; *letter; letter++)
            if ((unsigned char)*letter > 127)
                *letter = '?';
        string = json_string(plain);
    }
    const size_t size = json_dumpb(string, NULL, 0, JSON_ENCODE_ANY);
    must(size ? PPL_OK : PPL_E_MEMORY, NULL);
    char *const spelt = lasting(size + 1, 1);
    json_dumpb(string, spelt, size, JSON_ENCODE_ANY);
    json_decref(string);
    return spelt;
}
