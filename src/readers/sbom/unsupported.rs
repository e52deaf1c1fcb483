//! SBOMs in formats that are known but not read, so that they are not passed over in silence.

use crate::model::Rejection;
use crate::readers::format::Format;
use crate::readers::head::Head;

pub const FORMAT: Format = Format {
    name: "unsupported-sbom",
    usual_names: &[],
    openings: &[],
    recognises,
    read: |_| Err(Rejection::UnsupportedSbom),
};

fn recognises(head: &Head) -> bool {
    let cyclonedx_xml = head.root_is("bom") && head.text.contains("cyclonedx.org");
    let spdx_xml =
        (head.root_is("rdf:RDF") || head.root_is("Document")) && head.text.contains("SPDXRef-");
    let spdx_3 = head.has("@context") && head.text.contains("spdx.org/rdf/3");
    let spdx_text = head.is_text()
        && head
            .text
            .lines()
            .take(20)
            .any(|line| line.starts_with("SPDXVersion:") || line.starts_with("spdxVersion:"));
    let syft = head.has("artifacts")
        && (head.has("artifactRelationships") || head.text.contains("\"foundBy\""));
    cyclonedx_xml || spdx_xml || spdx_3 || spdx_text || syft
}
