//! The texts that placing a report in the repository adds.

use super::fields::blank_fields;
use crate::model::{Coverage, CoveredFile, PlacedSuite, ReportFile};

blank_fields!(ReportFile { path, producer, copies } no_text { format, kind });
blank_fields!(PlacedSuite { suite, source, component } no_text { report, source_kind });
blank_fields!(Coverage { files } no_text { totals, generated, ignored });
blank_fields!(CoveredFile { detail, component } no_text { in_repository, totals });
