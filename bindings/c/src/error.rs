//! Error codes, their messages, and the wall that no panic crosses.

use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// What a call returns. A later version may add codes.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NinefoldError {
    /// The call succeeded.
    None = 0,
    /// A pointer is null.
    NullPointer = 1,
    /// A cell is neither a digit nor a blank.
    BadCell = 2,
    /// The strategy is unknown, a number is out of range, or two arrays overlap.
    BadArgument = 3,
    /// The system would not start the threads.
    System = 4,
    /// The library has a bug. Please report it, with the message.
    Internal = 5,
}

pub struct Failure(NinefoldError, String);

impl NinefoldError {
    pub(crate) fn because(self, cause: impl Display) -> Failure {
        Failure(self, cause.to_string())
    }
}

pub fn null(name: &str) -> Failure {
    NinefoldError::NullPointer.because(format!("{name} is null"))
}

thread_local! {
    static MESSAGE: RefCell<Option<CString>> = const { RefCell::new(None) };
}

/// Runs the body of a call, and leaves its message for [`ninefold_error_message`].
#[inline]
pub fn guarded(call: impl FnOnce() -> Result<(), Failure>) -> NinefoldError {
    let result = catch_unwind(AssertUnwindSafe(call)).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("it panicked");
        Err(NinefoldError::Internal.because(text))
    });
    let (code, message) = match result {
        Ok(()) => (NinefoldError::None, None),
        Err(Failure(code, text)) => (code, CString::new(text.replace('\0', " ")).ok()),
    };
    // A thread that is ending has lost its place for a message. The code still tells.
    let _ = MESSAGE.try_with(|own| own.replace(message));
    code
}

/// Why the last call on this thread failed, in UTF-8. It is the empty string if that call succeeded,
/// and never null. It is valid until this thread calls another function of the library.
#[unsafe(no_mangle)]
pub extern "C" fn ninefold_error_message() -> *const c_char {
    let message = MESSAGE.try_with(|own| own.borrow().as_ref().map(|text| text.as_ptr()));
    message.ok().flatten().unwrap_or(c"".as_ptr())
}
