//! The tag that an answer is required to stand in.

use std::str::FromStr;

use super::marks;

/// The tag that a reply's answer must stand in. It parses from a name such as `answer`, with or without its angle
/// brackets. Case does not matter.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AnswerTag {
    open: String,
    close: String,
}

/// Why a text is no [`AnswerTag`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct AnswerTagError(String);

impl FromStr for AnswerTag {
    type Err = AnswerTagError;

    fn from_str(text: &str) -> Result<Self, AnswerTagError> {
        let name = text.strip_prefix('<').and_then(|it| it.strip_suffix('>')).unwrap_or(text);
        let tag = Self { open: format!("<{name}>"), close: format!("</{name}>") };
        if name.is_empty() || name.contains(|it: char| it.is_whitespace() || "</>".contains(it)) {
            return Err(AnswerTagError(format!(
                "{text:?} is not the name of a tag, such as answer"
            )));
        }
        if marks::opens_reasoning(&tag.open) {
            return Err(AnswerTagError(format!(
                "{} holds reasoning, which is never graded",
                tag.open
            )));
        }
        Ok(tag)
    }
}

impl AnswerTag {
    /// The contents of the last such tag in `text`, if that is closed.
    pub(super) fn contents_in<'t>(&self, text: &'t [u8]) -> Option<&'t [u8]> {
        let (contents, is_closed) = marks::last_in_tags(text, &self.open, &self.close)?;
        is_closed.then_some(contents)
    }
}
