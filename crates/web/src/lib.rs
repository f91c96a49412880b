//! The local server of foregone, and the page that it embeds.
//! This crate is internal: `foregone serve` and its routes are the interface.

mod api;
mod fields;
mod guard;
mod jobs;
mod page;
mod refusal;

use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;
use std::time::Duration;

use axum::{Router, middleware};
use foregone::{Error, ErrorKind, Options};

use crate::jobs::Jobs;
use crate::refusal::Refusal;

/// Links and saved settings keep working while the port stays the same.
const USUAL_PORT: u16 = 8417;
const DEFAULT_TIME: Duration = Duration::from_secs(3600);
/// As for the engine's own threads.
const STACK_BYTES: usize = 32 << 20;

/// What a server may use.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// The threads and tables of each job.
    pub options: Options,
    /// The longest that one job may take.
    pub time: Option<Duration>,
    /// The bytes that the long jobs share.
    pub memory: Option<u64>,
}

/// A server that has its port, and is not yet answering.
#[derive(Debug)]
pub struct Server {
    listener: TcpListener,
    port: u16,
}

impl Server {
    /// Takes a port of 127.0.0.1. With none given, it takes the usual one or else any.
    pub fn bind(port: Option<u16>) -> Result<Self, Error> {
        let bind = |port: u16| -> io::Result<Self> {
            let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
            listener.set_nonblocking(true)?;
            Ok(Self { port: listener.local_addr()?.port(), listener })
        };
        port.map_or_else(|| bind(USUAL_PORT).or_else(|_| bind(0)), bind).map_err(|reason| {
            let port = port.unwrap_or(USUAL_PORT);
            Error::new(ErrorKind::File, format!("cannot listen on port {port}: {reason}"))
                .with_fix("give another --port, or 0 for any that is free")
        })
    }

    /// The address of the page.
    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}/", self.port)
    }

    /// Answers until the process ends.
    pub fn run(self, Settings { options, time, memory }: Settings) -> Result<(), Error> {
        let jobs = Arc::new(Jobs::new(options, time.unwrap_or(DEFAULT_TIME), memory));
        let routes = Router::new()
            .merge(page::routes())
            .nest("/api/v1", api::routes().with_state(jobs))
            .fallback(async || Refusal::no_route())
            .method_not_allowed_fallback(async || Refusal::wrong_method())
            .layer(middleware::from_fn(guard::check));
        let serve = || {
            let mut runtime = tokio::runtime::Builder::new_current_thread();
            runtime.enable_all().thread_stack_size(STACK_BYTES).build()?.block_on(async {
                axum::serve(tokio::net::TcpListener::from_std(self.listener)?, routes).await
            })
        };
        serve()
            .map_err(|reason| Error::new(ErrorKind::File, format!("the server stopped: {reason}")))
    }
}
