//! Plays two Hub engines against each other from balanced openings.

use std::error::Error;
use std::io::{BufRead, BufReader, Lines, Write};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::time::Instant;

use fastrand::Rng;
use foregone_core::{Game, Stop};
use foregone_draughts::hub::{self, Line};
use foregone_draughts::{Form, Position, Sparse};
use foregone_draughts_engine::{Engine, Evaluation};
use foregone_engine::Request;

use crate::small_budget;

type Outcome<T> = Result<T, Box<dyn Error>>;

/// A game is drawn after so many plies with no capture and no man's move, or by a third repetition.
const MOST_SHUFFLED: usize = 80;
/// An opening is so many random plies, after which a search sees no greater lead than this.
const OPENING_PLIES: usize = 4;
const BALANCED: i32 = 30;

/// An engine in a process of its own.
pub struct Contestant {
    process: Child,
    input: ChildStdin,
    output: Lines<BufReader<ChildStdout>>,
    /// The moves that it has made, and the seconds that they took.
    pub spent: (u32, f64),
}

impl Contestant {
    /// Starts a program with its arguments, which have spaces between.
    pub fn start(command: &str) -> Outcome<Self> {
        let mut words = command.split_whitespace();
        let mut program = Command::new(words.next().ok_or("a command is empty")?);
        let mut process =
            program.args(words).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let (input, output) =
            process.stdin.take().zip(process.stdout.take()).ok_or("there is no pipe")?;
        let mut engine =
            Self { process, input, output: BufReader::new(output).lines(), spent: (0, 0.0) };
        engine.ask("hub", "wait")?;
        engine.ask("init", "ready").map(|_| engine)
    }

    /// Sends some lines, and gives the first answer that has a command.
    fn ask(&mut self, lines: &str, answer: &str) -> Outcome<String> {
        self.input.write_all(format!("{lines}\n").as_bytes())?;
        loop {
            let line = self.output.next().ok_or("an engine has stopped")??;
            match Line::parse(&line).command {
                "error" => return Err(line.into()),
                command if command == answer => return Ok(line),
                _ => {}
            }
        }
    }

    /// The position after its move from the last of some, between which only kings have moved.
    fn play(&mut self, game: &Sparse, line: &[Position], seconds: f64) -> Outcome<Position> {
        let moves =
            Vec::from_iter(line.windows(2).filter_map(|it| hub::write_move(game, &it[0], &it[1])));
        let (first, moves, started) =
            (hub::write_position(game, &line[0]), moves.join(" "), Instant::now());
        let done = self.ask(
            &format!("pos pos={first} moves=\"{moves}\"\nlevel move-time={seconds}\ngo think"),
            "done",
        )?;
        self.spent = (self.spent.0 + 1, self.spent.1 + started.elapsed().as_secs_f64());
        let next = Line::parse(&done)
            .get("move")
            .and_then(|it| hub::play(game, &line[line.len() - 1], it));
        Ok(next.ok_or_else(|| format!("`{done}` is no legal move after {first} {moves}"))?)
    }
}

impl Drop for Contestant {
    fn drop(&mut self) {
        let _ = (self.process.kill(), self.process.wait());
    }
}

/// Up to so many different openings that look even to the plain evaluation.
pub fn openings(game: &Sparse, count: usize, seed: u64) -> Result<Vec<Position>, Stop> {
    let (mut random, mut found, budget) = (Rng::with_seed(seed), Vec::new(), &small_budget());
    let mut engine = Engine::new(*game, Evaluation::plain(game.rules().board));
    engine.is_alone = true;
    for _ in 0..100 * count {
        let (Some(mut position), mut children) =
            (game.start().filter(|_| found.len() < count), Vec::new())
        else {
            break;
        };
        for _ in 0..=OPENING_PLIES {
            position = random.choice(std::mem::take(&mut children)).unwrap_or(position);
            game.visit_children(&position, |it| children.push(it))?;
        }
        let request = Request { depth: 7, ..Request::new(&position, &children, budget) };
        if !found.contains(&position)
            && engine.think(&request)?.moves.iter().any(|it| it.score.abs() <= BALANCED)
        {
            found.push(position);
        }
    }
    Ok(found)
}

/// Plays one game at so many seconds a move. It gives the engine that wins, of which the first moves first.
pub fn play(
    game: &Sparse,
    opening: &Position,
    engines: [&mut Contestant; 2],
    seconds: f64,
) -> Outcome<Option<usize>> {
    let (mut engines, mut line, mut turn) = (engines, vec![opening.clone()], 0);
    engines.iter_mut().try_for_each(|it| it.ask("new-game\nping", "pong").map(drop))?;
    loop {
        let position = line[line.len() - 1].clone();
        if let Some(ending) = game.ending_if_over(&position) {
            return Ok(ending.sign().is_lt().then_some(1 - turn));
        } else if line.len() > MOST_SHUFFLED
            || line.iter().filter(|&it| *it == position).count() == 3
        {
            return Ok(None);
        }
        let next = engines[turn].play(game, &line, seconds)?;
        if game
            .moves(&position)?
            .iter()
            .any(|it| Sparse::converts(&position, it) && game.play(&position, it) == next)
        {
            line.clear();
        }
        line.push(next);
        turn = 1 - turn;
    }
}
