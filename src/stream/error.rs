//! Why a stream ended early.

use std::io;

use crate::batch::{self, Unsuited};
use crate::format::ReadError;

/// Why a [`Reader`](crate::Reader) stopped before the end of its inputs. The sink has had the records
/// before that. A malformed record is a result, and no such error.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct StreamError(pub(crate) batch::Error);

/// The kinds of [`StreamError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum StreamErrorKind {
    /// The system refused to open or read an input or to start threads, or an archive is damaged.
    Io,
    /// An input is in no form that can be read.
    Unreadable,
    /// An input has two readings. [`Hints`](crate::Hints) can say which is meant.
    Ambiguous,
    /// The strategy or the conversion cannot take an input's kind of puzzle, or its columns.
    Unsupported,
    /// The sink returned an error.
    Sink,
    /// A [`Cancel`](crate::Cancel) ended the stream.
    Cancelled,
}

impl StreamError {
    pub(super) fn new(error: batch::Error) -> Self {
        Self(error)
    }

    /// What went wrong.
    pub fn kind(&self) -> StreamErrorKind {
        match &self.0 {
            batch::Error::Read(ReadError::Io { .. }) | batch::Error::Threads(_) => {
                StreamErrorKind::Io
            }
            batch::Error::Read(ReadError::Refused { why, .. }) if why.is_ambiguity() => {
                StreamErrorKind::Ambiguous
            }
            batch::Error::Read(_) => StreamErrorKind::Unreadable,
            batch::Error::Stopped(error)
                if error.get_ref().is_some_and(|it| it.is::<Unsuited>()) =>
            {
                StreamErrorKind::Unsupported
            }
            batch::Error::Stopped(_) => StreamErrorKind::Sink,
            batch::Error::Cancelled => StreamErrorKind::Cancelled,
        }
    }

    /// The line of the input at which reading stopped, from 1, if there is one such place.
    pub fn line(&self) -> Option<u64> {
        match &self.0 {
            batch::Error::Read(ReadError::Refused { line, .. }) => *line,
            _ => None,
        }
    }

    /// The error of the system or of the sink, if it is one.
    pub fn io_error(&self) -> Option<&io::Error> {
        match &self.0 {
            batch::Error::Read(ReadError::Io { cause, .. }) => Some(cause),
            batch::Error::Stopped(error) if self.kind() == StreamErrorKind::Sink => Some(error),
            _ => None,
        }
    }
}
