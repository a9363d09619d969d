//! The routes, and what every request passes through.

mod auth;
mod check;
mod cookie;
mod fields;
mod play;

use std::sync::Arc;

use axum::Router;
use axum::extract::{DefaultBodyLimit, Request};
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};

use self::cookie::Visitor;
use super::{Game, Refusal};

type Shared = axum::extract::State<Arc<Game>>;

const POLICY: &str = "default-src 'self'; img-src data:; base-uri 'none'; form-action 'self'; frame-ancestors 'none'";

pub(super) fn all(game: Game) -> Router {
    let game = Arc::new(game);
    let api = Router::new()
        .route("/play/new", get(play::new))
        .route("/play/replay", get(play::replay))
        .route("/play/state", get(play::state))
        .route("/play/submit", post(play::submit))
        .route("/check/leaderboard", get(check::leaderboard))
        .route("/check/active_users", get(check::active_users))
        .route("/auth/new", post(auth::new))
        .route("/auth/login", post(auth::login))
        .route("/auth/logout", post(auth::logout))
        .route("/auth/user_data", get(auth::user_data))
        .layer(middleware::from_fn_with_state(game.clone(), admit));
    let file = |kind: &'static str, text: &'static str| {
        get(move || async move { ([(header::CONTENT_TYPE, kind)], text) })
    };
    Router::new()
        .route("/", file("text/html; charset=utf-8", include_str!("../page/index.html")))
        .route("/game.css", file("text/css; charset=utf-8", include_str!("../page/game.css")))
        .route("/game.js", file("text/javascript; charset=utf-8", include_str!("../page/game.js")))
        .route(
            "/board.js",
            file("text/javascript; charset=utf-8", include_str!("../page/board.js")),
        )
        .nest("/api/v1", api)
        .fallback(async || Refusal::new(StatusCode::NOT_FOUND, "There is no such route."))
        .method_not_allowed_fallback(async || {
            Refusal::new(StatusCode::METHOD_NOT_ALLOWED, "This route takes another method.")
        })
        .layer(DefaultBodyLimit::max(fields::LONGEST_BODY))
        .layer(middleware::map_response(harden))
        .with_state(game)
}

/// Turns away what another site's page has sent, and notes that the session has been seen.
async fn admit(
    game: Shared,
    Visitor(token): Visitor,
    request: Request,
    next: Next,
) -> Result<Response, Refusal> {
    // The cookie is SameSite, but a forged request without it would get a new one in its place.
    if request.headers().get("sec-fetch-site").is_some_and(|site| site == "cross-site") {
        return Err(Refusal::new(StatusCode::FORBIDDEN, "Other sites may not call this server."));
    }
    if let Some(token) = token {
        let own = token.clone();
        if game
            .store
            .read(move |db| Ok(db.session(Some(&own))?))
            .await?
            .is_some_and(|session| session.is_stale)
        {
            game.store.write(move |db| Ok(db.note_seen(&token)?)).await?;
        }
    }
    Ok(next.run(request).await)
}

async fn harden(response: Response) -> impl IntoResponse {
    let headers = [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-store"),
    ];
    (headers.map(|(name, value)| (name, HeaderValue::from_static(value))), response)
}
