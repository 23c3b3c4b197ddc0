enum {
    logicov_page = 4096,
    logicov_sys_close = 6,
    logicov_sys_fchmod = 94,
    logicov_sys_flock = 143,
    logicov_sys_getpid = 20,
    logicov_sys_linkat = 303,
    logicov_sys_lseek = 19,
    logicov_sys_mkdirat = 296,
    logicov_sys_mmap = 192,
    logicov_sys_mremap = 163,
    logicov_sys_munmap = 91,
    logicov_sys_openat = 295,
    logicov_sys_prlimit = 340,
    logicov_sys_renameat2 = 353,
    logicov_sys_unlinkat = 301,
    logicov_sys_write = 4,
    logicov_sys_writev = 146
};

UNSEEN static long logicov_call(long number, long a, long b, long c, long d, long e)
{
    __asm__ __volatile__("push {%%}ebp; xor {%%}ebp, {%%}ebp; int {$}0x80; pop {%%}ebp"
                         : "+a"(number)
                         : "b"(a), "c"(b), "d"(c), "S"(d), "D"(e)
                         : "memory", "cc");
    return number;
}
