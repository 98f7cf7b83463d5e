/* These are short, so that they also run on the emulated ARM. */
#include "lives.h"

/* Past the first revisions of a graph, and the first fits of every sensor. */
enum { SHORT_LIFE = 30 };

TEST(each_model_learns_its_body)
{
    for (const struct subject *subject = SUBJECTS; subject->model; subject++) {
        const struct life life = lived(subject, subject->steps);
        assert_between(ppl_explorer_loss_bits(life.agent), -100, subject->most_bits);
        end_life(life);
    }
}

TEST(each_model_resumes_exactly_after_every_step)
{
    for (const struct subject *subject = SUBJECTS; subject->model; subject++) {
        const struct life whole = lived(subject, SHORT_LIFE);
        struct life split = lived(subject, 0);
        for (uint32_t step = 0; step < SHORT_LIFE; step++) {
            reload_agent(&split.agent);
            live(split, 1);
        }
        assert_same_agents(whole.agent, split.agent);
        end_life(whole);
        end_life(split);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_model_learns_its_body),
        cmocka_unit_test(each_model_resumes_exactly_after_every_step),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
