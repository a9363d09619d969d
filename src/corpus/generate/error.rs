//! Why no puzzle was made.

/// Why a [`Generator`](crate::Generator) cannot make what it was asked for.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct GenerateError {
    kind: GenerateErrorKind,
    number: Option<u64>,
    message: String,
}

/// The kinds of [`GenerateError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum GenerateErrorKind {
    /// No such puzzle exists, or the request makes no sense.
    Impossible,
    /// A bounded search found none.
    GaveUp,
    /// A [`Cancel`](crate::Cancel) ended the work.
    Cancelled,
}

impl GenerateError {
    pub(super) fn impossible(message: impl ToString) -> Self {
        Self { kind: GenerateErrorKind::Impossible, number: None, message: message.to_string() }
    }

    pub(super) fn gave_up(message: String) -> Self {
        Self { kind: GenerateErrorKind::GaveUp, number: None, message }
    }

    pub(super) fn cancelled() -> Self {
        Self {
            kind: GenerateErrorKind::Cancelled,
            number: None,
            message: "it was cancelled".into(),
        }
    }

    pub(super) fn at(self, number: u64) -> Self {
        Self { number: Some(number), ..self }
    }

    /// What went wrong.
    pub fn kind(&self) -> GenerateErrorKind {
        self.kind
    }

    /// The number of the first puzzle that was not made. `None` if the request was refused as a whole.
    pub fn number(&self) -> Option<u64> {
        self.number
    }
}
