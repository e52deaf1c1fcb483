//! Whether a package can be used without a banned licence.
//!
//! Few packages state an SPDX expression. RPM says `GPLv3+ and GFDL`, Debian `GPL-1+ or Artistic,
//! and Expat`, Maven `GNU General Public License, Version 2`. All are read the same way: the text
//! becomes plain words (`words`), the longest runs of words that name a licence become names
//! (`names`), and `and`, `or` and brackets decide which of those can be avoided (`expression`).

mod ban;
mod expression;
mod names;
mod words;

pub use ban::Ban;
pub use expression::is_barred;

/// What SBOM writers put where they found no licence.
const PLACEHOLDERS: &[&str] = &["", "NOASSERTION", "NONE", "UNKNOWN"];

pub fn is_stated(license: &str) -> bool {
    let license = license.trim();
    !PLACEHOLDERS
        .iter()
        .any(|it| it.eq_ignore_ascii_case(license))
}
