#pragma once

#include <stdio.h>
#include <stdlib.h>

#include "pump.h"

static inline void expect(bool holds, const char *text, int line)
{
    if (!holds) {
        fprintf(stderr, "line %d failed: %s\n", line, text);
        exit(1);
    }
}

#define EXPECT(condition) expect(condition, #condition, __LINE__)

static const Sensors healthy = {
    .door_closed = true, .on_mains = true, .battery_percent = 80, .pressure_mmhg = 120};

static const Prescription usual = {
    .rate_ml_h = 5, .bolus_ul = 1000, .hourly_limit_ul = 6000, .confirmed = true};
