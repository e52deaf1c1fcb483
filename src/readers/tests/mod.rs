//! Test report formats.

pub mod ctrf;
pub mod cucumber;
pub mod dart;
mod detail;
pub mod go;
pub mod junit;
pub mod mocha;
pub mod nunit;
mod outline;
pub mod results;
pub mod rspec;
pub mod tap;
pub mod testng;
pub mod trx;
pub mod xunit;
