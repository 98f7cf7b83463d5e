/* The mathematics modules against the loops that one would write by hand on libm. */
#include "harness.h"

#include <math.h>
#include <ppl/information.h>
#include <ppl/q_table.h>
#include <ppl/softmax.h>
#include <stdlib.h>

/* The baselines are called as a library would be: not inlined, and not fitted to one length. */
#if __has_attribute(noipa)
#define OPAQUE __attribute__((noipa))
#else
#define OPAQUE __attribute__((noinline))
#endif

/* Short arrays are taken in turn from a pool, so that no branch is learned by heart. */
enum { POOL = 3000, STATES = 100, ACTIONS = 3 };

struct arrays {
    size_t n, pool;
    double *p, *q, *alpha, *out;
    ppl_status (*call)(const struct arrays *arrays, size_t at);
};

OPAQUE static ppl_status plain_kl(const struct arrays *a, size_t at)
{
    double bits = 0;
    for (size_t i = at; i < at + a->n; i++)
        if (a->p[i] > 0)
            bits += a->p[i] * log2(a->p[i] / a->q[i]);
    a->out[0] = bits;
    return PPL_OK;
}

OPAQUE static ppl_status plain_entropy(const struct arrays *a, size_t at)
{
    double bits = 0;
    for (size_t i = at; i < at + a->n; i++)
        if (a->p[i] > 0)
            bits -= a->p[i] * log2(a->p[i]);
    a->out[0] = bits;
    return PPL_OK;
}

static double plain_u(double x)
{
    return x > 0 ? x * (x + 1) * log1p(1 / x) - x : 0;
}

OPAQUE static ppl_status plain_pig(const struct arrays *a, size_t at)
{
    double sum_u = 0;
    double total = 0;
    for (size_t i = at; i < at + a->n; i++) {
        sum_u += plain_u(a->alpha[i]);
        total += a->alpha[i];
    }
    a->out[0] = (sum_u - plain_u(total)) / (total * (total + 1) * M_LN2);
    return PPL_OK;
}

OPAQUE static void softmax_by_hand(size_t n, const double *values, double temperature, double *p)
{
    double top = values[0];
    for (size_t i = 1; i < n; i++)
        top = values[i] > top ? values[i] : top;
    double total = 0;
    for (size_t i = 0; i < n; i++)
        total += p[i] = exp((values[i] - top) / temperature);
    for (size_t i = 0; i < n; i++)
        p[i] /= total;
}

static ppl_status plain_softmax(const struct arrays *a, size_t at)
{
    softmax_by_hand(a->n, a->alpha + at, 0.7, a->out);
    return PPL_OK;
}

static ppl_status our_kl(const struct arrays *a, size_t at)
{
    return ppl_kl_bits(a->n, a->p + at, a->q + at, a->out);
}

static ppl_status our_entropy(const struct arrays *a, size_t at)
{
    return ppl_entropy_bits(a->n, a->p + at, a->out);
}

static ppl_status our_pig(const struct arrays *a, size_t at)
{
    return ppl_pig_bits(a->n, a->alpha + at, a->out);
}

static ppl_status our_softmax(const struct arrays *a, size_t at)
{
    return ppl_softmax(a->n, a->alpha + at, 0.7, a->out);
}

static void call_in_turn(void *context, uint64_t count)
{
    const struct arrays *const a = context;
    for (size_t at = 0; count > 0; count--, at = at + a->n < a->pool ? at + a->n : 0)
        if (a->call(a, at) != PPL_OK)
            must(ppl_fail(&why, PPL_E_DOMAIN, "an array was refused"));
}

static void draw_distribution(ppl_random *random, size_t n, double *p)
{
    double total = 0;
    for (size_t i = 0; i < n; i++)
        total += p[i] = 1 - ppl_random_uniform(random);
    for (size_t i = 0; i < n; i++)
        p[i] /= total;
}

static void bench_arrays(ppl_random *random, size_t n)
{
    static const struct {
        const char *name;
        ppl_status (*ours)(const struct arrays *arrays, size_t at);
        ppl_status (*plain)(const struct arrays *arrays, size_t at);
    } kernels[] = {{"KL", our_kl, plain_kl},
                   {"entropy", our_entropy, plain_entropy},
                   {"softmax", our_softmax, plain_softmax},
                   {"PIG", our_pig, plain_pig}};
    const size_t pool = n < POOL ? POOL / n * n : n;
    double *const memory = malloc(4 * pool * sizeof *memory);
    if (!memory)
        exit(EXIT_FAILURE);
    struct arrays a = {n, pool, memory, memory + pool, memory + 2 * pool, memory + 3 * pool, NULL};
    for (size_t at = 0; at < pool; at += n) {
        draw_distribution(random, n, a.p + at);
        draw_distribution(random, n, a.q + at);
    }
    for (size_t i = 0; i < pool; i++)
        a.alpha[i] = 0.1 + 10 * ppl_random_uniform(random);

    for (size_t k = 0; k < sizeof kernels / sizeof kernels[0]; k++) {
        a.call = kernels[k].plain;
        const double plain_ns = best_ns(call_in_turn, &a);
        must(a.call(&a, 0));
        const double expected = a.out[0];
        a.call = kernels[k].ours;
        const double ns = best_ns(call_in_turn, &a);
        must(a.call(&a, 0));
        row(named("%s of %zu", kernels[k].name, n), ns, plain_ns, "%.2f ns each; differs by %.0e",
            ns / (double)n, fabs(a.out[0] / expected - 1));
    }
    free(memory);
}

/* A random world in which each step depends on the last, as an agent's does. */
struct learning {
    ppl_random *random;
    ppl_q_table *table;
    double q[STATES][ACTIONS];
    uint32_t next[STATES][ACTIONS];
    double reward[STATES][ACTIONS];
    uint32_t state;
    double mean_reward;
};

static void our_learning(void *context, uint64_t count)
{
    struct learning *const l = context;
    double earned = 0;
    for (uint64_t i = 0; i < count; i++) {
        const uint32_t state = l->state;
        uint32_t action = 0;
        must(ppl_q_table_draw(l->table, l->random, state, NULL, 1, &action, &why));
        const double reward = l->reward[state][action];
        l->state = l->next[state][action];
        must(ppl_q_table_learn(l->table, state, action, reward, l->state, 0.1, 0.9, &why));
        earned += reward;
    }
    l->mean_reward = earned / (double)count;
}

static void plain_learning(void *context, uint64_t count)
{
    struct learning *const l = context;
    double earned = 0;
    for (uint64_t i = 0; i < count; i++) {
        const uint32_t state = l->state;
        double p[ACTIONS];
        softmax_by_hand(ACTIONS, l->q[state], 1, p);
        const double u = ppl_random_uniform(l->random);
        const uint32_t action = u < p[0] ? 0 : u < p[0] + p[1] ? 1 : 2;
        const double reward = l->reward[state][action];
        l->state = l->next[state][action];
        double best = l->q[l->state][0];
        for (size_t a = 1; a < ACTIONS; a++)
            best = l->q[l->state][a] > best ? l->q[l->state][a] : best;
        l->q[state][action] += 0.1 * (reward + 0.9 * best - l->q[state][action]);
        earned += reward;
    }
    l->mean_reward = earned / (double)count;
}

static void bench_q_learning(ppl_random *random)
{
    struct learning l = {.random = random};
    must(ppl_q_table_new(STATES, ACTIONS, 0, &l.table, &why));
    for (size_t state = 0; state < STATES; state++) {
        for (size_t action = 0; action < ACTIONS; action++) {
            l.next[state][action] = ppl_random_below(random, STATES);
            l.reward[state][action] = ppl_random_uniform(random);
        }
    }
    const double plain_ns = best_ns(plain_learning, &l);
    const double plain_reward = l.mean_reward;
    const double ns = best_ns(our_learning, &l);
    row("Q-learning update and softmax draw", ns, plain_ns, "reward %.3f a step, against %.3f",
        l.mean_reward, plain_reward);
    ppl_q_table_free(l.table);
}

struct believing {
    ppl_random *random;
    ppl_dirichlet *belief;
};

static void observe_and_judge(void *context, uint64_t count)
{
    const struct believing *const b = context;
    const uint32_t categories = (uint32_t)ppl_dirichlet_categories(b->belief);
    for (double bits = 0, sigma = 0; count > 0; count--) {
        const uint32_t seen = ppl_random_below(b->random, categories);
        must(ppl_dirichlet_surprise_bits(b->belief, seen, &bits, &why));
        must(ppl_dirichlet_observe(b->belief, seen, &why));
        must(ppl_dirichlet_scaled_variance(b->belief, 100, &sigma, &why));
    }
}

static void bench_dirichlet(ppl_random *random, size_t categories)
{
    struct believing b = {.random = random};
    must(ppl_dirichlet_new(categories, NULL, &b.belief, &why));
    row(named("Dirichlet of %zu", categories), best_ns(observe_and_judge, &b), 0, "%s",
        "surprise, observe and scaled variance");
    ppl_dirichlet_free(b.belief);
}

int main(void)
{
    ppl_random *random = NULL;
    must(ppl_random_new((ppl_seed){1, 0}, PPL_RANDOM_USER, &random, &why));
    heading("Mathematics", "plain loops on libm that check nothing");
    bench_arrays(random, 3);
    bench_arrays(random, 100);
    bench_arrays(random, 10000);
    bench_arrays(random, 1000000);
    bench_q_learning(random);
    bench_dirichlet(random, 3);
    bench_dirichlet(random, 256);
    ppl_random_free(random);
    return 0;
}
