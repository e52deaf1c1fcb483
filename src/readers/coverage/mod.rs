//! Coverage formats.

pub mod clover;
pub mod cobertura;
mod files;
pub mod go;
pub mod istanbul;
pub mod jacoco;
pub mod lcov;
pub mod opencover;
pub mod simplecov;
