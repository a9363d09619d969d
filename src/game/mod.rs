//! The game server. Routes check their input and call the store, where each change is one transaction.

mod attempts;
mod connections;
mod entries;
mod names;
mod refusal;
mod routes;
mod store;

use std::net::SocketAddr;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use tokio::sync::Semaphore;

use self::attempts::Attempts;
use self::refusal::Refusal;
use self::store::Store;

struct Game {
    store: Store,
    attempts: Attempts,
    generating: Workers,
    hashing: Workers,
}

/// Runs heavy work off the threads that answer requests, a few jobs at a time.
struct Workers(Arc<Semaphore>);

impl Workers {
    fn new(count: usize) -> Self {
        Self(Arc::new(Semaphore::new(count)))
    }

    async fn run<T: Send + 'static>(
        &self,
        job: impl FnOnce() -> Result<T, Refusal> + Send + 'static,
    ) -> Result<T, Refusal> {
        // The job holds its permit, so a client that hangs up frees no place early.
        let permit = self.0.clone().acquire_owned().await.map_err(Refusal::internal)?;
        tokio::task::spawn_blocking(move || (job(), permit).0).await.map_err(Refusal::internal)?
    }
}

/// Serves until a signal says to stop. `announce` gets the address once requests are taken.
pub(crate) fn serve(
    database: &Path,
    address: &str,
    max_sessions: u64,
    stops_on_hangup: bool,
    announce: impl FnOnce(SocketAddr) -> Result<()>,
) -> Result<()> {
    tokio::runtime::Runtime::new()?.block_on(async {
        let listener = tokio::net::TcpListener::bind(address)
            .await
            .with_context(|| format!("cannot listen on {address}"))?;
        let store = Store::open(database, max_sessions)
            .with_context(|| format!("cannot use {}", database.display()))?;
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        // A hash takes 19 MiB, and should leave cores to the players.
        let (generating, hashing) = (Workers::new(cores), Workers::new((cores / 2).clamp(1, 4)));
        let game = Arc::new(Game { store, attempts: Attempts::default(), generating, hashing });

        let signal = signal(stops_on_hangup)?;
        announce(listener.local_addr()?)?;
        connections::serve(listener, routes::all(game.clone()), signal).await;
        game.store.fold_log().await.with_context(|| format!("cannot close {}", database.display()))
    })
}

/// It listens from the call on, and not only once it is awaited.
#[cfg(unix)]
fn signal(stops_on_hangup: bool) -> Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};

    let (mut interrupt, mut terminate) =
        (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    let mut hangup = stops_on_hangup.then(|| signal(SignalKind::hangup())).transpose()?;
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
            Some(()) = async { hangup.as_mut()?.recv().await } => {}
        }
    })
}

#[cfg(not(unix))]
fn signal(_: bool) -> Result<impl Future<Output = ()>> {
    Ok(async { drop(tokio::signal::ctrl_c().await) })
}
