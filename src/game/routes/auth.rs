//! `/auth`.

use std::net::SocketAddr;
use std::time::Instant;

use argon2::Argon2;
use argon2::password_hash::phc::PasswordHash;
use argon2::password_hash::{PasswordHasher, PasswordVerifier};
use axum::Json;
use axum::extract::ConnectInfo;
use axum::http::{HeaderMap, StatusCode};
use axum::response::IntoResponse;

use super::Shared;
use super::cookie::{self, Visitor};
use super::fields::Fields;
use crate::game::{Refusal, names};

/// The name and the password. Only a new password has a least length, so a wrong one is just wrong.
fn credentials(fields: &Fields, shortest: usize) -> Result<[String; 2], Refusal> {
    let name = fields.required("username", "a name", Some)?;
    names::check_username(name)?;
    let fits = |text: &&str| (shortest..=256).contains(&text.chars().count());
    let password =
        fields.required("password", "8 to 256 characters", |text| Some(text).filter(fits))?;
    Ok([name.into(), password.into()])
}

pub(super) async fn new(
    game: Shared,
    Visitor(token): Visitor,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    headers: HeaderMap,
    fields: Fields,
) -> Result<impl IntoResponse, Refusal> {
    let [name, password] = credentials(&fields, 8)?;
    game.attempts.admit(peer.ip(), None, Instant::now())?;
    let hash = game
        .hashing
        .run(move || {
            Argon2::default().hash_password(password.as_bytes()).map_err(Refusal::internal)
        })
        .await?;
    let added = game.store.write(move |db| {
        let id = db
            .add_user(&name, &hash.to_string())?
            .ok_or(Refusal::new(StatusCode::CONFLICT, "That name is taken."))?;
        if let Some(session) = db.session(token.as_ref())? {
            db.hand_over_scores(session.guest(), id)?;
        }
        Ok((db.log_in(token, id)?, db.user(id)?))
    });
    let (token, user) = added.await?;
    Ok((StatusCode::CREATED, cookie::set(Some(token), &headers), Json(user)))
}

pub(super) async fn login(
    game: Shared,
    Visitor(token): Visitor,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    headers: HeaderMap,
    fields: Fields,
) -> Result<impl IntoResponse, Refusal> {
    let wrong = || Refusal::new(StatusCode::UNAUTHORIZED, "The name or the password is wrong.");
    let [name, password] = credentials(&fields, 1)?;
    game.attempts.admit(peer.ip(), Some(&names::bare(&name)), Instant::now())?;
    // An unknown name is refused sooner than a wrong password, but names are public anyway.
    let sought = name.clone();
    let (id, hash) =
        game.store.read(move |db| Ok(db.credentials(&sought)?)).await?.ok_or_else(wrong)?;
    let verify = move || {
        let hash = PasswordHash::new(&hash).map_err(Refusal::internal)?;
        Argon2::default().verify_password(password.as_bytes(), &hash).map_err(|_| wrong())
    };
    game.hashing.run(verify).await?;
    game.attempts.forget(&names::bare(&name));
    let (token, user) =
        game.store.write(move |db| Ok((db.log_in(token, id)?, db.user(id)?))).await?;
    Ok((StatusCode::ACCEPTED, cookie::set(Some(token), &headers), Json(user)))
}

pub(super) async fn logout(
    game: Shared,
    Visitor(token): Visitor,
    headers: HeaderMap,
) -> Result<impl IntoResponse, Refusal> {
    game.store.write(move |db| Ok(db.end_session(token.as_ref())?)).await?;
    Ok((StatusCode::NO_CONTENT, cookie::set(None, &headers)))
}

pub(super) async fn user_data(
    game: Shared,
    Visitor(token): Visitor,
) -> Result<impl IntoResponse, Refusal> {
    let user = game.store.read(move |db| {
        let id = db.session(token.as_ref())?.and_then(|session| session.user_id);
        Ok(db.user(id.ok_or(Refusal::new(StatusCode::UNAUTHORIZED, "No one is logged in."))?)?)
    });
    user.await.map(Json)
}
