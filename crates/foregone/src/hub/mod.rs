//! Plays draughts for a board or a bot, by the Hub protocol.

mod clock;
mod thinking;

use std::collections::VecDeque;
use std::io::{BufRead, Read, Write};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use foregone_core::{Budget, Error, ErrorKind, Options, Stop, excerpt};
use foregone_draughts::hub::{self, Line};
use foregone_draughts::{Position, Sparse, VARIANTS};

use self::clock::Limits;
use self::thinking::{Search, renumbered};
use crate::handles::Game;
use crate::solver::Solver;

/// A line with a game of some 100,000 moves fits.
const MOST_LINE_BYTES: u64 = 1 << 20;
/// Hub's name for international draughts.
const NORMAL: &str = "normal";

/// A draughts engine that speaks version 2 of the Hub protocol. Its scores are estimates.
#[derive(Debug)]
pub struct Engine {
    solver: Solver,
    /// The game, or why the last `variant` cannot be played.
    game: Result<(Game, Sparse), String>,
    /// The positions that were last given, or why they cannot be used. With none it is the start.
    line: Result<Vec<Position>, String>,
    limits: Option<Limits>,
    /// Whether those have served a search, so that the next `level` starts afresh.
    has_searched: bool,
    /// Whether moves have the numbers of pydraughts.
    is_for_pydraughts: bool,
}

enum Event {
    /// A line from the board, or none once its input has ended.
    Heard(Option<String>),
    Say(String),
    Done(String),
}

/// The lines that come and go.
struct Wire<'a> {
    events: Receiver<Event>,
    sender: Sender<Event>,
    /// The lines that came during a search, and must wait for it.
    waiting: VecDeque<String>,
    output: &'a mut dyn Write,
}

impl Wire<'_> {
    fn say(&mut self, line: &str) -> Result<(), Error> {
        let written = writeln!(self.output, "{line}").and_then(|()| self.output.flush());
        written.map_err(|reason| {
            Error::new(ErrorKind::File, format!("cannot answer the board: {reason}"))
        })
    }

    /// Serves the board until a search is done, and says whether to go on afterwards.
    fn attend(
        &mut self,
        started: &OnceLock<Instant>,
        seconds: f64,
        budget: &Budget,
    ) -> Result<bool, Error> {
        let (mut goes_on, mut earlier) = (true, std::mem::take(&mut self.waiting));
        let mut is_next_asked = false;
        loop {
            let left = started
                .get()
                .filter(|_| !budget.cancelled.load(Relaxed))
                .map(|it| seconds - it.elapsed().as_secs_f64());
            let wait = left.and_then(|it| Duration::try_from_secs_f64(it.max(0.0)).ok());
            let event = match earlier.pop_front() {
                Some(line) => Ok(Event::Heard(Some(line))),
                None => self.events.recv_timeout(wait.unwrap_or(Duration::MAX)),
            };
            let stops = match event {
                Ok(Event::Done(line)) => return self.say(&line).map(|()| goes_on),
                Ok(Event::Say(line)) => self.say(&line).map(|()| false)?,
                Ok(Event::Heard(line)) => {
                    match line.as_deref().map_or("quit", |it| Line::parse(it).command) {
                        "ping" => self.say("pong").map(|()| false)?,
                        "ponder-hit" if !is_next_asked => {
                            started.set(Instant::now()).is_ok() && seconds == 0.0
                        }
                        "stop" if !is_next_asked => true,
                        "quit" => {
                            goes_on = false;
                            true
                        }
                        // What follows a new `go` is meant for that search, but a `stop` ends this too.
                        command => {
                            is_next_asked |= command == "go";
                            let stops = command == "stop";
                            self.waiting.extend(line);
                            stops
                        }
                    }
                }
                Err(RecvTimeoutError::Timeout | RecvTimeoutError::Disconnected) => true,
            };
            budget.cancelled.fetch_or(stops, Relaxed);
        }
    }
}

fn complaint(message: &str) -> String {
    format!(r#"error message="{}""#, message.replace('"', "'").replace(char::is_control, " "))
}

fn draughts(game: &Game) -> Result<(Game, Sparse), Error> {
    let family = game.family::<Sparse>().map(|&family| (game.clone(), family));
    family.ok_or_else(|| {
        Error::input("only draughts has an engine", "name a game such as international")
    })
}

impl Engine {
    /// One for a game of draughts. It reads the tables on disk, and builds none.
    pub fn new(game: &Game, options: Options) -> Result<Self, Error> {
        let solver = Solver::new(options.build_tables(false));
        Ok(Self {
            solver,
            game: Ok(draughts(game)?),
            line: Ok(Vec::new()),
            limits: None,
            has_searched: false,
            is_for_pydraughts: false,
        })
    }

    /// Answers commands until `quit`, or the end of the input. A thread goes on reading that until then.
    pub fn run(
        mut self,
        mut input: impl BufRead + Send + 'static,
        mut output: impl Write,
    ) -> Result<(), Error> {
        let (sender, events) = mpsc::channel();
        let wire = &mut Wire {
            events,
            sender: sender.clone(),
            waiting: VecDeque::new(),
            output: &mut output,
        };
        std::thread::spawn(move || listen(&mut input, &sender));
        self.serve(wire)
    }

    fn serve(&mut self, wire: &mut Wire) -> Result<(), Error> {
        loop {
            let heard = wire
                .waiting
                .pop_front()
                .map(Some)
                .map(Event::Heard)
                .or_else(|| wire.events.recv().ok());
            let Some(Event::Heard(Some(text))) = heard else { return Ok(()) };
            let line = Line::parse(&text);
            let answer = match line.command {
                "quit" => return Ok(()),
                "go" if self.go(&line, wire)? => continue,
                "go" => return Ok(()),
                _ => self.obey(&line),
            };
            answer
                .unwrap_or_else(|it| vec![complaint(&it)])
                .iter()
                .try_for_each(|it| wire.say(it))?;
        }
    }

    /// Carries out a command that takes no time, and gives its answers.
    fn obey(&mut self, line: &Line) -> Result<Vec<String>, String> {
        match line.command {
            "hub" => return self.greeting(),
            "ping" => return Ok(vec!["pong".to_owned()]),
            "init" => {
                return Ok(self
                    .prepare()
                    .err()
                    .map(|it| complaint(&it))
                    .into_iter()
                    .chain(["ready".to_owned()])
                    .collect());
            }
            "new-game" => self.prepare()?,
            "set-param" => self
                .set(line.get("name").unwrap_or_default(), line.get("value").unwrap_or_default())?,
            "level" => {
                let kept = self.limits.filter(|_| !self.has_searched);
                (self.limits, self.has_searched) =
                    (Some(kept.unwrap_or(Limits::NONE).with(line)?), false);
            }
            "pos" => {
                self.line =
                    self.game.clone().and_then(|it| positions(&it.1, line, self.is_for_pydraughts));
                self.line.as_ref()?;
            }
            _ => {}
        }
        Ok(Vec::new())
    }

    fn greeting(&self) -> Result<Vec<String>, String> {
        let name = |name: String| if name == "international" { NORMAL.to_owned() } else { name };
        let (own, threads) = (
            self.game.as_ref().map_or(String::new(), |it| name(it.0.to_string())),
            self.solver.options().on_threads(|| Ok::<_, Error>(rayon::current_num_threads())),
        );
        let mut names = Vec::from_iter(
            VARIANTS
                .map(|it| name(it.variant.to_owned()))
                .into_iter()
                .chain(["english".to_owned()]),
        );
        // A client may split a line at each equals sign, even in quotes.
        let own = if names.contains(&own) { own } else { "custom".to_owned() };
        names.extend((!names.contains(&own)).then(|| own.clone()));
        Ok(vec![
            format!("id name=foregone version={}", env!("CARGO_PKG_VERSION")),
            format!(r#"param name=variant value={own} type=enum values="{}""#, names.join(" ")),
            format!(
                "param name=threads value={} type=int min=1 max=1024",
                threads.map_err(|it| it.to_string())?
            ),
            "param name=pydraughts value=false type=bool".to_owned(),
            "wait".to_owned(),
        ])
    }

    fn set(&mut self, name: &str, value: &str) -> Result<(), String> {
        match name {
            "variant" if value != "custom" => {
                let game = Game::built_in(if value == NORMAL { "international" } else { value })
                    .and_then(|it| draughts(&it));
                (self.game, self.line) = (
                    game.map_err(|_| format!("the variant {} cannot be played", excerpt(value))),
                    Ok(Vec::new()),
                );
                self.game.as_ref()?;
            }
            "pydraughts" => {
                self.is_for_pydraughts =
                    value.parse().map_err(|_| "pydraughts must be true or false")?
            }
            "threads" => {
                let count = value
                    .parse()
                    .ok()
                    .filter(|it| (1..=1024).contains(it))
                    .ok_or("threads must be from 1 to 1024")?;
                self.solver.set_options(self.solver.options().clone().threads(count));
            }
            _ => {}
        }
        Ok(())
    }

    /// Opens the tables and starts the threads, so that no clock pays for them, and forgets the last game.
    fn prepare(&mut self) -> Result<(), String> {
        let (game, family) = self.game.clone()?;
        let started = self.solver.options().on_threads(|| Ok::<_, Error>(()));
        started
            .and_then(|()| {
                self.solver.context.analyse(game, &family, |it| {
                    it.forget();
                    Ok(())
                })
            })
            .map_err(|it| it.to_string())
    }

    /// Makes a search, and says whether to go on.
    fn go(&mut self, line: &Line, wire: &mut Wire) -> Result<bool, Error> {
        let setting = self.game.clone().and_then(|(game, family)| {
            let positions = Some(self.line.clone()?)
                .filter(|it| !it.is_empty())
                .or_else(|| Some(vec![family.start()?]));
            let positions = positions
                .filter(|it| family.has_move(&it[it.len() - 1]))
                .ok_or("the game is over")?;
            Ok((game, family, positions))
        });
        let (game, family, positions) = match setting {
            Ok(setting) => setting,
            Err(cause) => {
                return wire.say(&complaint(&cause)).and_then(|()| wire.say("done")).map(|()| true);
            }
        };
        let (is_analysis, own) = (
            line.get("analyze").is_some(),
            self.solver.options().budget(Some(Duration::from_secs(1))),
        );
        let usual = if is_analysis {
            Limits::NONE
        } else {
            Limits { seconds: [own.seconds_left(); 2], ..Limits::NONE }
        };
        let limits = self.limits.filter(|_| !(is_analysis && self.has_searched)).unwrap_or(usual);
        let started = &OnceLock::new();
        let is_for_pydraughts = self.is_for_pydraughts;
        self.has_searched = true;
        let mut budget = Budget { cancelled: Arc::default(), listener: None, ..own.untimed() };
        if line.get("ponder").is_none() {
            (_, budget) = (started.set(Instant::now()), budget.within(limits.seconds[1]));
        }
        let (budget, sender, context) = (&budget, wire.sender.clone(), &mut self.solver.context);
        std::thread::scope(|scope| {
            scope.spawn(move || {
                let say = &|line| _ = sender.send(Event::Say(line));
                let search = Search {
                    game: &positions,
                    limits,
                    started,
                    is_analysis,
                    is_for_pydraughts,
                    budget,
                    say,
                };
                let done = context.analyse(game, &family, |it| search.run(it));
                let done = done
                    .unwrap_or_else(|stop: Stop| format!("{}\ndone", complaint(&stop.to_string())));
                _ = sender.send(Event::Done(done));
            });
            wire.attend(started, limits.seconds[1], budget)
                .inspect_err(|_| budget.cancelled.store(true, Relaxed))
        })
    }
}

fn listen(input: &mut dyn BufRead, sender: &Sender<Event>) {
    let mut line = Vec::new();
    while input.take(MOST_LINE_BYTES).read_until(b'\n', &mut line).is_ok_and(|it| it > 0) {
        if line.len() as u64 == MOST_LINE_BYTES && input.skip_until(b'\n').is_ok() {
            // What is cut off must not pass for a whole game.
            line = b"pos".to_vec();
        }
        if sender.send(Event::Heard(Some(String::from_utf8_lossy(&line).into_owned()))).is_err() {
            return;
        }
        line.clear();
    }
    _ = sender.send(Event::Heard(None));
}

/// The positions of a `pos` command.
fn positions(game: &Sparse, line: &Line, is_for_pydraughts: bool) -> Result<Vec<Position>, String> {
    let first = match (line.get("pos"), line.get("start")) {
        (Some(text), _) => hub::read_position(game, text)?,
        (None, Some(_)) => game.start().ok_or("this board has too many pieces")?,
        (None, None) => return Err("there is no position, or its line is over 1 MiB".to_owned()),
    };
    if line.arguments.iter().any(|it| it.0.starts_with(|it: char| it.is_ascii_digit())) {
        return Err("the moves need quotes around them".to_owned());
    }
    let mut positions = vec![first];
    for (text, number) in line.get("moves").unwrap_or_default().split_whitespace().zip(1..) {
        let next = hub::play(
            game,
            &positions[positions.len() - 1],
            &renumbered(game, text, is_for_pydraughts),
        );
        positions
            .push(next.ok_or_else(|| format!("move {number}, {}, is not legal", excerpt(text)))?);
    }
    Ok(positions)
}
