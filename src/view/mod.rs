//! One report that knows no format. Every output is made from it, and from nothing else.

mod about;
pub mod annotations;
mod blank;
mod components;
mod embeds;
mod entry;
mod excuses;
mod explanation;
mod failures;
mod gates;
pub mod headline;
mod listing;
mod notes;
pub mod phrases;
mod report;
mod tally;
mod timing;
mod verdict;
mod vulnerabilities;

pub use about::About;
pub use components::ComponentView;
pub use embeds::{AttachmentId, Embeds, Image, NotEmbedded, SourceFile};
pub use entry::Entry;
pub use explanation::{ExplanationRecord, ExplanationValues};
pub use failures::FailureView;
pub use listing::Test;
pub use report::View;
pub use verdict::{ErrorView, GateView, IssueView};
pub use vulnerabilities::VulnerabilityView;
