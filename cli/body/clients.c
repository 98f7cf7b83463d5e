#include "body/clients.h"

#include "common/program.h"

#include <math.h>
#include <pthread.h>
#include <stdatomic.h>

enum { MOST_CLIENTS = 64 };

struct visit {
    const struct subject *subject;
    ppl_stream *client; /* NULL until this place has had a thread */
    pthread_t thread;
    atomic_bool busy;
};

ppl_status serve_next_client(ppl_listener *listener, ppl_body *body, ppl_error *error)
{
    ppl_stream *client = NULL;
    TRY(ppl_listener_accept(listener, INFINITY, &client, error));
    const ppl_status status = ppl_serve(body, client, PPL_FRAMING_PLAIN, error);
    ppl_stream_free(client);
    if (status == PPL_E_INTERRUPTED)
        return status;
    say("%s", error->message);
    return PPL_OK;
}

static void *serve_copy(void *argument)
{
    struct visit *const visit = argument;
    ppl_error error = {""};
    ppl_body *body = NULL;
    ppl_status status = open_subject(visit->subject, &body, &error);
    if (status == PPL_OK)
        status = ppl_serve(body, visit->client, PPL_FRAMING_PLAIN, &error);
    if (status != PPL_E_INTERRUPTED)
        say("%s", error.message);
    ppl_body_free(body);
    ppl_stream_free(visit->client);
    visit->busy = false;
    return NULL;
}

static void end_visit(struct visit *visit)
{
    if (visit->client)
        pthread_join(visit->thread, NULL);
    visit->client = NULL;
}

static bool begin_visit(struct visit *visit, const struct subject *subject, ppl_stream *client)
{
    end_visit(visit);
    visit->subject = subject;
    visit->client = client;
    visit->busy = true;
    if (pthread_create(&visit->thread, NULL, serve_copy, visit) == 0)
        return true;
    visit->client = NULL;
    visit->busy = false;
    return false;
}

ppl_status serve_copies(ppl_listener *listener, const struct subject *subject, ppl_error *error)
{
    struct visit *const visits = lasting(MOST_CLIENTS, sizeof *visits);
    ppl_stream *client = NULL;
    ppl_status status = PPL_OK;
    while ((status = ppl_listener_accept(listener, INFINITY, &client, error)) == PPL_OK) {
        size_t place = 0;
        while (place < MOST_CLIENTS && visits[place].busy)
            place++;
        if (place == MOST_CLIENTS || !begin_visit(&visits[place], subject, client)) {
            say("turned %s away: there are too many clients", ppl_stream_name(client));
            ppl_stream_free(client);
        }
    }
    for (size_t place = 0; place < MOST_CLIENTS; place++)
        end_visit(&visits[place]);
    return status;
}
