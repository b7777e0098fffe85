//! What differs between systems.

use std::fs::File;
use std::io;
use std::os::fd::BorrowedFd;
use std::thread::JoinHandle;

use memmap2::{Mmap, MmapOptions};
use rustix::fs::{FileType, Stat};

/// Keeps glibc from loading a module to look up a user, which crashes a static binary.
///
/// gix looks one up to find the home folder when `HOME` is unset, and for `~name` in configuration.
pub fn keep_user_lookups_local() {
    #[cfg(all(target_os = "linux", target_env = "gnu", target_feature = "crt-static"))]
    #[expect(unsafe_code, reason = "no crate wraps this call")]
    {
        unsafe extern "C" {
            fn __nss_configure_lookup(
                database: *const libc::c_char,
                services: *const libc::c_char,
            ) -> libc::c_int;
        }
        // SAFETY: both strings end in NUL and are static, and no other thread has started.
        unsafe { __nss_configure_lookup(c"passwd".as_ptr(), c"files".as_ptr()) };
    }
}

/// Glibc otherwise grows a thread's heap page by page, and each step holds up the other threads.
pub fn grow_heaps_in_large_steps() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    #[expect(unsafe_code, reason = "no crate wraps this call")]
    // SAFETY: the call takes only numbers, and no other thread has started.
    unsafe {
        libc::mallopt(libc::M_TOP_PAD, 16 << 20);
    }
}

/// Linux often queues a new thread behind the one that started it, for longer than a small repository takes.
/// Afterwards the thread may run anywhere again. If a call fails, as with a single core, it only starts later.
#[cfg(target_os = "linux")]
#[expect(unsafe_code, reason = "no crate wraps these calls for another thread")]
pub fn move_to_another_core(thread: &JoinHandle<()>) {
    use std::os::unix::thread::JoinHandleExt;
    let (thread, size) = (thread.as_pthread_t() as libc::pthread_t, size_of::<libc::cpu_set_t>());
    // SAFETY: all zeroes is an empty set, `size` is that of each set, and the handle keeps the thread's id valid.
    unsafe {
        let mut allowed = std::mem::zeroed();
        let ours = usize::try_from(libc::sched_getcpu()).ok().filter(|&core| core < 8 * size);
        if let (Some(ours), 0) = (ours, libc::sched_getaffinity(0, size, &mut allowed)) {
            let mut others = allowed;
            libc::CPU_CLR(ours, &mut others);
            libc::pthread_setaffinity_np(thread, size, &others);
            libc::pthread_setaffinity_np(thread, size, &allowed);
        }
    }
}

#[cfg(not(target_os = "linux"))]
pub fn move_to_another_core(_: &JoinHandle<()>) {}

/// The bytes of one of git's files. Reading them into memory takes four times as long.
#[expect(unsafe_code, reason = "a mapping changes if its file does")]
pub fn map(file: &File) -> io::Result<Mmap> {
    // SAFETY: git replaces such a file by renaming another over it, and never writes into it.
    unsafe { MmapOptions::new().populate().map(file) }
}

/// Calls `visit` with each name in an open folder, `.` and `..` included. The type may be unknown.
///
/// It is never inlined, since its buffer would then be on the stack once for each level of the walk.
#[cfg(target_os = "linux")]
#[inline(never)]
pub fn read_folder(folder: BorrowedFd<'_>, mut visit: impl FnMut(&[u8], FileType)) -> io::Result<()> {
    // Unlike the portable reader, this one opens no second handle and allocates nothing.
    let mut buffer = [std::mem::MaybeUninit::uninit(); 32 * 1024];
    let mut entries = rustix::fs::RawDir::new(folder, &mut buffer);
    while let Some(entry) = entries.next().transpose()? {
        visit(entry.file_name().to_bytes(), entry.file_type());
    }
    Ok(())
}

#[cfg(not(target_os = "linux"))]
pub fn read_folder(folder: BorrowedFd<'_>, mut visit: impl FnMut(&[u8], FileType)) -> io::Result<()> {
    for entry in rustix::fs::Dir::read_from(folder)? {
        let entry = entry?;
        visit(entry.file_name().to_bytes(), entry.file_type());
    }
    Ok(())
}

/// What `stat` says of a file, in the same types on every system.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Metadata {
    pub kind: FileType,
    pub is_executable: bool,
    pub size: u64,
    pub device: u64,
    pub inode: u64,
    /// Seconds and nanoseconds, cut to 32 bits as in git's index.
    pub modified: (u32, u32),
    pub changed: (u32, u32),
}

impl Metadata {
    pub fn is_same_file(&self, other: &Self) -> bool {
        (self.device, self.inode) == (other.device, other.inode)
    }
}

impl From<Stat> for Metadata {
    #[allow(clippy::unnecessary_cast, reason = "the fields' types vary between systems")]
    fn from(stat: Stat) -> Self {
        Self {
            kind: FileType::from_raw_mode(stat.st_mode),
            is_executable: stat.st_mode & 0o100 != 0,
            size: stat.st_size as u64,
            device: stat.st_dev as u64,
            inode: stat.st_ino as u64,
            modified: (stat.st_mtime as u32, stat.st_mtime_nsec as u32),
            changed: (stat.st_ctime as u32, stat.st_ctime_nsec as u32),
        }
    }
}
