//! Has the kernel stop a child in the very call in which it writes to its pipe. A signal of ours would
//! come microseconds later, and a signer could have saved its state by then.

use tokio::process::ChildStdout;

/// For the process group `group`. `None` takes the tripwire away.
#[cfg(target_os = "linux")]
#[expect(unsafe_code, reason = "nix wraps neither F_SETOWN nor F_SETSIG")]
pub fn stop_at_next_write(pipe: &ChildStdout, group: Option<u32>) {
    use nix::libc::{F_GETFL, F_SETFL, F_SETOWN, O_ASYNC, SIGSTOP, c_int, fcntl};
    use std::os::fd::AsRawFd;
    const F_SETSIG: c_int = 10;

    // SAFETY: the descriptor is open while `pipe` is borrowed, and each command takes a plain integer.
    let control = |command: c_int, value: c_int| unsafe { fcntl(pipe.as_raw_fd(), command, value) };
    let flags = control(F_GETFL, 0);
    match group {
        Some(group) => {
            control(F_SETOWN, -(group as c_int));
            control(F_SETSIG, SIGSTOP);
            control(F_SETFL, flags | O_ASYNC)
        }
        None => control(F_SETFL, flags & !O_ASYNC),
    };
}

#[cfg(not(target_os = "linux"))]
pub fn stop_at_next_write(_: &ChildStdout, _: Option<u32>) {}
