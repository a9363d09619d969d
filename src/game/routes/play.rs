//! `/play`.

use axum::Json;
use axum::http::{HeaderMap, StatusCode};
use axum::response::IntoResponse;
use ninefold::{Generator, Solver, Symmetry};
use serde_json::{Value, json};

use super::Shared;
use super::cookie::{self, Visitor};
use super::fields::Fields;
use crate::game::Refusal;
use crate::game::entries::Entries;
use crate::game::store::Db;
use crate::game::store::games::{Board, Edit};
use crate::game::store::sessions::{Session, Token};

pub(super) async fn new(
    game: Shared,
    Visitor(token): Visitor,
    headers: HeaderMap,
    fields: Fields,
) -> Result<impl IntoResponse, Refusal> {
    let level = fields.required("difficulty", "1, 2 or 3", |text| {
        text.parse().ok().filter(|level| (1..=3).contains(level))
    })?;
    let [full, skeleton] = game.generating.run(move || generate(level)).await?;
    open(game, token, headers, move |db| db.add_board(&full, &skeleton, level)).await
}

pub(super) async fn replay(
    game: Shared,
    Visitor(token): Visitor,
    headers: HeaderMap,
    fields: Fields,
) -> Result<impl IntoResponse, Refusal> {
    let id = board_id(&fields)?;
    open(game, token, headers, move |_| Ok(id)).await
}

async fn open(
    game: Shared,
    token: Option<Token>,
    headers: HeaderMap,
    board_id: impl FnOnce(&Db<'_>) -> rusqlite::Result<i64> + Send + 'static,
) -> Result<impl IntoResponse, Refusal> {
    let opened = game.store.write(|db| {
        let (session, token) = db.session_or_new(token)?;
        Ok((db.open_game(&session, board_id(db)?)?, token))
    });
    let (board, token) = opened.await?;
    Ok((StatusCode::CREATED, cookie::set(Some(token), &headers), Json(board)))
}

/// Who the visitor is, and the open game.
pub(super) async fn state(game: Shared, Visitor(token): Visitor) -> Result<Json<Value>, Refusal> {
    game.store.read(move |db| state_of(db, db.session(token.as_ref())?.as_ref())).await.map(Json)
}

/// The same with the player's numbers and unfinished games. It is what a page needs after a reload.
pub(super) async fn overview(
    game: Shared,
    Visitor(token): Visitor,
) -> Result<Json<Value>, Refusal> {
    let overview = game.store.read(move |db| {
        let session = db.session(token.as_ref())?;
        let session = session.as_ref();
        let mut overview = state_of(db, session)?;
        overview["player"] = json!(session.map(Session::player));
        overview["guest"] = json!(session.map(Session::guest));
        overview["unfinished"] =
            json!(session.map_or(Ok(Vec::new()), |it| db.unfinished_games(it.player()))?);
        Ok(overview)
    });
    overview.await.map(Json)
}

fn state_of(db: &Db<'_>, session: Option<&Session>) -> Result<Value, Refusal> {
    let play = session.map(|it| db.play(it.player(), it.open_board_id)).transpose()?.flatten();
    Ok(json!({
        "display_name": session.map(|session| &session.display_name),
        "user": session.and_then(|session| session.user_id).map(|id| db.user(id)).transpose()?,
        "game": play.filter(|play| play.is_open),
    }))
}

pub(super) async fn submit(
    game: Shared,
    Visitor(token): Visitor,
    fields: Fields,
) -> Result<impl IntoResponse, Refusal> {
    let is_board = |text: &&str| {
        text.len() == 81 && text.bytes().all(|cell| matches!(cell, b'.' | b'1'..=b'9'))
    };
    let board = |name| {
        fields.required(name, "81 characters, each a digit from 1 to 9 or a dot", |text| {
            Some(text).filter(is_board).map(str::to_owned)
        })
    };
    let (claimed, solved) = (
        Board { board_id: board_id(&fields)?, board_skeleton: board("board_skeleton")? },
        board("solved_board")?,
    );
    let player = fields.optional("player", "a whole number", |text| text.parse().ok())?;
    game.store
        .write(move |db| db.submit(db.session(token.as_ref())?, player, &claimed, &solved))
        .await
        .map(Json)
}

pub(super) async fn entries(
    game: Shared,
    Visitor(token): Visitor,
    fields: Fields,
) -> Result<impl IntoResponse, Refusal> {
    let (player, board_id) = (player(&fields)?, board_id(&fields)?);
    let entries = |name| fields.optional(name, Entries::RULE, Entries::from_json);
    let drops_other = fields.optional("drop_other", "true or false", |text| text.parse().ok())?;
    let edit = Edit {
        changes: entries("changes")?.unwrap_or_default(),
        copy: entries("copy")?,
        drops_other: drops_other.unwrap_or(false),
    };
    let edited = game.store.write(move |db| {
        let session = Session::of_player(db.session(token.as_ref())?, player)?;
        db.edit(session.player(), board_id, edit)
    });
    edited.await.map(Json)
}

pub(super) async fn discard(
    game: Shared,
    Visitor(token): Visitor,
    fields: Fields,
) -> Result<StatusCode, Refusal> {
    let (player, board_id) = (player(&fields)?, board_id(&fields)?);
    let closed = game.store.write(move |db| {
        Ok(db.close_game(&Session::of_player(db.session(token.as_ref())?, player)?, board_id)?)
    });
    closed.await.map(|()| StatusCode::NO_CONTENT)
}

fn player(fields: &Fields) -> Result<i64, Refusal> {
    fields.required("player", "a whole number", |text| text.parse().ok())
}

fn board_id(fields: &Fields) -> Result<i64, Refusal> {
    fields.required("board_id", "a whole number", |text| text.parse().ok())
}

/// A solution and its puzzle. An easy one has clues to spare, so that a single is always in sight.
fn generate(level: u8) -> Result<[String; 2], Refusal> {
    let generator = Generator::new(getrandom::u64().map_err(Refusal::internal)?)
        .symmetry(Symmetry::HalfTurn)
        .difficulty(level);
    let generator = if level == 1 { generator.clues(34..=40) } else { generator };
    let puzzle = generator.generate(0..1).map_err(Refusal::internal)?[0];
    let outcome = Solver::default().solve(&puzzle);
    let solution = outcome
        .solution()
        .ok_or_else(|| Refusal::internal(format!("{puzzle} has no single solution")))?;
    Ok([solution.to_string(), puzzle.to_string()])
}
