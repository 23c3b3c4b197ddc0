/* runtime/linux.c as one piece of code that runs at any address. Any use of data fails the link. */
ENTRY(logicov_main)
SECTIONS {
  .text : { *(.text.logicov_main) *(.text*) *(.rodata*) }
  /DISCARD/ : { *(.data*) *(.bss*) *(.note*) *(.eh_frame*) *(.comment) }
}
ASSERT(logicov_main == 0, "logicov_main must come first")
