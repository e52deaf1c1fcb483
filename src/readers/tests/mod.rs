//! Test report formats.

mod allowance;
pub mod ctrf;
pub mod cucumber;
pub mod dart;
mod detail;
pub mod go;
pub mod jest;
pub mod junit;
pub mod mocha;
pub mod mochawesome;
pub mod nunit;
mod outline;
pub mod playwright;
pub mod results;
pub mod robot;
pub mod rspec;
pub mod tap;
pub mod testng;
mod tree;
pub mod trx;
pub mod xunit;
