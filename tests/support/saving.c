#include "support/saving.h"

#include "support/testing.h"

ppl_archive *saved(const ppl_agent *agent)
{
    ppl_archive *archive = NULL;
    assert_ok(ppl_archive_new_writer(&archive, &why));
    assert_ok(ppl_agent_save(agent, archive, &why));
    return archive;
}

ppl_status load_agent(size_t size, const void *bytes, ppl_agent **agent)
{
    ppl_archive *reader = NULL;
    ppl_status status = ppl_archive_new_reader(size, bytes, &reader, &why);
    if (status == PPL_OK)
        status = ppl_agent_load(reader, NULL, agent, &why);
    ppl_archive_free(reader);
    return status;
}

void assert_same_agents(const ppl_agent *one, const ppl_agent *other)
{
    ppl_archive *const archives[] = {saved(one), saved(other)};
    size_t sizes[2];
    const void *const first = ppl_archive_bytes(archives[0], &sizes[0]);
    const void *const second = ppl_archive_bytes(archives[1], &sizes[1]);
    assert_int_equal(sizes[0], sizes[1]);
    assert_memory_equal(first, second, sizes[0]);
    ppl_archive_free(archives[0]);
    ppl_archive_free(archives[1]);
}
