/* The tools abort on a panic and print no backtrace, so nothing reads the unwinding tables. They are a tenth
   of each binary. The C start files refer to their own, which therefore stay. */
SECTIONS {
  /DISCARD/ : { *(EXCLUDE_FILE(*crtbegin*.o *crtend*.o) .eh_frame) *(.gcc_except_table .gcc_except_table.*) }
} INSERT AFTER .text;
