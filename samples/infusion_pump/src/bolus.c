#include "pump.h"

int pump_bolus_ul(const Prescription *prescription, const History *history, bool clinician_key)
{
    int allowance_ul = prescription->hourly_limit_ul - history->last_hour_ul;
    if (allowance_ul <= 0 || (history->since_bolus_s < LOCKOUT_S && !clinician_key))
        return 0;
    return prescription->bolus_ul < allowance_ul ? prescription->bolus_ul : allowance_ul;
}
