//! Runs each request on a thread of its own, within the server's limits.
//!
//! A job is cancelled when its client hangs up, so there is no list of jobs to keep or to guess.

use std::convert::Infallible;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use axum::body::{Body, Bytes, to_bytes};
use axum::extract::Request;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use foregone::{Canceller, Error, ErrorKind, Options, Progress, Solver};
use serde_json::json;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::task::JoinHandle;
use tokio::time::{Instant, timeout};

use crate::fields::Fields;
use crate::refusal::{self, Refusal, as_setting, bad_input};

pub(crate) const MOST_BODY_BYTES: usize = 32 << 20;
const LONG_JOBS: usize = 2;
const QUICK_JOBS: usize = 4;
/// A job that was just cancelled needs a moment to make way.
const WAIT_FOR_PLACE: Duration = Duration::from_secs(3);
const WAIT_FOR_BODY: Duration = Duration::from_secs(30);
const TICK: Duration = Duration::from_millis(150);
/// A job that keeps to the limit by itself has this long to write its answer.
const GRACE: Duration = Duration::from_secs(2);
const LINES: &str = "application/x-ndjson";

/// Quick jobs have places of their own, so that the board answers during a long one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Length {
    Quick,
    Long,
}

/// What a route does. It returns its JSON.
pub(crate) type Work = fn(&mut Job) -> Result<String, Error>;

pub(crate) struct Jobs {
    options: Options,
    pub(crate) time: Duration,
    /// The bytes for one job.
    pub(crate) memory: u64,
    quick: Arc<Semaphore>,
    long: Arc<Semaphore>,
    /// What was searched for one position serves the next. Each long job takes one if it can, so
    /// these and the long jobs together keep within the memory.
    solvers: Mutex<Vec<Solver>>,
}

/// One request at work.
pub(crate) struct Job {
    pub(crate) fields: Fields,
    options: Options,
    solver: Option<Solver>,
    keeps_solver: bool,
    /// The request's own time, and the server's limit.
    time: (Option<Duration>, Duration),
}

impl Job {
    /// The options for the work, once every field has been read.
    pub(crate) fn options(&mut self) -> Result<Options, Error> {
        self.solver = None;
        self.checked_options(self.time.1)
    }

    /// As `options`, for work that has a time of its own for each position.
    pub(crate) fn options_within(&mut self, usual: Duration) -> Result<Options, Error> {
        self.solver = None;
        self.checked_options(usual)
    }

    pub(crate) fn solver(&mut self) -> Result<&mut Solver, Error> {
        const USUAL: Duration = Duration::from_secs(60);
        let options = self.checked_options(USUAL)?;
        let solver = self.solver.get_or_insert_with(|| Solver::new(options.clone()));
        solver.set_options(options);
        self.keeps_solver = true;
        Ok(solver)
    }

    /// The library's own default stays where it is within the limit, since it is then free to
    /// give up early.
    fn checked_options(&self, usual: Duration) -> Result<Options, Error> {
        self.fields.finish()?;
        let (asked, limit) = self.time;
        let time = asked.or((usual >= limit).then_some(limit));
        Ok(time.into_iter().fold(self.options.clone(), Options::time))
    }
}

/// A job in progress. Dropping it cancels the job.
struct Running {
    thread: JoinHandle<Result<String, Error>>,
    canceller: Canceller,
    progress: Arc<Mutex<Option<String>>>,
    started: Instant,
    limit: Duration,
}

impl Drop for Running {
    fn drop(&mut self) {
        self.canceller.cancel();
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn over_time(lead: &str, limit: Duration) -> Error {
    let cause = format!("{lead} the server's limit of {} s", limit.as_secs_f64());
    Error::new(ErrorKind::Budget, cause).with_fix("start the server with a longer time limit")
}

impl Running {
    /// The result, if it comes within a tick.
    async fn tick(&mut self) -> Option<Result<String, Error>> {
        if self.started.elapsed() > self.limit.saturating_add(GRACE) {
            return Some(Err(over_time("the job ran past", self.limit)));
        }
        let finished = timeout(TICK, &mut self.thread).await.ok()?;
        Some(finished.unwrap_or_else(|fault| {
            Err(Error::new(ErrorKind::File, format!("the job failed: {fault}")))
        }))
    }

    async fn into_json(mut self) -> Result<Response, Refusal> {
        loop {
            if let Some(result) = self.tick().await {
                return Ok(refusal::json(StatusCode::OK, result?));
            }
        }
    }

    /// A line of progress at each tick, and then the answer or the error.
    fn into_lines(self) -> Response {
        let lines = futures_util::stream::unfold(Some(self), async |running| {
            let mut running = running?;
            let (line, rest) = match running.tick().await {
                Some(result) => {
                    (result.unwrap_or_else(|error| error.worded(as_setting).to_json()), None)
                }
                None => {
                    let progress = lock(&running.progress).take();
                    (
                        format!(r#"{{"progress":{}}}"#, progress.as_deref().unwrap_or("null")),
                        Some(running),
                    )
                }
            };
            Some((Ok::<_, Infallible>(line + "\n"), rest))
        });
        ([(header::CONTENT_TYPE, LINES)], Body::from_stream(lines)).into_response()
    }
}

async fn read_body(request: Request) -> Result<Bytes, Refusal> {
    let too_large = || {
        let error =
            bad_input("the request is over 32 MiB", "split the file, or use the command line");
        Refusal(StatusCode::PAYLOAD_TOO_LARGE, error)
    };
    let length = request.headers().get(header::CONTENT_LENGTH);
    if length.and_then(|it| it.to_str().ok()?.parse().ok()) > Some(MOST_BODY_BYTES as u64) {
        return Err(too_large());
    }
    match timeout(WAIT_FOR_BODY, to_bytes(request.into_body(), MOST_BODY_BYTES)).await {
        Ok(body) => body.map_err(|_| too_large()),
        Err(_) => {
            let error = bad_input("the request took over 30 s to arrive", "send it again");
            Err(Refusal(StatusCode::REQUEST_TIMEOUT, error))
        }
    }
}

impl Jobs {
    pub(crate) fn new(options: Options, time: Duration, memory: Option<u64>) -> Self {
        let memory = memory.unwrap_or_else(Options::default_memory) / LONG_JOBS as u64;
        let [quick, long] = [QUICK_JOBS, LONG_JOBS].map(|places| Arc::new(Semaphore::new(places)));
        let options = options.wording(as_setting).memory(memory).build_tables(false);
        Self { options, time, memory, quick, long, solvers: Mutex::default() }
    }

    pub(crate) async fn answer(
        self: Arc<Self>,
        length: Length,
        work: Work,
        request: Request,
    ) -> Result<Response, Refusal> {
        let accepted = request.headers().get(header::ACCEPT).and_then(|it| it.to_str().ok());
        let wants_lines = accepted.is_some_and(|kinds| kinds.contains(LINES));
        // The place comes first, so that only so many bodies are ever in memory.
        let place = self.place(length).await?;
        let running = self.start(length, work, read_body(request).await?, place);
        if wants_lines { Ok(running.into_lines()) } else { running.into_json().await }
    }

    async fn place(&self, length: Length) -> Result<OwnedSemaphorePermit, Refusal> {
        let (places, most) = match length {
            Length::Quick => (&self.quick, QUICK_JOBS),
            Length::Long => (&self.long, LONG_JOBS),
        };
        let place = timeout(WAIT_FOR_PLACE, places.clone().acquire_owned()).await;
        place.ok().and_then(Result::ok).ok_or_else(|| {
            let error =
                Error::new(ErrorKind::Budget, format!("the server is busy with {most} jobs"));
            Refusal(StatusCode::TOO_MANY_REQUESTS, error.with_fix("wait for one, or cancel it"))
        })
    }

    fn start(
        self: Arc<Self>,
        length: Length,
        work: Work,
        body: Bytes,
        place: OwnedSemaphorePermit,
    ) -> Running {
        let (canceller, progress, limit) = (Canceller::new(), Arc::default(), self.time);
        let options = self.options.clone().canceller(&canceller).on_progress(listener(&progress));
        let thread = tokio::task::spawn_blocking(move || {
            let _held = place;
            let mut fields = Fields::parse(&body)?;
            let time = fields.time()?;
            if time > Some(limit) {
                return Err(over_time("`time` is over", limit));
            }
            let solver = (length == Length::Long).then(|| lock(&self.solvers).pop()).flatten();
            let mut job = Job { fields, options, solver, keeps_solver: false, time: (time, limit) };
            let result = work(&mut job);
            lock(&self.solvers).extend(job.solver.filter(|_| job.keeps_solver && result.is_ok()));
            result
        });
        Running { thread, canceller, progress, started: Instant::now(), limit }
    }
}

/// Fills the slot whenever it is empty, so that the work pays for one report a tick.
fn listener(slot: &Arc<Mutex<Option<String>>>) -> impl Fn(Progress<'_>) + Send + Sync + 'static {
    let slot = slot.clone();
    move |Progress { task, fraction, seconds_left, .. }| {
        if let Ok(mut slot) = slot.try_lock() {
            slot.get_or_insert_with(|| {
                json!({ "task": task, "fraction": fraction, "seconds_left": seconds_left })
                    .to_string()
            });
        }
    }
}
