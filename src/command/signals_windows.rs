//! A console sends Ctrl-C to the command too, so debrief has only to outlive it.

use std::io;
use std::process::ExitStatus;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use shared_child::SharedChild;
use signal_hook::consts::SIGINT;

use crate::model::Status;

pub struct Watch(Arc<AtomicBool>);

impl Watch {
    pub fn start() -> io::Result<Self> {
        let interrupted = Arc::new(AtomicBool::new(false));
        signal_hook::flag::register(SIGINT, Arc::clone(&interrupted))?;
        Ok(Self(interrupted))
    }

    /// Does `work`, and tells whether debrief was interrupted meanwhile.
    pub fn during<T>(self, _child: &SharedChild, work: impl FnOnce() -> T) -> (T, Option<String>) {
        let result = work();
        let interrupted = self.0.load(Ordering::SeqCst);
        (result, interrupted.then(|| "Ctrl-C".into()))
    }
}

/// A handler cannot be taken away, so from here on one ends debrief as the default would have.
impl Drop for Watch {
    fn drop(&mut self) {
        let code = Status::Error.exit_code().into();
        let always = Arc::new(AtomicBool::new(true));
        let _ = signal_hook::flag::register_conditional_shutdown(SIGINT, code, always);
    }
}

/// Every process has an exit code here, so this is only for completeness.
pub fn that_ended(status: ExitStatus) -> String {
    status.to_string()
}
