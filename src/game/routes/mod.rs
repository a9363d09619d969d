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

const SCRIPTS: [(&str, &str); 10] = [
    ("/account.js", include_str!("../page/account.js")),
    ("/board.js", include_str!("../page/board.js")),
    ("/controls.js", include_str!("../page/controls.js")),
    ("/game.js", include_str!("../page/game.js")),
    ("/leaderboards.js", include_str!("../page/leaderboards.js")),
    ("/saved.js", include_str!("../page/saved.js")),
    ("/server.js", include_str!("../page/server.js")),
    ("/sync.js", include_str!("../page/sync.js")),
    ("/text.js", include_str!("../page/text.js")),
    ("/unfinished.js", include_str!("../page/unfinished.js")),
];

pub(super) fn all(game: Arc<Game>) -> Router {
    let api = Router::new()
        .route("/play/new", get(play::new))
        .route("/play/replay", get(play::replay))
        .route("/play/state", get(play::state))
        .route("/play/overview", get(play::overview))
        .route("/play/entries", post(play::entries))
        .route("/play/discard", post(play::discard))
        .route("/play/submit", post(play::submit))
        .route("/auth/new", post(auth::new))
        .route("/auth/login", post(auth::login))
        .route("/auth/logout", post(auth::logout))
        .route("/auth/user_data", get(auth::user_data))
        .layer(middleware::from_fn_with_state(game.clone(), note_activity))
        .route("/check/leaderboard", get(check::leaderboard))
        .route("/check/standing", get(check::standing))
        .route("/check/active_users", get(check::active_users))
        .layer(middleware::from_fn(refuse_other_sites));
    let file = |kind: &'static str, text: &'static str| {
        get(move || async move { ([(header::CONTENT_TYPE, kind)], text) })
    };
    let with_script = |routes: Router<_>, (path, text)| {
        routes.route(path, file("text/javascript; charset=utf-8", text))
    };
    SCRIPTS
        .into_iter()
        .fold(Router::new(), with_script)
        .route("/", file("text/html; charset=utf-8", include_str!("../page/index.html")))
        .route("/game.css", file("text/css; charset=utf-8", include_str!("../page/game.css")))
        .nest("/api/v1", api)
        .fallback(async || Refusal::new(StatusCode::NOT_FOUND, "There is no such route."))
        .method_not_allowed_fallback(async || {
            Refusal::new(StatusCode::METHOD_NOT_ALLOWED, "This route takes another method.")
        })
        .layer(DefaultBodyLimit::max(fields::LONGEST_BODY))
        .layer(middleware::map_response(harden))
        .with_state(game)
}

/// The cookie is SameSite, but a forged request without it would get a new one in its place.
async fn refuse_other_sites(request: Request, next: Next) -> Result<Response, Refusal> {
    if request.headers().get("sec-fetch-site").is_some_and(|site| site == "cross-site") {
        return Err(Refusal::new(StatusCode::FORBIDDEN, "Other sites may not call this server."));
    }
    Ok(next.run(request).await)
}

async fn note_activity(
    game: Shared,
    Visitor(token): Visitor,
    request: Request,
    next: Next,
) -> Result<Response, Refusal> {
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
