//! Loads YAML in bounded memory.

use saphyr::{LoadableYamlNode, MarkedYaml};
use saphyr_parser::{Event, Parser};
use std::collections::HashMap;

use crate::text::ParseError;

/// The most memory that a scenario's description.txt may take, with what its anchors and aliases repeat.
pub const MAX_EXPANDED_DESCRIPTION_BYTES: usize = 1 << 26;

pub(super) fn load(text: &str) -> Result<Vec<MarkedYaml<'_>>, ParseError> {
    let text = text.trim_start_matches('\u{feff}');
    check_expansion(text)?;
    MarkedYaml::load_from_str(text)
        .map_err(|error| ParseError { line: error.marker().line(), message: error.info().into() })
}

/// The loader copies a node for its anchor and for each alias. It limits how many nodes, but not how large they are.
fn check_expansion(text: &str) -> Result<(), ParseError> {
    let (mut document_bytes, mut anchored_bytes) = (0, 0);
    let (mut open, mut size_of_anchor) = (Vec::new(), HashMap::new());
    // The loader reports any fault of syntax.
    for (event, span) in Parser::new_from_str(text).map_while(Result::ok) {
        if let Event::Scalar(_, _, anchor, tag) | Event::SequenceStart(anchor, tag) | Event::MappingStart(anchor, tag) =
            &event
        {
            open.push((*anchor, document_bytes));
            document_bytes +=
                size_of::<MarkedYaml<'_>>() + tag.as_ref().map_or(0, |tag| tag.handle.len() + tag.suffix.len());
        }
        document_bytes += match &event {
            Event::Scalar(value, ..) => value.len(),
            Event::Alias(anchor) => size_of_anchor.get(anchor).copied().unwrap_or(size_of::<MarkedYaml<'_>>()),
            _ => 0,
        };
        // Anchors count from 1.
        if matches!(event, Event::Scalar(..) | Event::SequenceEnd | Event::MappingEnd)
            && let Some((anchor @ 1.., start)) = open.pop()
        {
            size_of_anchor.insert(anchor, document_bytes - start);
            anchored_bytes += document_bytes - start;
        }
        if document_bytes + anchored_bytes > MAX_EXPANDED_DESCRIPTION_BYTES {
            let message = format!("the description expands past the limit of {MAX_EXPANDED_DESCRIPTION_BYTES} bytes");
            return Err(ParseError { line: span.start.line(), message });
        }
    }
    Ok(())
}
