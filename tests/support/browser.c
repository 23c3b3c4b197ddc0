#include "support/browser.h"

#include "support/test.h"

#include <fcntl.h>
#include <stdbool.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

struct Browser {
    const char *folder;
    GPid process;
    FILE *requests;
    FILE *replies;
    int last_id;
    /* Of the open tab, or NULL. */
    char *session;
};

/* Expressions are read once the page has been drawn again. */
#define SETTLED "await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));"
#define ALL                                                                                        \
    "const all = (s) => [...document.querySelectorAll(s)].map((e) => e.textContent).join('|');"

static cJSON *receive(Browser *browser)
{
    g_autofree char *text = NULL;
    size_t size = 0;
    ck_assert_msg(getdelim(&text, &size, '\0', browser->replies) > 0, "Chromium has gone");
    cJSON *message = cJSON_Parse(text);
    const char *event = cJSON_GetStringValue(cJSON_GetObjectItem(message, "method"));
    ck_assert_msg(!cJSON_GetObjectItem(message, "error") &&
                      g_strcmp0(event, "Runtime.exceptionThrown") &&
                      g_strcmp0(event, "Log.entryAdded"),
                  "%.2000s", text);
    return message;
}

static void wait_for_event(Browser *browser, const char *name)
{
    for (bool came = false; !came;) {
        cJSON *message = receive(browser);
        came = !g_strcmp0(cJSON_GetStringValue(cJSON_GetObjectItem(message, "method")), name);
        cJSON_Delete(message);
    }
}

/* `parameters` are JSON members. Returns the result, which the caller frees. */
static cJSON *call(Browser *browser, const char *method, const char *parameters)
{
    fprintf(browser->requests, "{\"id\":%d,\"method\":\"%s\",\"params\":{%s}", ++browser->last_id,
            method, parameters);
    if (browser->session)
        fprintf(browser->requests, ",\"sessionId\":\"%s\"", browser->session);
    fprintf(browser->requests, "}%c", '\0');
    fflush(browser->requests);
    for (;;) {
        cJSON *message = receive(browser);
        bool answers = cJSON_GetNumberValue(cJSON_GetObjectItem(message, "id")) == browser->last_id;
        cJSON *result = answers ? cJSON_DetachItemFromObject(message, "result") : NULL;
        cJSON_Delete(message);
        if (answers)
            return result;
    }
}

/* Calls with one more parameter, which is text. */
static cJSON *call_with(Browser *browser, const char *method, const char *parameters,
                        const char *name, const char *text)
{
    cJSON *string = cJSON_CreateString(text);
    char *quoted = cJSON_PrintUnformatted(string);
    g_autofree char *all =
        g_strdup_printf("%s%s\"%s\":%s", parameters, *parameters ? "," : "", name, quoted);
    cJSON_free(quoted);
    cJSON_Delete(string);
    return call(browser, method, all);
}

static char *take_text(cJSON *object, const char *name)
{
    char *text = g_strdup(cJSON_GetStringValue(cJSON_GetObjectItem(object, name)));
    cJSON_Delete(object);
    return text;
}

static void start(Browser *browser)
{
    g_autofree char *profile = g_strdup_printf("--user-data-dir=%s/.browser", browser->folder);
    const char *words[] = {g_getenv("CHROMIUM") ? g_getenv("CHROMIUM") : "chromium", "--headless",
                           "--remote-debugging-pipe", "--window-size=1300,800", "--disable-gpu",
                           "--disable-quic", "--no-first-run", "--disable-sync",
                           "--disable-background-networking", "--disable-component-update", profile,
                           /* Its sandbox does not start as root. */
                           geteuid() == 0 ? "--no-sandbox" : NULL, NULL};
    int requests[2];
    int replies[2];
    ck_assert(pipe2(requests, O_CLOEXEC) == 0 && pipe2(replies, O_CLOEXEC) == 0);
    GError *error = NULL;
    bool started = g_spawn_async_with_pipes_and_fds(
        NULL, words, NULL,
        G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDERR_TO_DEV_NULL, NULL, NULL,
        -1, -1, -1, (int[]){requests[0], replies[1]}, (int[]){3, 4}, 2, &browser->process, NULL,
        NULL, NULL, &error);
    ck_assert_msg(started, "%s", error ? error->message : "");
    close(requests[0]);
    close(replies[1]);
    browser->requests = fdopen(requests[1], "w");
    browser->replies = fdopen(replies[0], "r");
}

Browser *browser_new(const Scratch *scratch)
{
    Browser *browser = g_new0(Browser, 1);
    browser->folder = scratch->root;
    start(browser);
    g_autofree char *tab =
        take_text(call(browser, "Target.createTarget", "\"url\":\"about:blank\""), "targetId");
    browser->session =
        take_text(call_with(browser, "Target.attachToTarget", "\"flatten\":true", "targetId", tab),
                  "sessionId");
    cJSON_Delete(call(browser, "Runtime.enable", ""));
    cJSON_Delete(call(browser, "Log.enable", ""));
    cJSON_Delete(call(browser, "Page.enable", ""));
    return browser;
}

void browser_free(Browser *browser)
{
    /* It ends when its pipe is closed. */
    fclose(browser->requests);
    waitpid(browser->process, NULL, 0);
    fclose(browser->replies);
    g_free(browser->session);
    g_free(browser);
}

static char *evaluate(Browser *browser, const char *expression)
{
    g_autofree char *script =
        g_strdup_printf("(async () => {" ALL SETTLED "return String(%s);})()", expression);
    cJSON *reply =
        call_with(browser, "Runtime.evaluate", "\"awaitPromise\":true", "expression", script);
    ck_assert_msg(!cJSON_GetObjectItem(reply, "exceptionDetails"), "%s\n%.1500s", expression,
                  cJSON_PrintUnformatted(reply));
    char *value = take_text(cJSON_DetachItemFromObject(reply, "result"), "value");
    cJSON_Delete(reply);
    return value;
}

void browser_open(Browser *browser, const char *address)
{
    /* Without a query of its own, only the fragment might change. */
    int length = (int)strcspn(address, "#");
    g_autofree char *url = g_strdup_printf("file://%s/%.*s?%d%s", browser->folder, length, address,
                                           browser->last_id, address + length);
    cJSON_Delete(call_with(browser, "Page.navigate", "", "url", url));
    wait_for_event(browser, "Page.loadEventFired");
}

void browser_type(Browser *browser, const char *keys)
{
    for (; *keys; keys++) {
        g_autofree char *press =
            g_strdup_printf("\"type\":\"keyDown\",\"key\":\"%c\",\"text\":\"%c\"", *keys, *keys);
        cJSON_Delete(call(browser, "Input.dispatchKeyEvent", press));
    }
}

void browser_click(Browser *browser, const char *selector, const char *text)
{
    g_autofree char *find = g_strdup_printf(
        "((box) => `\"x\":${box.x + box.width / 2},\"y\":${box.y + box.height / 2}`)("
        "[...document.querySelectorAll(`%s`)].find((e) => e.textContent.includes(`%s`))"
        ".getClientRects()[0])",
        selector, text);
    g_autofree char *point = evaluate(browser, find);
    g_autofree char *click = g_strconcat(point, ",\"button\":\"left\",\"clickCount\":1", NULL);
    cJSON_Delete(call_with(browser, "Input.dispatchMouseEvent", click, "type", "mousePressed"));
    cJSON_Delete(call_with(browser, "Input.dispatchMouseEvent", click, "type", "mouseReleased"));
}

void browser_expect(Browser *browser, const char *expression, const char *pattern)
{
    g_autofree char *value = evaluate(browser, expression);
    ck_assert_msg(g_pattern_match_simple(pattern, value), "%s\nwanted: %s\ngot: %.2000s",
                  expression, pattern, value);
}
