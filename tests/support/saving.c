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

void reload_agent(ppl_agent **agent)
{
    size_t size = 0;
    ppl_archive *const archive = saved(*agent);
    const void *const bytes = ppl_archive_bytes(archive, &size);
    ppl_agent_free(*agent);
    assert_ok(load_agent(size, bytes, agent));
    ppl_archive_free(archive);
}

ppl_archive *saved_model(ppl_model *model)
{
    ppl_archive *archive = NULL;
    assert_ok(ppl_archive_new_writer(&archive, &why));
    ppl_model_transfer(model, archive);
    assert_ok(ppl_archive_status(archive, &why));
    return archive;
}

ppl_status load_model(ppl_model *model, size_t size, const void *bytes)
{
    ppl_archive *reader = NULL;
    assert_ok(ppl_archive_new_reader(size, bytes, &reader, &why));
    ppl_model_transfer(model, reader);
    const ppl_status status = ppl_archive_status(reader, &why);
    ppl_archive_free(reader);
    return status;
}

/* Frees both. */
static void assert_same_bytes(ppl_archive *one, ppl_archive *other)
{
    size_t sizes[2];
    const void *const first = ppl_archive_bytes(one, &sizes[0]);
    const void *const second = ppl_archive_bytes(other, &sizes[1]);
    assert_int_equal(sizes[0], sizes[1]);
    assert_memory_equal(first, second, sizes[0]);
    ppl_archive_free(one);
    ppl_archive_free(other);
}

void assert_same_agents(const ppl_agent *one, const ppl_agent *other)
{
    assert_same_bytes(saved(one), saved(other));
}

void assert_same_models(ppl_model *one, ppl_model *other)
{
    assert_same_bytes(saved_model(one), saved_model(other));
}
