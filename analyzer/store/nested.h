/* Data that builds left in folders below the root, each having taken itself for a project. */
#pragma once

#include "store/project.h"

/* Fails, naming the folder, if one below the root has notes that `builds` lacks. Folders that are
 * projects in their own right are not searched. */
bool nested_check(const Project *project, const GArray *builds, GError **error);
