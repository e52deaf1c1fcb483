//! Walks the outer levels of a JSON document, so that no report is ever in memory whole.
//!
//! A reader names the keys that lead to its records, and serde parses each record:
//!
//! ```text
//! json.object(|json, key| match key {
//!     "summary" => json.value_into(&mut summary),
//!     "tests" => json.records(read_test, |items| tree.extend(items)),
//!     _ => json.skip(),
//! })
//! ```
//!
//! What is skipped is still checked to be JSON.

use serde::de::{DeserializeOwned, IgnoredAny};

use super::banner::{self, OPENING_BYTES};
use super::record::{self, Container, RUN_BYTES, Record, Run, after_space};
use super::values::Text;
use super::window::Window;
use crate::model::{Rejection, ReportLimit};
use crate::readers::limits;
use crate::readers::reject::{self, Result};
use crate::readers::source::Source;

/// How much of a list is parsed at once.
const MAX_REACH_BYTES: usize = 1 << 20;
const MAX_BANNER_BYTES: usize = 4 << 20;
/// Below this depth a value is skipped in one piece, however it nests.
const MAX_SKIPPING_DEPTH: usize = 8;

/// Has `read` consume each document of a report, for they may be written one after another.
pub fn documents(source: &Source, mut read: impl FnMut(&mut Json) -> Result<()>) -> Result<()> {
    let mut json = Json {
        window: Window::new(source)?,
        depth: 0,
    };
    json.pass_banner()?;
    read(&mut json)?;
    while json.pass_summary()? {
        read(&mut json)?;
    }
    Ok(())
}

/// Stands before a value. Each public method but the tests of what comes consumes that value.
pub struct Json<'a> {
    window: Window<'a>,
    depth: usize,
}

impl Json<'_> {
    pub fn is_object(&mut self) -> Result<bool> {
        Ok(self.peek()? == Some(b'{'))
    }

    pub fn is_array(&mut self) -> Result<bool> {
        Ok(self.peek()? == Some(b'['))
    }

    pub fn is_object_that_opens_with(&mut self, key: &str) -> Result<bool> {
        self.peek()?;
        self.window.fill(RUN_BYTES)?;
        let inside = self.window.rest().strip_prefix('{').map(after_space);
        Ok(inside.is_some_and(|inside| inside.starts_with(&format!("\"{key}\""))))
    }

    pub fn value<T: DeserializeOwned>(&mut self) -> Result<T> {
        self.record("", |record| record.parse())
    }

    pub fn value_into<T: DeserializeOwned>(&mut self, place: &mut T) -> Result<()> {
        *place = self.value()?;
        Ok(())
    }

    /// Has `read` consume the value of each key. `null` is an empty object.
    pub fn object(&mut self, read: impl FnMut(&mut Self, &str) -> Result<()>) -> Result<()> {
        self.members(Container::Object, read)
    }

    /// The same, for an object that must have the keys `required`.
    pub fn object_with(
        &mut self,
        required: &[&str],
        mut read: impl FnMut(&mut Self, &str) -> Result<()>,
    ) -> Result<()> {
        let mut missing = required.to_vec();
        self.object(|json, key| {
            missing.retain(|wanted| *wanted != key);
            read(json, key)
        })?;
        match missing.first() {
            Some(key) => Err(self.wrong_shape(&format!("missing field `{key}`"))),
            None => Ok(()),
        }
    }

    /// Has `read` consume each element. `null` is an empty array.
    pub fn array(&mut self, mut read: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        self.members(Container::Array, |json, _| read(json))
    }

    /// Has `read` parse the elements of an array into batches, and gives those to `take` in order.
    pub fn records<B: Default + Send>(
        &mut self,
        read: impl Fn(&mut Record, &mut B) -> Result<()> + Sync,
        take: impl FnMut(B) -> Result<()> + Send,
    ) -> Result<()> {
        self.batches(Container::Array, read, take)
    }

    /// The same for the entries of an object.
    pub fn entries<B: Default + Send>(
        &mut self,
        read: impl Fn(&mut Record, &mut B) -> Result<()> + Sync,
        take: impl FnMut(B) -> Result<()> + Send,
    ) -> Result<()> {
        self.batches(Container::Object, read, take)
    }

    pub fn skip(&mut self) -> Result<()> {
        let container = match self.peek()? {
            Some(b'[') if self.depth < MAX_SKIPPING_DEPTH => Container::Array,
            Some(b'{') if self.depth < MAX_SKIPPING_DEPTH => Container::Object,
            _ => return self.value().map(|IgnoredAny| ()),
        };
        let ignore = |record: &mut Record, (): &mut ()| record.parse().map(|IgnoredAny| ());
        self.members(container, |json, _| {
            json.skip()?;
            json.run_ahead(container, &ignore, &mut Ok)
        })
    }

    fn batches<B: Default + Send>(
        &mut self,
        container: Container,
        read: impl Fn(&mut Record, &mut B) -> Result<()> + Sync,
        mut take: impl FnMut(B) -> Result<()> + Send,
    ) -> Result<()> {
        self.members(container, |json, key| {
            let mut batch = B::default();
            json.record(key, |record| read(record, &mut batch))?;
            take(batch)?;
            json.run_ahead(container, &read, &mut take)
        })
    }

    /// After a member, reads those that follow for as long as that goes smoothly.
    fn run_ahead<B: Default + Send>(
        &mut self,
        container: Container,
        read: &(impl Fn(&mut Record, &mut B) -> Result<()> + Sync),
        take: &mut (impl FnMut(B) -> Result<()> + Send),
    ) -> Result<()> {
        // What is parsed past the list's end is wasted, so the reach grows only as the list proves long.
        let mut reach = RUN_BYTES;
        // Those of one stretch are taken while the next is parsed.
        let mut waiting = Vec::<Run<B>>::new();
        let mut take_all = |runs: Vec<Run<B>>| runs.into_iter().try_for_each(|run| take(run.batch));
        while self.peek()? == Some(b',') {
            self.window.fill(reach + RUN_BYTES)?;
            let next_reach = MAX_REACH_BYTES.min(2 * reach);
            let parse = |text: &str| record::runs(text, reach, container, read);
            waiting = if reach == RUN_BYTES {
                parse(self.window.rest())
            } else {
                self.window
                    .while_reading_ahead(reach, next_reach + 2 * RUN_BYTES, parse, || {
                        take_all(waiting)
                    })?
            };
            let end = waiting.last().map_or(0, |run| run.end);
            self.window.consume(end);
            if end < reach {
                break;
            }
            reach = next_reach;
        }
        take_all(waiting)
    }

    /// Has `read` parse the next value, with as much text as that takes.
    pub fn record<T>(
        &mut self,
        key: &str,
        mut read: impl FnMut(&mut Record) -> Result<T>,
    ) -> Result<T> {
        self.peek()?;
        loop {
            let text = self.window.rest();
            let mut record = Record {
                key: Text::from(key),
                rest: text,
            };
            let result = read(&mut record);
            let length = text.len() - record.rest.len();
            match result {
                Ok(value) => {
                    self.window.consume(length);
                    return Ok(value);
                }
                Err(fault) if fault.is_cut_short() && self.window.grow()? => {}
                Err(fault) => return Err(self.window.place(fault)),
            }
        }
    }

    fn members(
        &mut self,
        container: Container,
        mut read: impl FnMut(&mut Self, &str) -> Result<()>,
    ) -> Result<()> {
        let (opener, closer, name) = match container {
            Container::Array => (b'[', b']', "a list"),
            Container::Object => (b'{', b'}', "an object"),
        };
        if !self.eat(opener)? {
            return match self.value()? {
                None => Ok(()),
                Some(IgnoredAny) => Err(self.wrong_shape(&format!("expected {name}"))),
            };
        }
        self.depth += 1;
        limits::check(ReportLimit::Nesting, self.depth)?;
        let mut is_first = true;
        while !self.eat(closer)? {
            if !is_first {
                self.expect(b',')?;
            }
            is_first = false;
            let key = match container {
                Container::Array => String::new(),
                Container::Object => self.key()?,
            };
            read(self, &key)?;
        }
        self.depth -= 1;
        Ok(())
    }

    fn key(&mut self) -> Result<String> {
        if self.peek()? != Some(b'"') {
            return Err(self.unexpected("a key"));
        }
        let key = self.value()?;
        self.expect(b':')?;
        Ok(key)
    }

    /// The next byte that is not white space.
    fn peek(&mut self) -> Result<Option<u8>> {
        loop {
            let rest = self.window.rest();
            let filled = after_space(rest);
            let next = filled.bytes().next();
            self.window.consume(rest.len() - filled.len());
            if next.is_some() || !self.window.grow()? {
                return Ok(next);
            }
        }
    }

    fn eat(&mut self, byte: u8) -> Result<bool> {
        let is_there = self.peek()? == Some(byte);
        if is_there {
            self.window.consume(1);
        }
        Ok(is_there)
    }

    fn expect(&mut self, byte: u8) -> Result<()> {
        if !self.eat(byte)? {
            return Err(self.unexpected(&format!("`{}`", char::from(byte))));
        }
        Ok(())
    }

    fn unexpected(&self, wanted: &str) -> Rejection {
        self.window.place(if self.window.rest().is_empty() {
            record::cut_short()
        } else {
            reject::malformed("JSON", format_args!("expected {wanted}"))
        })
    }

    fn wrong_shape(&self, fault: &str) -> Rejection {
        self.window.place(record::wrong_shape(fault))
    }

    fn is_at_document(&mut self) -> Result<bool> {
        self.peek()?;
        self.window.fill(OPENING_BYTES)?;
        Ok(banner::opens_document(self.window.rest()))
    }

    fn pass_banner(&mut self) -> Result<()> {
        if !self.is_at_document()? {
            self.window.fill(MAX_BANNER_BYTES)?;
            let rest = self.window.rest();
            let banner = rest.len() - banner::after_banner(rest).len();
            self.window.consume(banner);
        }
        Ok(())
    }

    /// Passes what follows a document, and says whether another comes.
    fn pass_summary(&mut self) -> Result<bool> {
        while !self.is_at_document()? {
            while !self.window.rest().contains('\n') && self.window.grow()? {}
            let Some(line) = self.window.rest().split_inclusive('\n').next() else {
                return Ok(false);
            };
            if !banner::is_summary(line) {
                let fault = reject::malformed("JSON", "part of another document follows the first");
                return Err(self.window.place(fault));
            }
            self.window.consume(line.len());
        }
        Ok(true)
    }
}

#[cfg(test)]
mod tests {
    use serde::Deserialize;

    use super::*;

    #[derive(Deserialize)]
    struct Item {
        n: u32,
    }

    /// The `n` of each element of `items`, in every document.
    fn numbers(text: &str) -> Result<Vec<u32>> {
        let read = |record: &mut Record, batch: &mut Vec<u32>| {
            batch.push(record.parse::<Item>()?.n);
            Ok(())
        };
        let mut numbers = Vec::new();
        let bytes = text.as_bytes();
        documents(&Source::new(&bytes)?, |json| {
            json.object(|json, key| match key {
                "items" => json.records(read, |batch| {
                    numbers.extend(batch);
                    Ok(())
                }),
                _ => json.skip(),
            })
        })?;
        Ok(numbers)
    }

    /// A list long enough for several runs, whose elements hold what looks like more elements.
    fn long_list() -> String {
        let items = (0..20_000).map(|n| match n % 3 {
            0 => format!(r#"{{"n":{n},"parts":[{{"n":1}},{{"n":2.5e3}}]}}"#),
            _ => format!("{{\"n\":{n},\n\"é\":true}}"),
        });
        format!("[{}]", items.collect::<Vec<_>>().join(","))
    }

    #[test]
    fn a_long_list_gives_each_element_once_and_in_order() {
        let list = long_list();
        let text = format!(r#"{{"before":{{"a":{list}}},"items":{list},"after":{list}}}"#);
        assert!(numbers(&text).unwrap().into_iter().eq(0..20_000));
    }

    #[test]
    fn a_fault_far_into_a_list_has_its_line_even_where_it_is_skipped() {
        let list = long_list().replace(r#"{"n":19999,"#, r#"{"n":19999;"#);
        for key in ["items", "other"] {
            let fault = numbers(&format!(r#"{{"{key}":{list}}}"#)).unwrap_err();
            assert!(fault.to_string().ends_with("(line 13333)"), "{fault}");
        }
    }

    #[test]
    fn only_sound_json_is_taken() {
        let faults = [
            r#"{"items":[{"n":1},]}"#,
            r#"{"items":[{"n":1} {"n":2}]}"#,
            r#"{"items":[],}"#,
            r#"{"items":7}"#,
            r#"{"a":{"b":1,null:2}}"#,
            r#"{"a":[1,2}}"#,
            r#"{"a" 1}"#,
            r#"{"items":[]}]}"#,
        ];
        for text in faults {
            assert!(
                numbers(text).is_err_and(|fault| !fault.is_cut_short()),
                "{text}"
            );
        }
    }

    #[test]
    fn documents_may_have_a_tools_words_around_them() {
        let text = "> test\n{\"items\":[{\"n\":1}]}Done.\n{\"items\":[{\"n\":2}]}\n[info] 100%";
        assert_eq!(numbers(text), Ok(vec![1, 2]));
        assert!(numbers("{}\nDone.\n{").unwrap_err().is_cut_short());
    }
}
