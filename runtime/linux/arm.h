enum {
    logicov_page = 4096,
    logicov_sys_close = 6,
    logicov_sys_fchmod = 94,
    logicov_sys_flock = 143,
    logicov_sys_getpid = 20,
    logicov_sys_linkat = 330,
    logicov_sys_lseek = 19,
    logicov_sys_mkdirat = 323,
    logicov_sys_mmap = 192,
    logicov_sys_mremap = 163,
    logicov_sys_munmap = 91,
    logicov_sys_openat = 322,
    logicov_sys_prlimit = 369,
    logicov_sys_renameat2 = 382,
    logicov_sys_unlinkat = 328,
    logicov_sys_write = 4,
    logicov_sys_writev = 146
};

UNSEEN static long logicov_call(long number, long a, long b, long c, long d, long e)
{
    register long r0 __asm__("r0") = a;
    register long r1 __asm__("r1") = b;
    register long r2 __asm__("r2") = c;
    register long r3 __asm__("r3") = d;
    register long r4 __asm__("r4") = e;
    register long r5 __asm__("r5") = 0;
    /* The number goes in r7, which is Thumb's frame pointer. */
    __asm__ __volatile__("push {r7}; mov r7, %6; svc 0; pop {r7}"
                         : "+r"(r0)
                         : "r"(r1), "r"(r2), "r"(r3), "r"(r4), "r"(r5), "r"(number)
                         : "memory");
    return r0;
}
