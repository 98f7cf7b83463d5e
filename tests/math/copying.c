#include "copying.h"

#include "support/testing.h"

ppl_status copy_through_archive(void (*transfer)(void *self, ppl_archive *archive), void *from,
                                void *to)
{
    ppl_archive *writer = NULL;
    ppl_archive *reader = NULL;
    ppl_status status = ppl_archive_new_writer(&writer, &why);
    if (status == PPL_OK) {
        transfer(from, writer);
        status = ppl_archive_status(writer, &why);
    }
    if (status == PPL_OK) {
        size_t size = 0;
        const void *const bytes = ppl_archive_bytes(writer, &size);
        status = ppl_archive_new_reader(size, bytes, &reader, &why);
    }
    if (status == PPL_OK) {
        transfer(to, reader);
        status = ppl_archive_status(reader, &why);
    }
    ppl_archive_free(reader);
    ppl_archive_free(writer);
    return status;
}
