#include "frontend/tokens/option_effects.h"

#include <glib.h>
#include <stdbool.h>
#include <string.h>

typedef struct {
    const char *prefix;
    /* "no-" may follow the prefix. */
    bool may_negate;
    OptionEffect effect;
    /* What follows, with a space after each. A name may have one *, which stands for any text. */
    const char *names;
} OptionGroup;

/* The first match decides. */
static const OptionGroup groups[] = {
    /* Floating point. Of these, only the form that is listed leaves IEEE arithmetic. */
    {"-", false, OPTION_CHANGES_FLOATS,
     "fsingle-precision-constant frounding-math funsafe-math-optimizations fassociative-math "
     "freciprocal-math fapprox-func fno-signed-zeros fno-honor-nans fno-honor-infinities "
     "ffp-model=* ffp-eval-method=* fdenormal-fp-math* mno-ieee-fp mrecip* mfpmath=387* "
     "mfpmath=both mfpmath=sse+387 mfpmath=sse,387 "},
    /* Layout. */
    {"-", false, OPTION_CHANGES_LAYOUT,
     "malign-double malign-int malign-natural malign-power mno-bit-align "
     "mstructure-size-boundary=* mabi=apcs-gnu mabi=atpcs frandomize-layout-seed* "
     "fplugin=*/randomize_layout_plugin.so fplugin-arg-randomize_layout_plugin* "},
    /* See dialect.c. */
    {"-", false, OPTION_MIRRORED,
     "Ofast std=* -std=* -std ansi -ansi target -target=* arch m16 m31 m32 m64 mx32 mint8 mabi=* "
     "mlong-double-* m96bit-long-double m128bit-long-double mdouble=* mlong-double=* mlong32 "
     "mlong64 "},
    /* So are these. */
    {"-f", true, OPTION_MIRRORED,
     "short-enums short-wchar pack-struct* ms-extensions blocks fixed-point asm gnu89-inline "
     "declspec signed-char unsigned-char signed-bitfields unsigned-bitfields fast-math "
     "finite-math-only excess-precision=* "},
    {"-m", true, OPTION_MIRRORED, "ms-bitfields "},
    /* The driver, the preprocessor, warnings and debugging. */
    {"-", false, OPTION_HARMLESS,
     "O* g* W* w v D* U* I* L* l* M* A* B* F* G* H P C CC R* dD dM dN dI dU dA dp dP dump* c S E "
     "o* x* p pg pipe pedantic* -pedantic* pthread pthreads pie no-pie shared* static* rdynamic "
     "include* -include* imacros* isystem* iquote* idirafter* iprefix* iwithprefix* imultilib* "
     "imultiarch* isysroot* -sysroot* -no-sysroot-suffix -embed-dir=* -define-macro* "
     "-undefine-macro* nostd* nostartfiles nodefaultlibs nobuiltininc undef trigraphs "
     "traditional-cpp no-canonical-prefixes canonical-prefixes no-integrated-cpp integrated-as "
     "no-integrated-as coverage -coverage -param* save-temps* -save-temps* aux-info "
     "-serialize-diagnostics -debug -verbose -optimize* -pipe time Qunused-arguments Qn Qy "
     "Xclang Xpreprocessor Xassembler Xlinker resource-dir* gcc-toolchain -gcc-toolchain=* "
     "-gcc-install-dir=* -no-default-config -start-no-unused-arguments -end-no-unused-arguments "
     "rtlib=* -rtlib=* stdlib=* unwindlib=* -unwindlib=* -ld-path=* emit-llvm emit-pch "
     "enable-trivial-auto-var-init-zero* EB EL -specs specs fexec-charset=UTF-8 "
     "fexec-charset=utf-8 fexec-charset=UTF8 fexec-charset=utf8 "},
    /* Messages, and what is said about the code. */
    {"-f", true, OPTION_HARMLESS,
     "diagnostics-* color-diagnostics caret-diagnostics ansi-escape-codes message-length=* "
     "max-errors=* error-limit=* show-* tabstop=* spell-checking macro-backtrace-limit=* "
     "crash-diagnostics* report-bug analyzer* permissive debug-* dwarf* file-prefix-map=* "
     "macro-prefix-map=* file-compilation-dir=* canon-prefix-map canonical-system-headers "
     "working-directory eliminate-unused-debug-* emit-struct-debug-* merge-debug-strings "
     "standalone-debug limit-debug-info var-tracking* compare-debug* dump-* opt-info* "
     "save-optimization-record* time-* mem-report stack-usage stack-size-section callgraph-info* "
     "verbose-asm record-* ident random-seed=* checking* syntax-only input-charset=* "
     "dollars-in-identifiers extended-identifiers track-macro-expansion* max-include-depth=* "
     "bracket-depth=* directives-only pch-* integrated-* gnuc-version=* lax-vector-conversions* "
     "deps-* "},
    /* Linking, run-time checks and hardening. */
    {"-f", true, OPTION_HARMLESS,
     "PIC PIE pic pie plt common visibility* semantic-interposition direct-access-external-data "
     "function-sections data-sections unique-section-names addrsig zero-initialized-in-bss "
     "tls-model=* emulated-tls gnu-unique leading-underscore use-* lto* fat-lto-objects "
     "split-lto-unit whole-program* keep-* merge-*constants hosted freestanding builtin* openmp* "
     "openacc* exceptions non-call-exceptions *unwind-tables split-stack trampoline* "
     "pcc-struct-return reg-struct-return fixed-* call-saved-* call-used-* sanitize* asan-* "
     "profile* auto-profile* test-coverage coverage-* condition-coverage path-coverage* "
     "instrument-function* patchable-function-entry=* xray-* stack-* cf-protection* harden* "
     "hardcfr-* strub=* trivial-auto-var-init* zero-call-used-regs=* zero-init-padding-bits=* "
     "strict-flex-arrays* unreachable-traps live-patching* plugin=*/stackleak_plugin.so "
     "plugin=*/structleak_plugin.so plugin=*/latent_entropy_plugin.so "
     "plugin-arg-stackleak_plugin* plugin-arg-structleak_plugin* "},
    /* Proofs take nothing from undefined behaviour or from floating-point arithmetic. */
    {"-f", true, OPTION_HARMLESS,
     "wrapv* trapv strict-overflow strict-aliasing strict-volatile-bitfields "
     "delete-null-pointer-checks isolate-erroneous-paths-* aggressive-loop-optimizations "
     "finite-loops allow-store-data-races math-errno trapping-math signaling-nans float-store "
     "fp-contract=* fp-exception-behavior=* fp-int-builtin-inexact cx-* signed-zeros honor-nans "
     "honor-infinities rounding-math unsafe-math-optimizations associative-math reciprocal-math "
     "approx-func single-precision-constant "},
    /* Optimisation. */
    {"-f", true, OPTION_HARMLESS,
     "tree-* ipa-* ira-* lra-* sched* sel-sched-* selective-scheduling* modulo-sched* "
     "reschedule-* gcse* cse-* rerun-* loop-* graphite* ssa-* align-* min-function-alignment=* "
     "limit-function-alignment inline* *-inlining unroll-* peel-loops unswitch-loops split-* "
     "move-loop-* version-loops-for-strides prefetch-loop-arrays predictive-commoning "
     "variable-expansion-in-unroller ivopts *vectorize vect-cost-model=* simd-cost-model=* "
     "reorder-* toplevel-reorder unit-at-a-time section-anchors omit-frame-pointer optimize-* "
     "shrink-wrap* conserve-stack combine-stack-adjustments defer-pop caller-saves jump-tables "
     "bit-tests thread-jumps crossjumping if-conversion* tracer branch-* "
     "guess-branch-probability vpt delayed-branch peephole* dce *-dce dse lifetime-dse* ree web "
     "rename-registers cprop-registers forward-propagate compare-elim auto-inc-dec code-hoisting "
     "hoist-adjacent-loads store-merging fold-mem-offsets late-combine-instructions "
     "live-range-shrinkage expensive-optimizations function-cse devirtualize* "
     "printf-return-value stdarg-opt strength-reduce force-addr regmove "},
    /* Any processor. */
    {"-m", true, OPTION_HARMLESS,
     "arch=* cpu=* tune* mcu=* fpu=* float-abi=* hard-float soft-float cmodel=* code-model=* "
     "llvm little-endian big-endian glibc musl uclibc bionic android windows console threads "
     "unicode macosx-version-min=* relax* long-calls longcalls strict-align unaligned-access "
     "tls-* stack-protector-guard* omit-leaf-frame-pointer general-regs-only implicit-float "
     "global-merge outline* fix-* harden-sls=* branch-cost=* fused-madd fentry* record-mcount "
     "nop-mcount speculative-load-hardening retpoline* stack-alignment=* "},
    /* x86. */
    {"-m", true, OPTION_HARMLESS,
     "tsxldtrk uintr kl widekl hreset ptwrite enqcmd pconfig wbnoinvd invpcid rdpru sm3 sm4 "
     "mmx 3dnow* sse* ssse3 avx* amx-* apx* evex512 fma* f16c xop aes vaes pclmul vpclmulqdq "
     "sha* gfni bmi* abm adx lzcnt popcnt crc32 cx16 sahf movbe movdir* rdrnd rdseed rdpid rtm "
     "hle xsave* fxsr fsgsbase clflushopt clwb clzero cldemote prfchw prefetch* mwait* pku sgx "
     "lwp tbm waitpkg serialize shstk 80387 x87 fp-ret-in-387 fancy-math-387 fpmath=sse ieee-fp "
     "daz-ftz red-zone regparm=* preferred-stack-boundary=* incoming-stack-boundary=* "
     "stackrealign stack-arg-probe accumulate-outgoing-args push-args skip-rax-setup cld "
     "vzeroupper prefer-* *stringops stringop-strategy=* memcpy-strategy=* memset-strategy=* "
     "align-data=* asm=* indirect-branch* "
     "function-return=* cet-switch manual-endbr direct-extern-access needed "
     "branches-within-32B-boundaries "},
    /* Arm, RISC-V, AVR, MIPS, POWER, s390 and Xtensa. */
    {"-m", true, OPTION_HARMLESS,
     "thumb* arm apcs* sched-prolog cmse pure-code slow-flash-data word-relocations "
     "single-pic-base pic-* fdpic tp=* fp16-format=ieee poke-function-name eabi* "
     "branch-protection=* sign-return-address=* sve-vector-bits=* pc-relative-literal-loads "
     "save-restore small-data-limit=* div fdiv explicit-relocs riscv-attribute plt "
     "call-prologues ips* abicalls gpopt altivec vsx htm minimal-toc secure-plt multiple string "
     "zarch backchain packed-stack vx text-section-literals "},
    /* GCC's driver adds these by itself for those processors. */
    {"-m", true, OPTION_HARMLESS,
     "libarch=* isa-spec=* n-flash=* skip-bug rmw short-calls sp8 absdata llsc shared synci "
     "lxc1-sxc1 madd4 fpxx odd-spreg "},
};

static bool name_matches(const char *name, size_t length, const char *word, size_t word_length)
{
    const char *star = memchr(name, '*', length);
    if (!star)
        return length == word_length && memcmp(name, word, length) == 0;
    size_t head = (size_t)(star - name);
    size_t tail = length - head - 1;
    return word_length >= head + tail && memcmp(name, word, head) == 0 &&
           memcmp(star + 1, word + word_length - tail, tail) == 0;
}

static bool group_has(const OptionGroup *group, const char *word)
{
    size_t word_length = strlen(word);
    for (const char *name = group->names, *end; (end = strchr(name, ' ')); name = end + 1)
        if (name_matches(name, (size_t)(end - name), word, word_length))
            return true;
    return false;
}

OptionEffect option_effect(const char *option)
{
    for (const OptionGroup *group = groups; group < groups + G_N_ELEMENTS(groups); group++) {
        if (!g_str_has_prefix(option, group->prefix))
            continue;
        const char *word = option + strlen(group->prefix);
        if (group_has(group, group->may_negate && g_str_has_prefix(word, "no-") ? word + 3 : word))
            return group->effect;
    }
    return OPTION_UNKNOWN;
}
