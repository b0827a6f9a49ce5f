#include "gate/bisect/journal.h"
#include "tests/unit/unit.h"

#include <math.h>

/* Baselines store journals, so this text has to open in every release. */
static const char FIRST_FORMAT[] =
    "{\"schema\":1,\"answers\":["
    "{\"question\":\"proof a b b\",\"name\":\"s/x\",\"metric\":\"time\",\"found\":\"slower\","
    "\"change\":0.25,\"interval\":[0.125,1e999]},"
    "{\"question\":\"level a c b\",\"name\":\"s/x\",\"found\":\"no build\",\"reason\":\"why\"}]}\n";

START_TEST(reads_and_writes_the_first_format)
{
    g_autoptr(cJSON) json = json_parse(FIRST_FORMAT, NULL);
    g_autoptr(Journal) journal = journal_from_json(json, NULL);
    g_autofree char *proof = journal_question(ASK_PROOF, "a", "b", "b");
    g_autofree char *level = journal_question(ASK_LEVEL, "a", "c", "b");
    const Reading *reading = &journal_find(journal, proof, "s/x")->reading;

    ck_assert(reading->finding == FOUND_SLOWER && reading->change == 0.25);
    ck_assert(isinf(reading->interval[1]));
    ck_assert(isnan(journal_find(journal, level, "s/x")->reading.change));
    ck_assert_ptr_null(journal_find(journal, proof, "s/y"));

    g_autoptr(cJSON) again = journal_to_json(journal);
    g_autofree char *text = json_print(again);
    ck_assert_str_eq(text, FIRST_FORMAT);
}

START_TEST(refuses_a_newer_format)
{
    g_autoptr(cJSON) json = json_parse("{\"schema\":2}", NULL);
    g_autoptr(GError) error = NULL;

    ck_assert_ptr_null(journal_from_json(json, &error));
    ck_assert(error_is(error, ERROR_TOO_NEW));
}

void unit_tests(TCase *tests)
{
    tcase_add_test(tests, reads_and_writes_the_first_format);
    tcase_add_test(tests, refuses_a_newer_format);
}
