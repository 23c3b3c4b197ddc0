/* A design in each output format. */
#pragma once

#include "partition/design.h"

#include <stdio.h>

typedef struct {
    bool color;
    /* CSV gains the columns set, expect and why. */
    bool explains;
} DesignOptions;

void design_write_text(const Design *design, const DesignOptions *options, FILE *out);
void design_write_markdown(const Design *design, const DesignOptions *options, FILE *out);
void design_write_csv(const Design *design, const DesignOptions *options, FILE *out);
void design_write_json(const Design *design, const DesignOptions *options, FILE *out);
