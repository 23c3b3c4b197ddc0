#ifndef CHARGER_H
#define CHARGER_H

#include <stdbool.h>
#include <stdint.h>

typedef enum { CHARGE_OFF, CHARGE_TRICKLE, CHARGE_FAST } ChargeMode;

typedef struct {
    int32_t millivolts;
    int32_t celsius;
    bool plugged_in;
    bool fan_running;
} Battery;

ChargeMode charger_mode(const Battery *battery);

#endif
