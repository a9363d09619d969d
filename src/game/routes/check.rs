//! `/check`. These routes only read, and do not count as a session's activity.

use axum::Json;
use axum::response::{IntoResponse, Response};

use super::Shared;
use super::cookie::Visitor;
use super::fields::Fields;
use crate::game::Refusal;

pub(super) async fn leaderboard(game: Shared, fields: Fields) -> Result<Response, Refusal> {
    let is_other = |name, [usual, other]: [&str; 2]| {
        let read = |text: &str| (text == usual || text == other).then_some(text == other);
        fields
            .optional(name, &format!("{usual} or {other}"), read)
            .map(|chosen| chosen == Some(true))
    };
    let is_of_users = is_other("of", ["solutions", "users"])?;
    let is_best_first = !is_other("ordering", ["best_to_worst", "worst_to_best"])?;
    let count = fields.optional("count", "a whole number that is not negative", |text| {
        text.parse::<u64>().ok()
    })?;
    let count = move |usual, most| count.unwrap_or(usual).min(most) as i64;
    let rows = game.store.read(move |db| {
        Ok(if is_of_users {
            Json(db.ranked_users(is_best_first, count(3, 10))?).into_response()
        } else {
            Json(db.ranked_solutions(is_best_first, count(10, 42))?).into_response()
        })
    });
    rows.await
}

pub(super) async fn standing(
    game: Shared,
    Visitor(token): Visitor,
) -> Result<impl IntoResponse, Refusal> {
    let standing = game.store.read(move |db| {
        let session = db.session(token.as_ref())?;
        Ok(session.map(|session| db.standing(&session)).transpose()?.unwrap_or_default())
    });
    standing.await.map(Json)
}

pub(super) async fn active_users(game: Shared) -> Result<Json<i64>, Refusal> {
    game.store.read(|db| Ok(db.active_sessions()?)).await.map(Json)
}
