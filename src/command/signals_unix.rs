//! Passes signals on to the command, so that it can stop in its own way and debrief still report.

use std::ffi::c_int;
use std::fs::File;
use std::io;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use shared_child::SharedChild;
use shared_child::unix::SharedChildExt;
use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
use signal_hook::iterator::SignalsInfo;
use signal_hook::iterator::exfiltrator::WithOrigin;
use signal_hook::low_level::siginfo::{Cause, Origin};

use crate::model::Status;

const INTERRUPTIONS: [c_int; 3] = [SIGINT, SIGQUIT, SIGTERM];

pub struct Watch(SignalsInfo<WithOrigin>);

impl Watch {
    pub fn start() -> io::Result<Self> {
        SignalsInfo::new(INTERRUPTIONS).map(Self)
    }

    /// Does `work`, and gives the first signal that interrupted debrief meanwhile.
    pub fn during<T>(
        mut self,
        child: &SharedChild,
        work: impl FnOnce() -> T,
    ) -> (T, Option<String>) {
        // Under `nohup` the command has inherited an order to ignore this one, which an earlier
        // handler would have undone. So it does not count as an interruption either.
        let _ = self.0.add_signal(SIGHUP);
        let handle = self.0.handle();
        std::thread::scope(|scope| {
            let passer = scope.spawn(|| self.pass_on(child));
            let result = work();
            handle.close();
            (result, passer.join().ok().flatten().map(name))
        })
    }

    /// Until the watch is closed.
    fn pass_on(&mut self, child: &SharedChild) -> Option<c_int> {
        let mut first = None;
        loop {
            let is_last_round = self.0.is_closed();
            for origin in self.0.wait() {
                if INTERRUPTIONS.contains(&origin.signal) {
                    first.get_or_insert(origin.signal);
                }
                if !was_typed(&origin) {
                    let _ = child.send_signal(origin.signal);
                }
            }
            if is_last_round {
                return first;
            }
        }
    }
}

/// A handler cannot be taken away, so from here on one ends debrief as the default would have.
impl Drop for Watch {
    fn drop(&mut self) {
        let code = Status::Error.exit_code().into();
        for signal in INTERRUPTIONS {
            let always = Arc::new(AtomicBool::new(true));
            let _ = signal_hook::flag::register_conditional_shutdown(signal, code, always);
        }
    }
}

/// A terminal sends Ctrl-C to the command too, and many runners give up their report on a second.
fn was_typed(origin: &Origin) -> bool {
    matches!(origin.signal, SIGINT | SIGQUIT)
        && !matches!(origin.cause, Cause::Sent(_))
        && File::open("/dev/tty").is_ok()
}

pub fn that_ended(status: ExitStatus) -> String {
    name(status.signal().unwrap_or_default())
}

fn name(signal: c_int) -> String {
    match signal_hook::low_level::signal_name(signal) {
        Some(name) => name.into(),
        None => format!("signal {signal}"),
    }
}
