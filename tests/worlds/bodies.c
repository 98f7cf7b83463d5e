#include "bodies.h"

ppl_body *open_run(const char *spec, const ppl_setting *settings, uint64_t run)
{
    ppl_body *body = NULL;
    assert_ok(ppl_body_open(spec, settings, (ppl_seed){1, run}, NULL, &body, &why));
    return body;
}

ppl_body *open_body(const char *spec, const ppl_setting *settings)
{
    return open_run(spec, settings, 0);
}

ppl_status try_open(const char *spec, const ppl_setting *settings)
{
    ppl_body *body = NULL;
    const ppl_status status = ppl_body_open(spec, settings, (ppl_seed){1, 0}, NULL, &body, &why);
    ppl_body_free(body);
    return status;
}

ppl_status try_text(const char *text)
{
    return try_open(scratch_file("bad.txt", text), NULL);
}

ppl_observation reset(ppl_body *body)
{
    ppl_observation seen;
    assert_ok(ppl_body_reset(body, &seen, &why));
    return seen;
}

ppl_observation act(ppl_body *body, uint32_t action)
{
    ppl_observation seen;
    assert_ok(ppl_body_act(body, action, &seen, &why));
    return seen;
}

ppl_observation play(ppl_body *body, const char *actions)
{
    ppl_observation seen = {0};
    for (; *actions; actions++)
        seen = act(body, *actions - '0');
    return seen;
}

ppl_outcomes outcomes_of(ppl_body *body, uint32_t state, uint32_t action)
{
    ppl_outcomes outcomes;
    assert_ok(ppl_body_outcomes(body, state, action, &outcomes, &why));
    return outcomes;
}

double probability_in(ppl_outcomes outcomes, uint32_t state)
{
    for (uint32_t i = 0; i < outcomes.count; i++)
        if (outcomes.states[i] == state)
            return outcomes.probabilities[i];
    return 0;
}

size_t count_shapes(ppl_body *body, ppl_shape_kind kind)
{
    ppl_scene scene;
    size_t count = 0;
    assert_ok(ppl_body_scene(body, &scene, &why));
    for (size_t i = 0; i < scene.count; i++)
        count += scene.shapes[i].kind == kind;
    return count;
}

ppl_status copy_state(ppl_body *from, ppl_body *to)
{
    ppl_archive *writer = NULL;
    ppl_archive *reader = NULL;
    size_t size = 0;
    assert_ok(ppl_archive_new_writer(&writer, &why));
    ppl_body_transfer(from, writer);
    assert_ok(ppl_archive_status(writer, &why));
    const void *const bytes = ppl_archive_bytes(writer, &size);
    assert_ok(ppl_archive_new_reader(size, bytes, &reader, &why));
    ppl_body_transfer(to, reader);
    const ppl_status status = ppl_archive_status(reader, &why);
    ppl_archive_free(reader);
    ppl_archive_free(writer);
    return status;
}
