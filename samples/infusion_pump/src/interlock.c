#include "pump.h"

#define IN_RANGE(value, low, high) ((value) >= (low) && (value) <= (high))

bool pump_may_start(const Sensors *sensors, const Prescription *prescription)
{
    if (!IN_RANGE(prescription->rate_ml_h, 1, MAX_RATE_ML_H))
        return false;
    return prescription->confirmed && sensors->door_closed &&
           pump_alarm(sensors, false) == ALARM_NONE;
}
