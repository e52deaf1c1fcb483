//! Stateful stand-ins for the forges' APIs, on loopback. They follow the forges' documentation.

pub mod github;
pub mod gitlab;
pub mod tls;

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard};

use serde_json::Value;

#[derive(Clone, Debug)]
pub struct Call {
    pub method: String,
    pub path: String,
    pub query: BTreeMap<String, String>,
    pub headers: BTreeMap<String, String>,
    pub body: Vec<u8>,
}

impl Call {
    pub fn json(&self) -> Value {
        serde_json::from_slice(&self.body).unwrap()
    }

    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).map_or("", String::as_str)
    }

    /// The items on the page that it asks for, and whether more follow.
    pub fn page<'a, T>(&self, items: &'a [T], default_size: usize) -> (&'a [T], bool) {
        let number = |name: &str, default| {
            self.query
                .get(name)
                .map_or(default, |value| value.parse().unwrap())
        };
        let size = number("per_page", default_size).min(100);
        let start = ((number("page", 1) - 1) * size).min(items.len());
        (
            &items[start..(start + size).min(items.len())],
            start + size < items.len(),
        )
    }
}

#[derive(Clone)]
pub struct Answer {
    status: u16,
    headers: Vec<(&'static str, String)>,
    body: Vec<u8>,
}

impl Answer {
    pub fn json(status: u16, body: Value) -> Self {
        Self::bytes(status, body.to_string().into())
    }

    pub fn bytes(status: u16, body: Vec<u8>) -> Self {
        Self {
            status,
            headers: Vec::new(),
            body,
        }
    }

    pub fn error(status: u16, message: &str) -> Self {
        Self::json(status, serde_json::json!({ "message": message }))
    }

    pub fn header(mut self, name: &'static str, value: impl Into<String>) -> Self {
        self.headers.push((name, value.into()));
        self
    }
}

#[derive(Clone)]
pub enum Fault {
    Answer(Answer),
    /// The server does the work, and then answers so.
    AfterDoingIt(Answer),
    Hang,
}

pub trait Api: Send + 'static {
    fn answer(&mut self, call: &Call, own_url: &str) -> Answer;
}

pub struct State<A> {
    pub api: A,
    pub calls: Vec<Call>,
    /// Method, part of the path, how many more times, and what happens.
    faults: Vec<(&'static str, &'static str, usize, Fault)>,
}

pub struct Server<A> {
    pub url: String,
    state: Arc<Mutex<State<A>>>,
    listeners: Vec<Arc<tiny_http::Server>>,
}

impl<A: Api> Server<A> {
    pub fn start(api: A) -> Self {
        let state = Arc::new(Mutex::new(State {
            api,
            calls: Vec::new(),
            faults: Vec::new(),
        }));
        // Files are served from a second port, which is another host as far as a token is concerned.
        let listeners = [(); 2].map(|()| Arc::new(tiny_http::Server::http("127.0.0.1:0").unwrap()));
        let [url, storage_url] = listeners
            .each_ref()
            .map(|listener| format!("http://{}", listener.server_addr()));
        for listener in &listeners {
            let (listener, state, storage_url) = (
                Arc::clone(listener),
                Arc::clone(&state),
                storage_url.clone(),
            );
            std::thread::spawn(move || serve(&listener, &state, &storage_url));
        }
        Self {
            url,
            state,
            listeners: listeners.into(),
        }
    }

    pub fn state(&self) -> MutexGuard<'_, State<A>> {
        self.state.lock().unwrap()
    }

    pub fn fail(&self, method: &'static str, path: &'static str, times: usize, fault: Fault) {
        self.state().faults.push((method, path, times, fault));
    }

    pub fn count(&self, method: &str, path: &str) -> usize {
        self.state()
            .calls
            .iter()
            .filter(|call| call.method == method && call.path.contains(path))
            .count()
    }
}

impl<A> Drop for Server<A> {
    fn drop(&mut self) {
        self.listeners
            .iter()
            .for_each(|listener| listener.unblock());
    }
}

fn serve<A: Api>(listener: &tiny_http::Server, state: &Mutex<State<A>>, storage_url: &str) {
    let mut hanging = Vec::new();
    for mut request in listener.incoming_requests() {
        let call = read(&mut request);
        let mut state = state.lock().unwrap();
        state.calls.push(call.clone());
        let fault = state.faults.iter_mut().find(|(method, path, times, _)| {
            *times > 0 && call.method.starts_with(method) && call.path.contains(path)
        });
        let answer = match fault.map(|(_, _, times, fault)| (*times -= 1, fault.clone()).1) {
            None => state.api.answer(&call, storage_url),
            Some(Fault::Answer(answer)) => answer,
            Some(Fault::AfterDoingIt(answer)) => (state.api.answer(&call, storage_url), answer).1,
            Some(Fault::Hang) => {
                hanging.push(request);
                continue;
            }
        };
        let mut response =
            tiny_http::Response::from_data(answer.body).with_status_code(answer.status);
        answer.headers.iter().for_each(|(name, value)| {
            response.add_header(tiny_http::Header::from_bytes(*name, value.as_str()).unwrap())
        });
        let _ = request.respond(response);
    }
}

fn read(request: &mut tiny_http::Request) -> Call {
    let mut body = Vec::new();
    let _ = request.as_reader().read_to_end(&mut body);
    // A request to a proxy has the whole URL.
    let url = reqwest::Url::parse("http://127.0.0.1")
        .unwrap()
        .join(request.url())
        .unwrap();
    Call {
        method: request.method().to_string(),
        path: url.path().into(),
        query: url.query_pairs().into_owned().collect(),
        headers: request
            .headers()
            .iter()
            .map(|header| {
                (
                    header.field.to_string().to_lowercase(),
                    header.value.to_string(),
                )
            })
            .collect(),
        body,
    }
}

/// A comment or a note.
#[derive(Clone, Debug)]
pub struct Comment {
    pub author: &'static str,
    pub body: String,
}

/// A commit's id, made of one digit.
pub fn sha(digit: char) -> String {
    digit.to_string().repeat(40)
}
