//! The session cookie.

use std::convert::Infallible;

use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use axum::http::{HeaderMap, HeaderName, header};

use crate::game::store::sessions::{LIFETIME_DAYS, Token};

const NAME: &str = "ninefold_session";

/// The token that a request brings. It need not name a session.
pub(super) struct Visitor(pub Option<Token>);

impl<S: Sync> FromRequestParts<S> for Visitor {
    type Rejection = Infallible;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Infallible> {
        // Another program's cookie in the same header need not be ASCII.
        let lines = parts
            .headers
            .get_all(header::COOKIE)
            .iter()
            .map(|line| String::from_utf8_lossy(line.as_bytes()));
        let ours =
            |pair: &str| Some(Token(pair.trim().strip_prefix(NAME)?.strip_prefix('=')?.into()));
        Ok(Self(lines.into_iter().find_map(|line| line.split(';').find_map(ours))))
    }
}

/// The header that gives a visitor `token`, or takes the cookie away. Behind a proxy that speaks
/// HTTPS, the cookie is kept from plain HTTP.
pub(super) fn set(token: Option<Token>, request: &HeaderMap) -> [(HeaderName, String); 1] {
    let (value, seconds) =
        token.map_or((String::new(), 0), |token| (token.0, LIFETIME_DAYS * 86_400));
    let secure = if request.get("x-forwarded-proto").is_some_and(|scheme| scheme == "https") {
        "; Secure"
    } else {
        ""
    };
    [(
        header::SET_COOKIE,
        format!("{NAME}={value}; Path=/; Max-Age={seconds}; HttpOnly; SameSite=Strict{secure}"),
    )]
}
