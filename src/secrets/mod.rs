//! Blanks secrets. Forges mask them in logs, but not in comments or artifacts.
//!
//! A secret is known in one of three ways: it is the value of a variable with a telling name
//! (`variables`), it starts like a well-known token (`tokens`), or it follows a telling word
//! (`assignments`). Each rule also has to leave a report readable: `price[ASIA_NORTHEAST_TOKYO]`
//! starts like an AWS key, and `POSTGRES_PASSWORD=postgres` must not rename `src/postgres/db.py`.

mod assignments;
mod blanker;
mod look;
mod private_key;
#[cfg(test)]
mod tests;
mod tokens;
mod variables;

pub use blanker::Secrets;
