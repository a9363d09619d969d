//! Why a request is not granted.

use std::fmt::Display;
use std::io::Write;

use axum::Json;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};

#[derive(Debug)]
pub(super) struct Refusal(StatusCode, String);

impl Refusal {
    pub fn new(status: StatusCode, reason: impl Into<String>) -> Self {
        Self(status, reason.into())
    }

    pub fn bad(reason: impl Into<String>) -> Self {
        Self::new(StatusCode::BAD_REQUEST, reason)
    }

    /// The cause goes to the operator, and not to the player.
    pub fn internal(cause: impl Display) -> Self {
        let _ = writeln!(std::io::stderr(), "ninefold: {cause}");
        Self::new(
            StatusCode::INTERNAL_SERVER_ERROR,
            "The server failed, and changed nothing. Try again.",
        )
    }
}

impl From<rusqlite::Error> for Refusal {
    fn from(cause: rusqlite::Error) -> Self {
        Self::internal(format!("the database failed: {cause}"))
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let Self(status, reason) = self;
        let severity = if status.is_server_error() { "danger" } else { "warning" };
        (status, Json(serde_json::json!({ "reason": reason, "severity": severity })))
            .into_response()
    }
}
