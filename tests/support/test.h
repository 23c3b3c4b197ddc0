/* What every test program includes. */
#pragma once

#include <check.h>
#include <glib.h>

/* Each test program defines this. */
Suite *test_suite(void);

/* Returns a suite with one case, to which the caller adds its tests. */
Suite *test_suite_new(const char *name, TCase **tests);
