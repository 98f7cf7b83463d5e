#include "base/hash.h"
#include "base/index.h"
#include "support/faults.h"
#include "support/testing.h"

/* Item i has the key 7 i. Hashes keep only some bits, so that they can be made to collide. */
static uint32_t find(const ppl_index *index, uint64_t key, uint32_t kept_bits)
{
    for (ppl_probe probe = ppl_index_probe(index, ppl_hash_key(key) | ~kept_bits);
         ppl_probe_next(&probe);)
        if (7 * (uint64_t)probe.item == key)
            return probe.item;
    return PPL_NONE;
}

static ppl_status add_items(void *kept_bits)
{
    const uint32_t kept = *(uint32_t *)kept_bits;
    ppl_index index = {0};
    ppl_status status = PPL_OK;
    uint32_t count = 0;
    while (count < 500 && (status = ppl_index_reserve(&index, count + 1, &why)) == PPL_OK) {
        ppl_index_add(&index, ppl_hash_key(7ULL * count) | ~kept, count);
        count++;
    }
    for (uint32_t key = 0; key <= 7 * count; key++)
        assert_int_equal(find(&index, key, kept), key % 7 || key == 7 * count ? PPL_NONE : key / 7);
    ppl_index_release(&index);
    return status;
}

TEST(items_are_found_after_growth_collisions_and_a_failed_allocation)
{
    /* With no bit kept, every probe starts in the last bucket and wraps round. */
    assert_ok(add_items(&(uint32_t){0}));
    assert_ok(add_items(&(uint32_t){0xF0000000}));
    sweep_faults(FAULT_ALLOCATION, add_items, &(uint32_t){UINT32_MAX});
}

TEST(an_index_works_in_lent_buckets_and_refuses_more_than_it_can_number)
{
    ppl_bucket buckets[4] = {{0}};
    ppl_index lent = {buckets, 4};
    for (uint32_t item = 0; item < 3; item++)
        ppl_index_add(&lent, ppl_hash_key(7ULL * item), item);
    for (uint32_t item = 0; item < 9; item++)
        assert_int_equal(find(&lent, 7ULL * item, UINT32_MAX), item < 3 ? item : PPL_NONE);
    assert_int_equal(ppl_index_reserve(&(ppl_index){0}, UINT32_MAX, &why), PPL_E_MEMORY);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(items_are_found_after_growth_collisions_and_a_failed_allocation),
        cmocka_unit_test(an_index_works_in_lent_buckets_and_refuses_more_than_it_can_number),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
