//! SBOM formats.

pub mod cyclonedx;
pub mod spdx;
pub mod unsupported;
