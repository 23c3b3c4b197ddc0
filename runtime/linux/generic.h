/* The numbers that the newer architectures share. */
enum {
    logicov_sys_close = 57,
    logicov_sys_fchmod = 52,
    logicov_sys_flock = 32,
    logicov_sys_getpid = 172,
    logicov_sys_linkat = 37,
    logicov_sys_lseek = 62,
    logicov_sys_mkdirat = 34,
    logicov_sys_mmap = 222,
    logicov_sys_mremap = 216,
    logicov_sys_munmap = 215,
    logicov_sys_openat = 56,
    logicov_sys_prlimit = 261,
    logicov_sys_renameat2 = 276,
    logicov_sys_unlinkat = 35,
    logicov_sys_write = 64,
    logicov_sys_writev = 66
};
