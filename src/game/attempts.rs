//! Limits on guessing passwords, and on making the server hash them.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use axum::http::StatusCode;

use super::Refusal;

const WINDOW: Duration = Duration::from_secs(5 * 60);
const PER_NAME: u32 = 10;
const PER_ADDRESS: u32 = 300;
const MOST_TRACKED: usize = 100_000;

#[derive(PartialEq, Eq, Hash)]
enum Key {
    Name(String),
    Address(IpAddr),
}

/// The start of each key's window, and its attempts since.
#[derive(Default)]
pub(super) struct Attempts(Mutex<HashMap<Key, (Instant, u32)>>);

impl Attempts {
    /// Counts an attempt to register, or to log in with a `name`. It counts before the password is
    /// looked at, so that attempts at once cannot slip past the limit.
    pub fn admit(&self, address: IpAddr, name: Option<&str>, now: Instant) -> Result<(), Refusal> {
        let (mut all, is_current) =
            (self.lock(), |start: &Instant| now.duration_since(*start) < WINDOW);
        if all.len() >= MOST_TRACKED {
            all.retain(|_, (start, _)| is_current(start));
        }
        let of_name =
            name.map(|name| (Key::Name(name.to_ascii_lowercase()), PER_NAME, "for this name"));
        for (key, most, whose) in
            [(Key::Address(address), PER_ADDRESS, "from this address")].into_iter().chain(of_name)
        {
            let (start, count) =
                all.get(&key).copied().filter(|(start, _)| is_current(start)).unwrap_or((now, 0));
            if count >= most || (all.len() >= MOST_TRACKED && !all.contains_key(&key)) {
                let wait = (WINDOW - now.duration_since(start)).as_secs() + 1;
                return Err(Refusal::new(
                    StatusCode::TOO_MANY_REQUESTS,
                    format!("Too many attempts {whose}. Try again in {wait} seconds."),
                ));
            }
            all.insert(key, (start, count + 1));
        }
        Ok(())
    }

    /// After a successful login.
    pub fn forget(&self, name: &str) {
        self.lock().remove(&Key::Name(name.to_ascii_lowercase()));
    }

    fn lock(&self) -> MutexGuard<'_, HashMap<Key, (Instant, u32)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_limit_holds_for_its_own_key_and_window() {
        let (attempts, now) = (Attempts::default(), Instant::now());
        let granted = |host: u8, name, now| {
            (0..1000).filter(|_| attempts.admit([10, 0, 0, host].into(), name, now).is_ok()).count()
        };
        assert_eq!(
            [granted(1, Some("ada"), now), granted(2, Some("ADA"), now), granted(3, None, now)],
            [10, 0, 300]
        );
        assert_eq!([granted(3, Some("bo"), now), granted(3, Some("ada"), now + WINDOW)], [0, 10]);
    }
}
