//! Tells a run that ended from one that was stopped. Only the first can have run every test.

use std::process::ExitStatus;

use super::signals;
use crate::model::Exit;

/// A shell or npm passes on the signal that ended its child as 128 plus the signal's number. Not
/// every such code is listed, because Mocha and Robot exit with their count of failures.
const STOPPED: &[(i32, &str)] = &[
    (124, "timed out"),
    (130, "interrupted"),
    (134, "aborted"),
    (137, "killed"),
    (139, "segmentation fault"),
    (143, "terminated"),
];

/// Windows ends a crashed process with an error status, whose first four bits are these.
const WINDOWS_ERROR: u32 = 0xC;

pub fn of(status: ExitStatus) -> Exit {
    match status.code() {
        Some(code) => of_code(code),
        None => Exit::Killed {
            signal: signals::that_ended(status),
        },
    }
}

fn of_code(code: i32) -> Exit {
    if let Some(&(code, cause)) = STOPPED.iter().find(|(stopped, _)| *stopped == code) {
        Exit::Stopped { code, cause }
    } else if code.cast_unsigned() >> 28 == WINDOWS_ERROR {
        let cause = "crashed";
        Exit::Stopped { code, cause }
    } else {
        Exit::Code(code)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_codes_of_a_stop_are_one() {
        let access_violation = 0xC000_0005_u32.cast_signed();
        for code in [137, access_violation] {
            assert!(matches!(of_code(code), Exit::Stopped { .. }));
        }
        for code in [0, 1, 101, 129, 255, -1] {
            assert_eq!(of_code(code), Exit::Code(code));
        }
    }
}
