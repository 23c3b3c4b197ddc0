/* The same tests run on the host and on the board. None has the fan running, so the report has a
 * gap to show. */
#include "../charger.h"

static const struct {
    Battery battery;
    ChargeMode mode;
} cases[] = {
    {{3700, 20, true, false}, CHARGE_FAST}, {{2800, 20, true, false}, CHARGE_TRICKLE},
    {{4200, 20, true, false}, CHARGE_OFF},  {{3700, 20, false, false}, CHARGE_OFF},
    {{3700, -5, true, false}, CHARGE_OFF},  {{3700, 50, true, false}, CHARGE_OFF},
};

int main(void)
{
    int failures = 0;
    for (unsigned i = 0; i < sizeof cases / sizeof cases[0]; i++)
        failures += charger_mode(&cases[i].battery) != cases[i].mode;
    return failures;
}
