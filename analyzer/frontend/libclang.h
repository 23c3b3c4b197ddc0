/* libclang, loaded on demand: linking to it would cost every command 13 ms. */
#pragma once

#include <clang-c/Index.h>
#include <glib.h>
#include <stdbool.h>

#define LIBCLANG_FUNCTIONS(F)                                                                      \
    F(Cursor_Evaluate)                                                                             \
    F(Cursor_hasVarDeclGlobalStorage)                                                              \
    F(EvalResult_dispose)                                                                          \
    F(EvalResult_getAsDouble)                                                                      \
    F(EvalResult_getAsLongLong)                                                                    \
    F(EvalResult_getKind)                                                                          \
    F(Type_getSizeOf)                                                                              \
    F(createIndex)                                                                                 \
    F(disposeDiagnostic)                                                                           \
    F(disposeIndex)                                                                                \
    F(disposeString)                                                                               \
    F(disposeTranslationUnit)                                                                      \
    F(equalLocations)                                                                              \
    F(equalCursors)                                                                                \
    F(getCString)                                                                                  \
    F(getCanonicalType)                                                                            \
    F(getCursorBinaryOperatorKind)                                                                 \
    F(getCursorExtent)                                                                             \
    F(getCursorLocation)                                                                           \
    F(getCursorReferenced)                                                                         \
    F(getCursorSpelling)                                                                           \
    F(getCursorType)                                                                               \
    F(getCursorUnaryOperatorKind)                                                                  \
    F(getDiagnostic)                                                                               \
    F(getDiagnosticLocation)                                                                       \
    F(getDiagnosticSeverity)                                                                       \
    F(getDiagnosticSpelling)                                                                       \
    F(getFileLocation)                                                                             \
    F(getNumDiagnostics)                                                                           \
    F(getPointeeType)                                                                              \
    F(getRangeEnd)                                                                                 \
    F(getRangeStart)                                                                               \
    F(getResultType)                                                                               \
    F(getTranslationUnitCursor)                                                                    \
    F(getTypeSpelling)                                                                             \
    F(parseTranslationUnit2)                                                                       \
    F(visitChildren)

/* libclang.NAME is clang_NAME, once libclang_load has succeeded. */
typedef struct {
#define DECLARE(name) __typeof__(clang_##name) *(name);
    LIBCLANG_FUNCTIONS(DECLARE)
#undef DECLARE
} Libclang;

extern Libclang libclang;

bool libclang_load(GError **error);

/* Disposes of the string. The caller frees the copy. */
char *libclang_take(CXString string);

unsigned libclang_offset(CXSourceLocation location);
