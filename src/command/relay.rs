//! Copies the command's output to debrief's own, and keeps its end.
//!
//! The pipes need not close when the command exits: a server that the tests started, or Gradle's
//! daemon, may hold them for hours. By then all that the command wrote is in the pipes, so the
//! relay goes on only until it has waited a moment in all, or has copied more than they can hold.
//! Time spent writing does not count, so a slow reader of debrief's output loses nothing.

use std::io::{self, Read, Write};
use std::process::ExitStatus;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use shared_child::SharedChild;

use super::tail::{Stream, Tail};

const CHUNK_BYTES: usize = 64 << 10;
const CHUNKS_IN_FLIGHT: usize = 4;
const WAIT_AFTER_EXIT: Duration = Duration::from_millis(500);
/// Linux lets a pipe grow to 1 MiB.
const BYTES_AFTER_EXIT: usize = 4 << 20;

enum Event {
    Output(Stream, Vec<u8>),
    Exited(io::Result<ExitStatus>),
}

pub fn until_exit(child: &Arc<SharedChild>) -> io::Result<(ExitStatus, Tail)> {
    let events = listen(child);
    let mut tail = Tail::default();
    let status = loop {
        match events.recv().map_err(io::Error::other)? {
            Event::Output(stream, bytes) => copy(stream, &bytes, &mut tail),
            Event::Exited(status) => break status?,
        }
    };
    drain(&events, &mut tail);
    // debrief's own first line must start a line, or a forge would not see its commands.
    for stream in [Stream::Out, Stream::Error] {
        if tail.is_mid_line(stream) {
            copy(stream, b"\n", &mut tail);
        }
    }
    Ok((status, tail))
}

/// The threads are never joined, since one may be reading a pipe that stays open.
fn listen(child: &Arc<SharedChild>) -> Receiver<Event> {
    let (sender, events) = mpsc::sync_channel(CHUNKS_IN_FLIGHT);
    if let Some(pipe) = child.take_stdout() {
        let sender = sender.clone();
        thread::spawn(move || read(pipe, Stream::Out, &sender));
    }
    if let Some(pipe) = child.take_stderr() {
        let sender = sender.clone();
        thread::spawn(move || read(pipe, Stream::Error, &sender));
    }
    let child = Arc::clone(child);
    thread::spawn(move || sender.send(Event::Exited(child.wait())).is_ok());
    events
}

fn read(mut pipe: impl Read, stream: Stream, sender: &SyncSender<Event>) {
    let mut chunk = vec![0; CHUNK_BYTES];
    loop {
        let bytes = match pipe.read(&mut chunk) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
            Ok(0) | Err(_) => return,
            Ok(length) => chunk[..length].to_vec(),
        };
        if sender.send(Event::Output(stream, bytes)).is_err() {
            return;
        }
    }
}

fn drain(events: &Receiver<Event>, tail: &mut Tail) {
    let mut patience = WAIT_AFTER_EXIT;
    let mut copied = 0;
    while copied < BYTES_AFTER_EXIT {
        let start = Instant::now();
        let Ok(Event::Output(stream, bytes)) = events.recv_timeout(patience) else {
            return;
        };
        patience = patience.saturating_sub(start.elapsed());
        copied += bytes.len();
        copy(stream, &bytes, tail);
    }
}

/// A closed pipe of debrief's own is no reason to stop the tests, so faults are ignored.
fn copy(stream: Stream, bytes: &[u8], tail: &mut Tail) {
    let _ = match stream {
        Stream::Out => io::stdout().write_all(bytes).and(io::stdout().flush()),
        Stream::Error => io::stderr().write_all(bytes),
    };
    tail.push(stream, bytes);
}
