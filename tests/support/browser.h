/* Headless Chromium, driven over its DevTools pipe. CHROMIUM names the program, if it is not
 * `chromium`. Each call fails the test if the page's script throws or logs an error. */
#pragma once

#include "support/project.h"

typedef struct Browser Browser;

/* Its profile is in the scratch folder. */
Browser *browser_new(const Scratch *scratch);
void browser_free(Browser *browser);

/* Opens a file of the scratch folder afresh, as in "report.html#line=3". */
void browser_open(Browser *browser, const char *address);

/* Types each character, as a keyboard would. */
void browser_type(Browser *browser, const char *keys);

/* Clicks the middle of the first element that matches the selector and holds the text. */
void browser_click(Browser *browser, const char *selector, const char *text);

/* Fails the test unless the expression, as a string, matches the pattern, in which * stands for
 * any text. `all(selector)` gives the text of each element that matches, with | between them. */
void browser_expect(Browser *browser, const char *expression, const char *pattern);
