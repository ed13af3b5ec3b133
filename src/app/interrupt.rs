//! Ctrl-C, SIGTERM and a terminal that closes. They end the program at once, unless it is in the middle of something that it
//! should finish. Either way it then dies of that signal, so a shell loop stops too.

use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};

struct Signals {
    end_at_once: Arc<AtomicBool>,
    /// The number of the last one that came, or 0.
    received: Arc<AtomicUsize>,
}

static SIGNALS: LazyLock<Signals> = LazyLock::new(|| {
    let signals = Signals { end_at_once: Arc::new(true.into()), received: Arc::default() };
    for signal in [SIGINT, SIGTERM].into_iter().chain(hangup()) {
        // Registering fails only for a signal that cannot be caught.
        let _ = flag::register_usize(signal, signals.received.clone(), signal as usize);
        let _ = flag::register_conditional_default(signal, signals.end_at_once.clone());
    }
    signals
});

/// SIGHUP, unless `nohup` has started the program with it ignored.
#[cfg(unix)]
fn hangup() -> Option<i32> {
    // SAFETY: ignoring a signal installs no code.
    let before = unsafe { libc::signal(libc::SIGHUP, libc::SIG_IGN) };
    (before != libc::SIG_IGN).then_some(libc::SIGHUP)
}

#[cfg(not(unix))]
fn hangup() -> Option<i32> {
    None
}

/// An interrupt during `work` takes effect after it.
pub fn deferred<T>(work: impl FnOnce() -> T) -> T {
    let was_immediate = SIGNALS.end_at_once.swap(false, SeqCst);
    let result = work();
    if was_immediate {
        resume();
    }
    result
}

/// From here on an interrupt waits for [`resume`]. A long loop should stop when one [`is_pending`].
pub fn defer() {
    SIGNALS.end_at_once.store(false, SeqCst);
}

/// For `work` that may block for ever, as on a pipe. A new interrupt ends it, even where they are deferred.
pub fn allowed<T>(work: impl FnOnce() -> T) -> T {
    let was_immediate = SIGNALS.end_at_once.swap(true, SeqCst);
    let result = work();
    SIGNALS.end_at_once.store(was_immediate, SeqCst);
    result
}

pub fn is_pending() -> bool {
    SIGNALS.received.load(SeqCst) != 0
}

/// Ends the program, if an interrupt has come.
pub fn resume() {
    SIGNALS.end_at_once.store(true, SeqCst);
    if is_pending() {
        let _ = low_level::emulate_default_handler(SIGNALS.received.load(SeqCst) as i32);
    }
}
