//! What the process has inherited: its signals and its descriptors.

#[cfg(not(unix))]
pub(super) use other::{inherited, on_signal};
#[cfg(unix)]
pub(super) use unix::{inherited, on_signal};

#[cfg(feature = "serve")]
pub(super) fn ignores_hangup() -> bool {
    #[cfg(unix)]
    return unix::is_ignored(libc::SIGHUP);
    #[cfg(not(unix))]
    false
}

#[cfg(unix)]
#[expect(
    unsafe_code,
    reason = "no safe call reads a signal's disposition, or takes a descriptor by number"
)]
mod unix {
    use std::fs::File;
    use std::io;
    use std::os::fd::BorrowedFd;

    use libc::{SIGHUP, SIGINT, SIGTERM, SIGXFSZ, c_int};
    use rustix::fs::{OFlags, fcntl_getfl};
    use signal_hook::iterator::Signals;

    /// Calls `end` with the exit status for each signal that asks the process to end. One that is being
    /// ignored, as under `nohup`, stays so.
    pub fn on_signal(end: fn(i32)) -> io::Result<()> {
        let mut signals = Signals::new(
            [SIGHUP, SIGINT, SIGTERM, SIGXFSZ].into_iter().filter(|&it| !is_ignored(it)),
        )?;
        // With SIGXFSZ caught, a write past the limit on a file's size fails like any other.
        let watch =
            move || signals.forever().filter(|&it| it != SIGXFSZ).for_each(|it| end(128 + it));
        std::thread::Builder::new().spawn(watch).map(drop)
    }

    pub fn is_ignored(signal: c_int) -> bool {
        // SAFETY: all zeros are a valid `sigaction`, and without a new one the call only reads.
        unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            libc::sigaction(signal, std::ptr::null(), &mut action) == 0
                && action.sa_sigaction == libc::SIG_IGN
        }
    }

    /// A copy of a descriptor that was passed in for writing. It shares the original's position.
    pub fn inherited(number: u16) -> io::Result<File> {
        // SAFETY: the call only reads flags, and takes any number. It gives none for a descriptor
        // that was passed in, since all that this process opens are closed on exec.
        let is_inherited = unsafe { libc::fcntl(number.into(), libc::F_GETFD) } == 0;
        // SAFETY: it is open, and nothing in this process closes what was passed in.
        let descriptor = is_inherited.then(|| unsafe { BorrowedFd::borrow_raw(number.into()) });
        match descriptor {
            Some(open) if fcntl_getfl(open)?.intersects(OFlags::WRONLY | OFlags::RDWR) => {
                open.try_clone_to_owned().map(File::from)
            }
            _ => Err(io::Error::other("that descriptor is not open for writing")),
        }
    }
}

#[cfg(not(unix))]
mod other {
    use std::fs::File;
    use std::io;

    pub fn on_signal(end: fn(i32)) -> io::Result<()> {
        ctrlc::set_handler(move || end(130)).map_err(io::Error::other)
    }

    pub fn inherited(_: u16) -> io::Result<File> {
        Err(io::ErrorKind::Unsupported.into())
    }
}
