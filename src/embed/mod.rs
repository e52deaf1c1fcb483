//! Reads the files that `report.html` holds. The output itself opens none.

mod screenshots;
mod sources;

use crate::repo::Repo;
use crate::settings::HtmlSource;
use crate::view::{Embeds, View};

/// `trusts_source` is whether the checkout is of the tested commit.
pub fn read(view: &View, repo: &Repo, wanted: HtmlSource, trusts_source: bool) -> Embeds {
    let (sources, screenshots) = rayon::join(
        || sources::read(view, repo, wanted, trusts_source),
        || screenshots::read(view, repo),
    );
    Embeds {
        quotes_source: wanted != HtmlSource::None,
        sources,
        images: screenshots.images,
        attached: screenshots.attached,
    }
}
