//! What the JSON formats share, on top of serde_json.

mod banner;
mod cursor;
mod record;
mod values;
mod window;

pub use banner::after_banner;
pub use cursor::{Json, documents};
pub use record::{Record, rejection};
pub use values::{Entries, Hint, List, Text};
