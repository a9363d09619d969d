//! Why a run ended early.

use std::io;

use super::error::{ReadError, Refusal};

/// Why a [`Reader`](crate::Reader) stopped before the end of its inputs. The sink has had the records
/// before that. A malformed record is a result, and no such error.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct StreamError(Box<Failure>);

#[derive(Debug, thiserror::Error)]
enum Failure {
    #[error(transparent)]
    Read(ReadError),
    #[error("{0}")]
    Unsuited(String),
    #[error(transparent)]
    Sink(io::Error),
    #[error("cannot start the threads: {0}")]
    Threads(rayon::ThreadPoolBuildError),
    #[error("it was cancelled")]
    Cancelled,
}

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
    /// The job or the output cannot take an input's kind of puzzle, or its columns.
    Unsupported,
    /// The sink returned an error.
    Sink,
    /// A [`Cancel`](crate::Cancel) ended the stream.
    Cancelled,
}

impl StreamError {
    /// The job or the output cannot do what is asked.
    pub(crate) fn unsuited(why: impl ToString) -> Self {
        Self(Failure::Unsuited(why.to_string()).into())
    }

    pub(crate) fn of_sink(cause: io::Error) -> Self {
        Self(Failure::Sink(cause).into())
    }

    pub(crate) fn cancelled() -> Self {
        Self(Failure::Cancelled.into())
    }

    /// What went wrong.
    pub fn kind(&self) -> StreamErrorKind {
        match &*self.0 {
            Failure::Read(ReadError::Io { .. }) | Failure::Threads(_) => StreamErrorKind::Io,
            Failure::Read(_) if self.refusal().is_some_and(Refusal::is_ambiguity) => {
                StreamErrorKind::Ambiguous
            }
            Failure::Read(_) => StreamErrorKind::Unreadable,
            Failure::Unsuited(_) => StreamErrorKind::Unsupported,
            Failure::Sink(_) => StreamErrorKind::Sink,
            Failure::Cancelled => StreamErrorKind::Cancelled,
        }
    }

    /// The name of the input that could not be read, if that is the cause.
    pub fn file(&self) -> Option<&str> {
        match &*self.0 {
            Failure::Read(
                ReadError::Io { name, .. }
                | ReadError::NoRecords(name)
                | ReadError::Refused { name, .. },
            ) => Some(name),
            _ => None,
        }
    }

    /// The line of the input at which reading stopped, from 1, if there is one such place.
    pub fn line(&self) -> Option<u64> {
        match &*self.0 {
            Failure::Read(ReadError::Refused { line, .. }) => *line,
            _ => None,
        }
    }

    /// Why the input was refused, if it was. That tells which of the [`Hints`](crate::Hints) would help.
    pub fn refusal(&self) -> Option<&Refusal> {
        match &*self.0 {
            Failure::Read(ReadError::Refused { why, .. }) => Some(why),
            _ => None,
        }
    }

    /// The error of the system or of the sink, if it is one.
    pub fn io_error(&self) -> Option<&io::Error> {
        match &*self.0 {
            Failure::Read(ReadError::Io { cause, .. }) | Failure::Sink(cause) => Some(cause),
            _ => None,
        }
    }
}

impl From<ReadError> for StreamError {
    fn from(error: ReadError) -> Self {
        Self(Failure::Read(error).into())
    }
}

impl From<rayon::ThreadPoolBuildError> for StreamError {
    fn from(error: rayon::ThreadPoolBuildError) -> Self {
        Self(Failure::Threads(error).into())
    }
}
