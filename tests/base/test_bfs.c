#include "base/bfs.h"
#include "support/faults.h"
#include "support/testing.h"

enum { RING = 101 };

/* Takes up to that many visits on a ring, whose nodes lead to both neighbours. */
static void walk_ring(ppl_bfs *search, uint32_t visits)
{
    for (const ppl_visit *visit; visits-- > 0 && (visit = ppl_bfs_next(search));) {
        ppl_bfs_reach(search, (visit->node + 1) % RING, visit);
        ppl_bfs_reach(search, (visit->node + RING - 1) % RING, visit);
    }
}

static void assert_ring_searched_from(const ppl_bfs *search, uint32_t root)
{
    assert_int_equal(search->count, RING);
    for (uint32_t node = 0; node < RING; node++) {
        const uint32_t ahead = (node + RING - root) % RING;
        const ppl_visit *visit = ppl_bfs_find(search, node);
        assert_int_equal(visit->node, node);
        assert_int_equal(visit->depth, ahead < RING - ahead ? ahead : RING - ahead);
        for (uint32_t steps = visit->depth; steps > 0; steps--)
            visit = &search->visits[visit->parent];
        assert_int_equal(visit->node, root);
    }
}

static ppl_status search_in_parts(void *unused)
{
    (void)unused;
    ppl_bfs search = {0};
    ppl_status status = ppl_bfs_reserve(&search, RING, &why);
    if (status == PPL_OK) {
        assert_true(ppl_bfs_reach(&search, 5, NULL));
        assert_false(ppl_bfs_reach(&search, 5, NULL));
        walk_ring(&search, 3);
        assert_int_equal(search.count, 5);
        assert_null(ppl_bfs_find(&search, 8));
        status = ppl_bfs_reserve(&search, (size_t)10 * RING, &why);
        walk_ring(&search, RING);
        assert_ring_searched_from(&search, 5);
        assert_true(status != PPL_OK || !ppl_bfs_find(&search, 10 * RING - 1));
    }
    ppl_bfs_release(&search);
    return status;
}

TEST(a_search_goes_on_after_a_pause_growth_or_a_failed_allocation)
{
    sweep_faults(FAULT_ALLOCATION, search_in_parts, NULL);
}

TEST(a_restart_forgets_every_visit_even_when_the_stamps_run_out)
{
    ppl_bfs search = {0};
    assert_ok(ppl_bfs_reserve(&search, RING, &why));
    search.base = UINT32_MAX / 2 - 3 * RING;
    for (uint32_t root = 0; root < 8; root++) {
        ppl_bfs_restart(&search);
        assert_null(ppl_bfs_find(&search, root));
        ppl_bfs_reach(&search, root, NULL);
        walk_ring(&search, RING);
        assert_ring_searched_from(&search, root);
    }
    assert_true(search.base < 8 * RING);
    ppl_bfs_release(&search);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_search_goes_on_after_a_pause_growth_or_a_failed_allocation),
        cmocka_unit_test(a_restart_forgets_every_visit_even_when_the_stamps_run_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
