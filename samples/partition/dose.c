/* logicov partition dose.c --function dose */
#include <stdbool.h>
#include <stddef.h>

#define MAX_WEIGHT 250

enum route { ORAL, INJECTED, INFUSED };

struct patient {
    int weight;
    bool is_frail;
};

int daily_limit = 4000;

/*@ requires patient != \null;
    requires 0 < patient->weight <= MAX_WEIGHT;
    ensures \result >= 0; */
int dose(const struct patient *patient, enum route route, const short *given, size_t count)
{
    int total = 0;
    for (size_t i = 0; given && i < count; i++)
        total += given[i];
    if (daily_limit <= 0 || total >= daily_limit)
        return 0;
    if (patient->weight < 40 || patient->is_frail)
        return patient->weight * 10;
    return route == ORAL ? 1000 : 650;
}
