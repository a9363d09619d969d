//! Tests of the real game server.

mod accounts;
mod crowd;
mod entries;
mod files;
mod games;
mod support;
