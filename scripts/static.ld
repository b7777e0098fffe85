/* What the static binaries can do without. A Rust program that does nothing is 1.1 MB with glibc, and 0.9 MB
   with this script. */

/* The tools abort on a panic and print no backtrace, so nothing reads the unwinding tables.
   The C start files refer to their own, which therefore stay. */
SECTIONS {
  /DISCARD/ : { *(EXCLUDE_FILE(*crtbegin*.o *crtend*.o) .eh_frame) *(.gcc_except_table .gcc_except_table.*) }
} INSERT AFTER .text;

/* Rust asks where the stack ends only to word the message for an overflow, and does without if that fails.
   glibc answers by parsing /proc with the whole of scanf. `revoke` is its stub that always fails. */
pthread_getattr_np = revoke;

/* glibc's printf is linked in for its own fatal messages, none of which has a floating-point number. */
__printf_fp = abort;
__printf_fp_l = abort;
__printf_fphex = abort;

/* Nor does one go to a stream of wide characters. A table of methods would keep that printf linked in. */
__vfwprintf_internal = abort;
SECTIONS {
  /DISCARD/ : { *vfwprintf-internal.o(*) }
} INSERT AFTER .text;

/* No tool sets a locale, and in the default one glibc looks for no translations of its messages. */
_nl_find_domain = abort;
_nl_load_domain = abort;

/* Nor does any look up a host. The clean-up after a thread would keep the resolver linked in. */
__resolv_conf_load = abort;
__res_vinit = abort;

/* Nor does any have glibc convert between character sets, whose converters would bring in the dynamic loader. */
__gconv_create_spec = abort;
__gconv_destroy_spec = abort;
__gconv_open = abort;
__gconv_close = abort;
__gconv_find_transform = abort;
__gconv_close_transform = abort;
__gconv_release_step = abort;
__gconv_btwoc_ascii = abort;
__gconv_transform_ascii_internal = abort;
__gconv_transform_internal_ascii = abort;
