//! Tests of the real game server.

mod accounts;
mod crowd;
mod files;
mod games;
mod support;
