/* The report's log reader on any bytes. The figures' scripts are made, but no program is run. */
#include "report/figures/kinds.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    const int file = memfd_create("log", MFD_CLOEXEC);
    if (file < 0 || write(file, bytes, size) != (ssize_t)size)
        abort();
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", file);

    const ppl_setting settings[] = {{"apart", "2"}, {"horizon", "2"}, {NULL, NULL}};
    ppl_report *report = NULL;
    ppl_error error;
    if (ppl_report_new(&report, &error) == PPL_OK &&
        ppl_report_configure(report, settings, &error) == PPL_OK &&
        ppl_report_add(report, NULL, path, &error) == PPL_OK &&
        ppl_report_read(report, &error) == PPL_OK) {
        struct gallery gallery = {.report = report};
        /* Drawing takes far longer than reading, so only some inputs are drawn. */
        if (report->series->steps > size ||
            (size % 8 == 0 && ppl_gallery_fill(&gallery, &error) != PPL_OK))
            abort();
        ppl_gallery_clear(&gallery);
    }
    ppl_report_free(report);
    close(file);
    return 0;
}
