/* Proofs as the bytes that the cache keeps. Private to solve/. */
#pragma once

#include "base/codec.h"
#include "solve/proofs.h"

void proofs_write(GByteArray *out, const Proofs *proofs);
/* Sets `in->failed` unless they are proofs for that many clauses. The caller frees them anyway. */
Proofs *proofs_read(Reader *in, uint32_t clause_count);
