/* Every statement runs, and every predicate is both true and false. */
#include "fixture.h"

static void alarms(void)
{
    EXPECT(pump_alarm(&healthy, false) == ALARM_NONE);
    EXPECT(pump_alarm(&(Sensors){.bubble_ul = 51}, false) == ALARM_AIR);
    EXPECT(pump_alarm(&(Sensors){.pressure_mmhg = 525}, false) == ALARM_OCCLUSION);
    EXPECT(pump_alarm(&(Sensors){.battery_percent = 14}, false) == ALARM_BATTERY);
}

static void interlock(void)
{
    EXPECT(pump_may_start(&healthy, &usual));
    EXPECT(!pump_may_start(&healthy, &(Prescription){.rate_ml_h = 0, .confirmed = true}));
    EXPECT(!pump_may_start(&healthy, &(Prescription){.rate_ml_h = 5, .confirmed = false}));
}

static void bolus(void)
{
    EXPECT(pump_bolus_ul(&usual, &(History){.since_bolus_s = 600}, false) == 1000);
    EXPECT(pump_bolus_ul(&usual, &(History){.since_bolus_s = 599}, false) == 0);
    EXPECT(pump_bolus_ul(&usual, &(History){900, .last_hour_ul = 5700}, false) == 300);
}

int main(void)
{
    alarms();
    interlock();
    bolus();
    puts("basic: passed");
    return 0;
}
