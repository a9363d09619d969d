//! The session cookie.

use std::convert::Infallible;
use std::time::Duration;

use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use axum::http::{HeaderMap, header};
use axum_extra::extract::cookie::{Cookie, CookieJar, SameSite};

use crate::game::store::sessions::{LIFETIME_DAYS, Token};

const NAME: &str = "ninefold_session";
const LIFETIME: Duration = Duration::from_secs(LIFETIME_DAYS as u64 * 86_400);

/// The token that a request brings. It need not name a session.
pub(super) struct Visitor(pub Option<Token>);

impl<S: Sync> FromRequestParts<S> for Visitor {
    type Rejection = Infallible;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Infallible> {
        // A `CookieJar` would drop the whole header if another program's cookie in it is not ASCII.
        let lines = parts.headers.get_all(header::COOKIE).iter();
        let cookies =
            lines.flat_map(|line| Cookie::split_parse(String::from_utf8_lossy(line.as_bytes())));
        let ours = cookies.flatten().find(|cookie| cookie.name() == NAME);
        Ok(Self(ours.map(|cookie| Token(cookie.value().into()))))
    }
}

/// What gives a visitor `token`, or takes the cookie away. Behind a proxy that speaks HTTPS, the cookie
/// is kept from plain HTTP.
pub(super) fn set(token: Option<Token>, request: &HeaderMap) -> CookieJar {
    let (value, lifetime) =
        token.map_or((String::new(), Duration::ZERO), |token| (token.0, LIFETIME));
    let cookie = Cookie::build((NAME, value))
        .path("/")
        .max_age(lifetime.try_into().unwrap_or_default())
        .http_only(true)
        .same_site(SameSite::Strict)
        .secure(request.get("x-forwarded-proto").is_some_and(|scheme| scheme == "https"));
    CookieJar::new().add(cookie)
}
