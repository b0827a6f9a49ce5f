#include "gate/formats/formats.h"
#include "gate/measure/narrow.h"
#include "tests/unit/unit.h"

#include <regex.h>

static const struct {
    Format format;
    const char *command, *added;
} COMMANDS[] = {
    {FORMAT_GO, "go test -run '^$' -bench 'a|b' ./...\n", " '-bench' '^(get_all)$'"},
    {FORMAT_GO, "cd x && ./x.test -test.bench .", " '-test.bench' '^(get_all)$'"},
    {FORMAT_JMH, "java -jar b.jar -rf json", " '-e' '^(get|put)$'"},
    {FORMAT_CRITERION, "cargo bench", " '--' '^(get_all)$'"},
    {FORMAT_CRITERION, "cargo bench -- --quick", " '^(get_all)$'"},
    {FORMAT_PYTEST, "python3 -m pytest", " '--deselect' 'put'"},
    {FORMAT_CATCH2, "./bench", " '~\"get\"' '~\"put\"'"},
    {FORMAT_NVBENCH, "./bench --json o", " '--benchmark' 'get_all'"},
    {FORMAT_NVBENCH, "./bench -b put", NULL},
    {FORMAT_HYPERFINE, "hyperfine a b", NULL},
    {FORMAT_GO, "make bench", NULL},
    {FORMAT_GO, "go test -bench . | tee log", NULL},
    {FORMAT_GO, "go test -bench .|tee log", NULL},
    {FORMAT_CATCH2, "./bench && rm log", NULL},
    {FORMAT_CATCH2, "./bench; rm log", NULL},
    {FORMAT_CATCH2, "./bench\nrm log", NULL},
};

START_TEST(arguments_go_only_to_the_harness)
{
    static const char *const groups[] = {"get", "get_all", "put"};
    g_autoptr(Reading) all = reading_new();
    g_autoptr(GHashTable) wanted = g_hash_table_new(g_str_hash, g_str_equal);

    all->format = COMMANDS[_i].format;
    for (size_t i = 0; i < G_N_ELEMENTS(groups); i++)
        entry_set_group(reading_entry(all, groups[i], NULL), groups[i]);
    g_hash_table_add(wanted, (char *)"get_all");

    g_autofree char *narrowed = narrow_command(COMMANDS[_i].command, all, wanted);
    ck_assert_pstr_eq(narrowed ? narrowed + strcspn(COMMANDS[_i].command, "\n") : NULL,
                      COMMANDS[_i].added);
}
END_TEST

START_TEST(a_pattern_matches_its_name_alone)
{
    static const char alphabet[] = "ab.[]{}()*+?|^$\\-/<>, ";
    g_autoptr(GRand) random = g_rand_new_with_seed(3);

    for (int trial = 0; trial < 500; trial++) {
        char name[9] = "";
        for (size_t i = 0; i < sizeof name - 1; i++)
            name[i] = alphabet[g_rand_int_range(random, 0, sizeof alphabet - 1)];
        g_autoptr(GPtrArray) names = g_ptr_array_new();
        g_ptr_array_add(names, name);
        g_autofree char *pattern = narrow_pattern(names);

        regex_t regex;
        ck_assert_int_eq(regcomp(&regex, pattern, REG_EXTENDED), 0);
        ck_assert_int_eq(regexec(&regex, name, 0, NULL, 0), 0);
        name[g_rand_int_range(random, 0, sizeof name - 1)] = 'z';
        ck_assert_int_eq(regexec(&regex, name, 0, NULL, 0), REG_NOMATCH);
        regfree(&regex);
    }
}
END_TEST

void unit_tests(TCase *tests)
{
    tcase_add_loop_test(tests, arguments_go_only_to_the_harness, 0, G_N_ELEMENTS(COMMANDS));
    tcase_add_test(tests, a_pattern_matches_its_name_alone);
}
