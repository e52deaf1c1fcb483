//! Markdown as a forge parses it.

use comrak::nodes::{AstNode, NodeValue};
use comrak::{Arena, Options};

/// What a document is made of, apart from its words.
#[derive(Debug, Default, PartialEq)]
pub struct Parsed {
    /// Blocks, emphasis, links and HTML tags, in order.
    pub structure: Vec<String>,
    /// The text outside code and links, in which forges look for mentions and references.
    pub prose: String,
    /// All that a reader sees.
    pub visible: String,
}

pub fn parse(markdown: &str) -> Parsed {
    let mut options = Options::default();
    let extension = &mut options.extension;
    (
        extension.table,
        extension.autolink,
        extension.strikethrough,
        extension.tasklist,
        extension.math_dollars,
    ) = (true, true, true, true, true);
    let (arena, mut parsed) = (Arena::new(), Parsed::default());
    visit(
        comrak::parse_document(&arena, markdown, &options),
        &mut parsed,
    );
    parsed
}

fn visit<'a>(node: &'a AstNode<'a>, parsed: &mut Parsed) {
    match &node.data.borrow().value {
        NodeValue::Text(text) => {
            parsed.prose += text;
            parsed.visible += text;
        }
        NodeValue::Code(code) => {
            parsed.prose += " ";
            parsed.visible += &code.literal;
        }
        NodeValue::CodeBlock(block) => {
            parsed.structure.push("fence".into());
            parsed.visible += &block.literal;
        }
        NodeValue::HtmlBlock(html) => parsed.structure.extend(tags(&html.literal)),
        NodeValue::HtmlInline(html) => parsed.structure.extend(tags(html)),
        other => {
            parsed.structure.push(other.xml_node_name().into());
            parsed.prose += "\n";
        }
    }
    node.children().for_each(|child| visit(child, parsed));
}

fn tags(html: &str) -> impl Iterator<Item = String> {
    let names = html
        .split('<')
        .skip(1)
        .map(|tag| tag.split([' ', '>']).next().unwrap_or_default());
    names
        .filter(|name| !name.ends_with("code"))
        .map(|name| format!("<{name}>"))
}
