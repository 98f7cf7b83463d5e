#include "support/testing.h"

#include <string.h>

struct config {
    bool loud;
    uint32_t rooms, colour;
    uint64_t seed;
    double slip;
    const char *name;
};

#define FIELD(field) "help", offsetof(struct config, field)
static const ppl_setting_info table[] = {
    {"loud", NULL, NULL, FIELD(loud), PPL_SETTING_FLAG, 0, 0},
    {"rooms", "N", "6", FIELD(rooms), PPL_SETTING_U32, 1, 100},
    {"colour", "red|green|greenish", "green", FIELD(colour), PPL_SETTING_CHOICE, 0, 0},
    {"seed", "N", NULL, FIELD(seed), PPL_SETTING_U64, 0, 0x1p64},
    {"slip", "P", "0.25", FIELD(slip), PPL_SETTING_REAL, 0, 1},
    {"name", "TEXT", NULL, FIELD(name), PPL_SETTING_TEXT, 0, 0},
    {0}};

static ppl_status read_one(const char *name, const char *value)
{
    return ppl_settings_read(table, (ppl_setting[]){{name, value}, {NULL, NULL}},
                             &(struct config){0}, &why);
}

TEST(defaults_fill_only_the_fields_that_have_one)
{
    struct config config = {.seed = 9};
    assert_ok(ppl_settings_read(table, NULL, &config, &why));
    assert_true(!config.loud && config.rooms == 6 && config.colour == 1 && config.seed == 9);
    assert_close(config.slip, 0.25, 0);
}

TEST(the_last_value_holds)
{
    const ppl_setting settings[] = {
        {"rooms", "2"},         {"loud", "yes"}, {"rooms", "100"}, {"seed", "18446744073709551615"},
        {"colour", "greenish"}, {"name", "x"},   {NULL, NULL}};
    struct config config = {0};
    assert_ok(ppl_settings_read(table, settings, &config, &why));
    assert_true(config.loud && config.rooms == 100 && config.colour == 2);
    assert_true(config.seed == UINT64_MAX);
    assert_string_equal(config.name, "x");
}

TEST(mistakes_get_the_valid_choices)
{
    assert_refused(read_one("room", "2"), PPL_E_ARGUMENT, "are: loud, rooms, colour, seed");
    assert_refused(read_one("colour", "gree"), PPL_E_ARGUMENT, "red|green|greenish");
    assert_refused(read_one("loud", "1"), PPL_E_ARGUMENT, "no|yes");
    assert_refused(read_one("name", NULL), PPL_E_ARGUMENT, "value is needed");
    const char *const bad_wholes[] = {"", "10x", "-1", "+3", " 3", "0", "101", "2.0"};
    for (size_t i = 0; i < sizeof bad_wholes / sizeof bad_wholes[0]; i++)
        assert_refused(read_one("rooms", bad_wholes[i]), PPL_E_ARGUMENT, "from 1 to 100");
    assert_refused(read_one("seed", "18446744073709551616"), PPL_E_ARGUMENT, "whole number");
    const char *const bad_reals[] = {"", "nan", "inf", "-0.1", "1.5", "0.5x"};
    for (size_t i = 0; i < sizeof bad_reals / sizeof bad_reals[0]; i++)
        assert_refused(read_one("slip", bad_reals[i]), PPL_E_ARGUMENT, "from 0 to 1");
    assert_refused(read_one("slip", "0,5"), PPL_E_ARGUMENT, "decimal point");
}

TEST(a_cause_is_one_line_and_can_quote_itself)
{
    assert_int_equal(ppl_fail(&why, PPL_E_LIMIT, "a\n\033[2Jb"), PPL_E_LIMIT);
    ppl_fail(&why, PPL_E_LIMIT, "file: %s", why.message);
    assert_string_equal(why.message, "file: a??[2Jb");
    assert_int_equal(ppl_fail(NULL, PPL_E_TIMEOUT, "unheard"), PPL_E_TIMEOUT);
}

TEST(every_status_has_its_own_phrase)
{
    for (int status = PPL_E_ARGUMENT; status <= PPL_E_INTERRUPTED + 1; status++)
        for (int earlier = PPL_OK; earlier < status; earlier++)
            assert_string_not_equal(ppl_status_message(status), ppl_status_message(earlier));
    assert_string_equal(ppl_library_version(), PPL_VERSION_STRING);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(defaults_fill_only_the_fields_that_have_one),
        cmocka_unit_test(the_last_value_holds),
        cmocka_unit_test(mistakes_get_the_valid_choices),
        cmocka_unit_test(a_cause_is_one_line_and_can_quote_itself),
        cmocka_unit_test(every_status_has_its_own_phrase),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
