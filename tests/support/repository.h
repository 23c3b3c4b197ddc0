/* A scratch project under git. */
#pragma once

#include "support/project.h"

/* Makes a repository of the project, whatever the user's own git settings are, and commits it. */
void repository_init(Scratch *scratch);
void repository_commit(Scratch *scratch);
