//! The fields of a query or of a form.

use std::time::Duration;

use axum::Form;
use axum::extract::{FromRequest, Request};
use axum::http::StatusCode;

use crate::game::Refusal;

pub(super) const LONGEST_BODY: usize = 4096;
const PATIENCE: Duration = Duration::from_secs(20);

pub(super) struct Fields(Vec<(String, String)>);

impl<S: Send + Sync> FromRequest<S> for Fields {
    type Rejection = Refusal;

    async fn from_request(request: Request, state: &S) -> Result<Self, Refusal> {
        match tokio::time::timeout(PATIENCE, Form::from_request(request, state)).await {
            Ok(Ok(Form(fields))) => Ok(Self(fields)),
            Ok(Err(rejection)) if rejection.status() == StatusCode::PAYLOAD_TOO_LARGE => {
                Err(Refusal::new(
                    rejection.status(),
                    format!("A body has at most {LONGEST_BODY} bytes."),
                ))
            }
            Ok(Err(_)) => {
                Err(Refusal::bad("The body must be a form, as application/x-www-form-urlencoded."))
            }
            Err(_) => {
                Err(Refusal::new(StatusCode::REQUEST_TIMEOUT, "The body took too long to arrive."))
            }
        }
    }
}

impl Fields {
    /// The field `name`, if it is there. `read` takes what `rule` describes.
    pub fn optional<'a, T>(
        &'a self,
        name: &str,
        rule: &str,
        read: impl FnOnce(&'a str) -> Option<T>,
    ) -> Result<Option<T>, Refusal> {
        let mut values = self.0.iter().filter(|(own, _)| own == name).map(|(_, value)| value);
        match (values.next(), values.next()) {
            (None, _) => Ok(None),
            // It stands for any bytes that are not UTF-8, and so would make different passwords equal.
            (Some(value), _) if value.contains(char::REPLACEMENT_CHARACTER) => {
                Err(Refusal::bad(format!("The field {name} is not UTF-8.")))
            }
            (Some(value), None) => read(value)
                .map(Some)
                .ok_or_else(|| Refusal::bad(format!("The field {name} must be {rule}."))),
            _ => Err(Refusal::bad(format!("The field {name} is given twice."))),
        }
    }

    pub fn required<'a, T>(
        &'a self,
        name: &str,
        rule: &str,
        read: impl FnOnce(&'a str) -> Option<T>,
    ) -> Result<T, Refusal> {
        self.optional(name, rule, read)?
            .ok_or_else(|| Refusal::bad(format!("The field {name} is missing. It must be {rule}.")))
    }
}
