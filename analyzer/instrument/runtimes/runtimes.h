/* One function for each Runtime, which fills in the unit's linkage. */
#pragma once

#include "instrument/linkage.h"

/* Whether the compiler can put objects into sections of their own. */
static inline bool linkage_has_sections(const Sites *sites)
{
    return sites->is_gnu && sites_predefine(sites, "__ELF__");
}

/* Whether link_mapped() knows the target. */
bool link_can_map(const Sites *sites);

void link_mapped(const Unit *unit, const Sites *sites, const LinkageOptions *options,
                 const Linkage *linkage);
void link_portable(const Unit *unit, const Sites *sites, const char *text,
                   const LinkageOptions *options, const Linkage *linkage);
void link_freestanding(const Unit *unit, const Sites *sites, const char *text,
                       const Linkage *linkage);
