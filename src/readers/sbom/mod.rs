//! SBOM formats, and scanners' own.

pub mod cyclonedx;
mod finding;
mod graph;
pub mod grype;
mod inventory;
mod rating;
pub mod spdx;
pub mod trivy;
