//! Only on Linux, and only on a local file system, does the system tell of each change in time.

use std::path::Path;

/// On any other file system, another machine may write unannounced.
#[cfg(target_os = "linux")]
pub fn is_local(folder: &Path) -> bool {
    /// ext4, XFS, Btrfs, tmpfs, overlayfs, ZFS and F2FS.
    const LOCAL: [u32; 7] =
        [0xef53, 0x5846_5342, 0x9123_683e, 0x0102_1994, 0x794c_7630, 0x2fc1_2fc1, 0xf2f5_2010];
    rustix::fs::statfs(folder).is_ok_and(|system| LOCAL.contains(&(system.f_type as u32)))
}

#[cfg(not(target_os = "linux"))]
pub fn is_local(_: &Path) -> bool {
    false
}

/// It differs after any write. Unlike the time of modification, the time of change cannot be set back.
#[derive(Clone, Copy, PartialEq)]
pub struct Stamp {
    pub inode: u64,
    length: u64,
    pub changed_second: i64,
    changed_nanosecond: i64,
}

impl Stamp {
    #[cfg(unix)]
    pub fn of(path: &Path) -> Option<Stamp> {
        use std::os::unix::fs::MetadataExt;
        let file = path.metadata().ok()?;
        Some(Stamp {
            inode: file.ino(),
            length: file.len(),
            changed_second: file.ctime(),
            changed_nanosecond: file.ctime_nsec(),
        })
    }

    #[cfg(not(unix))]
    pub fn of(_: &Path) -> Option<Stamp> {
        None
    }
}

/// An empty file that has no name in any folder, and the path by which this process can watch it.
#[cfg(target_os = "linux")]
pub fn unnamed_file() -> Option<(std::fs::File, std::path::PathBuf)> {
    let file = tempfile::tempfile().ok()?;
    let path = format!("/proc/self/fd/{}", std::os::fd::AsRawFd::as_raw_fd(&file));
    Some((file, path.into()))
}

#[cfg(not(target_os = "linux"))]
pub fn unnamed_file() -> Option<(std::fs::File, std::path::PathBuf)> {
    None
}
