//! Serves an API with a thread for each connection, and injects faults.

use std::collections::VecDeque;
use std::io::BufReader;
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex, MutexGuard};

use super::message::{Answer, Call};

#[derive(Clone)]
pub enum Fault {
    Answer(Answer),
    /// The server does the work, and then answers so.
    AfterDoingIt(Answer),
    Hang,
}

struct PlannedFault {
    method: &'static str,
    part_of_path: &'static str,
    times_left: usize,
    fault: Fault,
}

pub trait Api: Send + 'static {
    /// `storage` is the address from which files are served.
    fn answer(&mut self, call: &Call, storage: &str) -> Answer;
}

type Event<A> = Box<dyn FnOnce(&mut A) + Send>;

pub struct State<A> {
    pub api: A,
    pub calls: Vec<Call>,
    faults: Vec<PlannedFault>,
    /// What happens right after the next call to a path with this part.
    event: Option<(&'static str, Event<A>)>,
    /// The sizes of the rounds that are still to come.
    rounds: VecDeque<usize>,
    /// The answers of the round so far.
    held: Vec<(TcpStream, Answer)>,
}

pub struct Server<A> {
    pub url: String,
    state: Arc<Mutex<State<A>>>,
}

impl<A: Api> Server<A> {
    pub fn start(api: A) -> Self {
        let state = Arc::new(Mutex::new(State {
            api,
            calls: Vec::new(),
            faults: Vec::new(),
            event: None,
            rounds: VecDeque::new(),
            held: Vec::new(),
        }));
        // Files are served from a second port, which is another host as far as a token is concerned.
        let listeners = [(); 2].map(|()| TcpListener::bind("127.0.0.1:0").unwrap());
        let [url, storage] = listeners
            .each_ref()
            .map(|listener| format!("http://{}", listener.local_addr().unwrap()));
        for listener in listeners {
            let state = Arc::clone(&state);
            let storage = storage.clone();
            std::thread::spawn(move || accept(&listener, &state, &storage));
        }
        Self { url, state }
    }

    pub fn state(&self) -> MutexGuard<'_, State<A>> {
        self.state.lock().unwrap()
    }

    pub fn fail(&self, method: &'static str, path: &'static str, times: usize, fault: Fault) {
        self.state().faults.push(PlannedFault {
            method,
            part_of_path: path,
            times_left: times,
            fault,
        });
    }

    /// Changes the forge behind debrief's back, once it has asked for `path`.
    pub fn after(&self, path: &'static str, event: impl FnOnce(&mut A) + Send + 'static) {
        self.state().event = Some((path, Box::new(event)));
    }

    pub fn count(&self, method: &str, path: &str) -> usize {
        self.state()
            .calls
            .iter()
            .filter(|call| call.method == method && call.path.contains(path))
            .count()
    }

    /// Checks that `run` waits only as many round trips as `rounds` is long, with no clock.
    ///
    /// Each round has so many requests, and none of them is answered before all have come. A client
    /// that waits for one before it sends the next times out, and then repeats or omits a request.
    #[track_caller]
    pub fn in_rounds<T>(&self, rounds: &[usize], run: impl FnOnce() -> T) -> T {
        self.state().calls.clear();
        self.state().rounds = rounds.iter().copied().collect();
        let result = run();
        let calls = self.state().calls.clone();
        let mut paths: Vec<_> = calls.iter().map(|call| &call.path).collect();
        assert_eq!(calls.len(), rounds.iter().sum::<usize>(), "{paths:#?}");
        for size in rounds {
            let mut round: Vec<_> = paths.drain(..size).collect();
            round.sort();
            assert!(
                round.windows(2).all(|pair| pair[0] != pair[1]),
                "{round:#?}"
            );
        }
        result
    }
}

fn accept<A: Api>(listener: &TcpListener, state: &Mutex<State<A>>, storage: &str) {
    std::thread::scope(|scope| {
        for stream in listener.incoming().flatten() {
            scope.spawn(move || {
                let mut reader = BufReader::new(&stream);
                while let Some(call) = Call::read(&mut reader) {
                    state.lock().unwrap().handle(call, &stream, storage);
                }
            });
        }
    });
}

impl<A: Api> State<A> {
    fn handle(&mut self, call: Call, stream: &TcpStream, storage: &str) {
        if let Some(answer) = self.answer(&call, storage) {
            self.held.push((stream.try_clone().unwrap(), answer));
        }
        if let Some((_, event)) = self.event.take_if(|(path, _)| call.path.contains(*path)) {
            event(&mut self.api);
        }
        self.calls.push(call);
        if self.held.len() >= self.rounds.front().copied().unwrap_or(1) {
            self.rounds.pop_front();
            for (mut stream, answer) in self.held.drain(..) {
                // The client may have given up.
                let _ = answer.write(&mut stream);
            }
        }
    }

    fn answer(&mut self, call: &Call, storage: &str) -> Option<Answer> {
        let planned = self.faults.iter_mut().find(|planned| {
            planned.times_left > 0
                && call.method.starts_with(planned.method)
                && call.path.contains(planned.part_of_path)
        });
        let Some(planned) = planned else {
            return Some(self.api.answer(call, storage));
        };
        planned.times_left -= 1;
        match planned.fault.clone() {
            Fault::Answer(answer) => Some(answer),
            Fault::AfterDoingIt(answer) => {
                self.api.answer(call, storage);
                Some(answer)
            }
            Fault::Hang => None,
        }
    }
}
