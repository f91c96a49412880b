//! A game in the terminal against the solver.

use std::io::{self, BufRead, IsTerminal, Read, Write};

use foregone::{Construction, Error, ErrorKind, Position, Solver};

use crate::output::{self, Exit, Output};

const HELP: &str = "Type a move, or: hint, undo, moves, board, quit.";
const MOST_LINE_BYTES: u64 = 1 << 20;

struct Match<'a> {
    solver: Solver,
    /// A fixed strategy to play in place of the solver's choice.
    strategy: Option<&'a Construction>,
    output: &'a Output,
    position: Position,
    /// The position before each of the person's moves.
    history: Vec<Position>,
}

/// Plays until the game or the input ends. With `is_second`, the solver makes the first move.
pub(crate) fn run(
    position: Position,
    is_second: bool,
    solver: Solver,
    strategy: Option<&Construction>,
    output: &Output,
) -> Result<Exit, Error> {
    let mut game = Match { solver, strategy, output, position, history: Vec::new() };
    let diagram = game.position.diagram()?;
    output.report(&diagram)?;
    game.say(&format!("\n{HELP}"))?;
    let mut is_over = diagram.ending.is_some();
    if is_second && !is_over {
        game.reply()?;
        is_over = game.show()?;
    }
    while let Some(line) =
        (!is_over || game.offer_undo()?).then(|| game.ask(is_over)).transpose()?.flatten()
    {
        match line.trim().to_lowercase().as_str() {
            "" if is_over => break,
            "" => {}
            // A vertex may have the name of a command.
            _ if game.position.moves()?.iter().any(|name| name == line.trim()) => {
                is_over = game.play(&line)?
            }
            "quit" | "exit" | "q" => break,
            "help" | "?" => game.say(HELP)?,
            "board" => is_over = game.show()?,
            "moves" => game.say(&format!("Legal moves: {}", game.position.moves()?.join(", ")))?,
            "hint" => game.hint()?,
            "undo" => match game.history.pop() {
                Some(earlier) => {
                    game.position = earlier;
                    is_over = game.show()?;
                }
                None => game.say("There is no move to take back.")?,
            },
            _ => is_over = game.play(&line)?,
        }
    }
    Ok(Exit::Answered)
}

impl Match<'_> {
    /// Tells the person something. With `--json`, it stays out of standard output.
    fn say(&self, text: &str) -> Result<(), Error> {
        match self.output.is_json() {
            true => {
                let _: () = drop(writeln!(io::stderr(), "{text}"));
                Ok(())
            }
            false => output::print(&format!("{text}\n")),
        }
    }

    /// At a keyboard, a finished game can still be taken back.
    fn offer_undo(&self) -> Result<bool, Error> {
        let is_open = io::stdin().is_terminal() && !self.history.is_empty();
        if is_open {
            self.say("Type undo to go back, or press Enter to leave.")?;
        }
        Ok(is_open)
    }

    /// The next line, unless the input has ended.
    fn ask(&self, is_over: bool) -> Result<Option<String>, Error> {
        if io::stdin().is_terminal() {
            let _ =
                write!(io::stderr(), "{}> ", if is_over { "" } else { self.position.to_move() });
        }
        let mut line = Vec::new();
        let read = io::stdin().lock().take(MOST_LINE_BYTES).read_until(b'\n', &mut line);
        let read = read.map_err(|reason| {
            Error::new(ErrorKind::File, format!("cannot read a move: {reason}"))
        })?;
        Ok((read > 0)
            .then(|| String::from_utf8_lossy(&line).trim_start_matches('\u{feff}').to_owned()))
    }

    /// Draws the board, and says whether the game is over.
    fn show(&self) -> Result<bool, Error> {
        let diagram = self.position.diagram()?;
        let board =
            diagram.board.as_ref().map_or(diagram.position.as_str(), |board| board.trim_end());
        // A drawing leaves out which piece vanishes next, and a graph has none.
        let detail = match diagram.board {
            Some(_) if diagram.position.contains('=') => format!("\n{}", diagram.position),
            _ if diagram.ending.is_none()
                && (diagram.board.is_none() || self.strategy.is_some()) =>
            {
                format!("\nLegal moves: {}", diagram.legal_moves.join(", "))
            }
            _ => String::new(),
        };
        let ending =
            diagram.ending.as_ref().map(|ending| format!("\n{ending}")).unwrap_or_default();
        self.output.line(&diagram, || {
            format!("\n{board}{detail}\n{ending}").trim_end().to_owned() + "\n"
        })?;
        Ok(diagram.ending.is_some())
    }

    /// Makes the person's move and the reply, and says whether the game is over.
    fn play(&mut self, line: &str) -> Result<bool, Error> {
        let moves = self.position.moves()?;
        let one_move = self.position.after(line.trim()).and_then(|next| {
            let is_child = |name: &String| {
                self.position.after(name).is_ok_and(|it| it.to_string() == next.to_string())
            };
            let several = || Error::new(ErrorKind::Input, "that is not one move").with_fix(HELP);
            moves.iter().any(is_child).then_some(next).ok_or_else(several)
        });
        match one_move {
            Ok(next) => self.history.push(std::mem::replace(&mut self.position, next)),
            Err(error) => {
                self.output.fail(&error);
                return Ok(moves.is_empty());
            }
        }
        self.reply()?;
        self.show()
    }

    fn reply(&mut self) -> Result<(), Error> {
        if !self.position.moves()?.is_empty() {
            let choice = match self.strategy {
                Some(construction) => construction.reply(&self.position)?,
                None => self.solver.choose(&self.position)?,
            };
            self.output.line(&choice, || choice.to_string().trim_end().to_owned())?;
            self.position = self.position.after(&choice.chosen.name)?;
        }
        Ok(())
    }

    fn hint(&mut self) -> Result<(), Error> {
        const MOST_SHOWN: usize = 12;
        let solution = self.solver.solve(&self.position)?;
        self.output.line(&solution, || {
            let moves = solution.moves.iter().take(MOST_SHOWN).map(|it| format!("\n  {it}"));
            [solution.sentence()]
                .into_iter()
                .chain(solution.assessment_sentence().map(|it| format!(" {it}")))
                .chain(moves)
                .collect()
        })
    }
}
