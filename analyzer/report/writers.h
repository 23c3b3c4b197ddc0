/* The formats, each in the file of its name. */
#pragma once

#include "report/format.h"

FormatWriter text_write;
FormatWriter json_write;
FormatWriter html_write;
FormatWriter markdown_write;
FormatWriter sarif_write;
FormatWriter cobertura_write;
FormatWriter lcov_write;
FormatWriter csv_write;
