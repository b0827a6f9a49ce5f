#include "tests/unit/unit.h"

#include <errno.h>
#include <stdlib.h>

/* Only a hang should reach this, however busy the machine is. */
enum { TIMEOUT_S = 300 };

int main(void)
{
    Suite *suite = suite_create(program_invocation_short_name);
    TCase *tests = tcase_create("all");

    tcase_set_timeout(tests, TIMEOUT_S);
    unit_tests(tests);
    suite_add_tcase(suite, tests);

    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
