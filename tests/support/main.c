#include "support/test.h"

/* Only there to end a hang: no test judges speed. */
enum { TIMEOUT_SECONDS = 300 };

Suite *test_suite_new(const char *name, TCase **tests)
{
    Suite *suite = suite_create(name);
    *tests = tcase_create(name);
    tcase_set_timeout(*tests, TIMEOUT_SECONDS);
    suite_add_tcase(suite, *tests);
    return suite;
}

int main(void)
{
    SRunner *runner = srunner_create(test_suite());
    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed != 0;
}
