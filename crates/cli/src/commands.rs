//! Carries out each command.

use std::path::Path;

use clap::CommandFactory;
use foregone::{Error, Game, Options, Position, Solution, Solver, Tables, Text};

use crate::arguments::{Arguments, Command, Common, GameName, Solve, Subject, TablesCommand};
use crate::batch;
use crate::output::{self, Exit, Output};

pub(crate) fn run(
    Arguments { command, common }: Arguments,
    output: &Output,
) -> Result<Exit, Error> {
    let options = options(&common, output);
    match command {
        Command::Solve(request) => solve(&request, options, output),
        Command::Show { subject, picture } => {
            let position = position(&subject)?;
            let diagram = position.diagram()?;
            picture.map(|file| file.save(&position.picture()?)).transpose()?;
            output.report(&diagram)
        }
        Command::Perft { subject, depth, paths } => {
            let count = if paths { Position::perft_paths } else { Position::perft };
            output.report(&count(&position(&subject)?, depth, &options)?)
        }
        Command::Tables(command) => tables(command, &options, output),
        Command::Walk(walk) => walk.run(&options, output),
        Command::Chain(chain) => chain.run(&options, output),
        Command::Race(race) => race.run(&options, output),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "foregone", &mut script);
            output::print(&String::from_utf8_lossy(&script)).map(|()| Exit::Answered)
        }
    }
}

fn options(common: &Common, output: &Output) -> Options {
    let mut options = Options::new().on_progress(output.progress_listener());
    if let Some(time) = common.time {
        options = options.time(time);
    }
    if let Some(bytes) = common.memory {
        options = options.memory(bytes);
    }
    if let Some(threads) = common.threads {
        options = options.threads(threads.into());
    }
    if let Some(folder) = &common.tables {
        options = options.tables(folder);
    }
    options
}

/// Reads a file, or standard input for `-`.
pub(crate) fn read(path: &Path) -> Result<Text, Error> {
    match path == "-" {
        true => Text::from_reader("standard input", std::io::stdin().lock()),
        false => Text::read(path),
    }
}

fn position(subject: &Subject) -> Result<Position, Error> {
    let game = Game::new(&subject.name.game)?;
    let position = match subject.position.as_deref() {
        None => game.start()?,
        Some(text) if text == "-" || text.starts_with('@') => {
            let file = read(text.strip_prefix('@').unwrap_or(text).as_ref())?;
            game.position(file.content()).map_err(|error| error.in_file(file.name(), 1))?
        }
        Some(text) => game.position(text).map_err(|error| match Path::new(text).is_file() {
            true => error.with_fix("to read the position from that file, put @ before its name"),
            false => error,
        })?,
    };
    play_on(position, subject)
}

fn play_on(position: Position, subject: &Subject) -> Result<Position, Error> {
    subject.moves.as_ref().map_or(Ok(position.clone()), |moves| position.after(moves))
}

fn solve(request: &Solve, options: Options, output: &Output) -> Result<Exit, Error> {
    let mut solver = Solver::new(options);
    let mut answer = |position: &Position| -> Result<Solution, Error> {
        if request.no_moves { solver.value(position) } else { solver.solve(position) }
    };
    if let Some(path) = &request.batch {
        let game = Game::new(&request.subject.name.game)?;
        let answer = |position| answer(&play_on(position, &request.subject)?);
        return batch::solve(&game, &read(path)?, answer, output);
    }
    let solution = answer(&position(&request.subject)?)?;
    request.picture.as_ref().map(|file| file.save(&solution.picture()?)).transpose()?;
    output.report(&solution)
}

fn tables(command: TablesCommand, options: &Options, output: &Output) -> Result<Exit, Error> {
    let open = |name: &GameName, options: &Options| -> Result<Tables, Error> {
        Game::new(&name.game)?.tables(options)
    };
    match command {
        TablesCommand::Build(it) => output.report(
            &open(&it.name, &options.clone().builder(it.builder.into()))?.build(it.pieces)?,
        ),
        TablesCommand::Plan(it) => output
            .report(&open(&it.name, &options.clone().builder(it.builder.into()))?.plan(it.pieces)?),
        TablesCommand::List(it) => output.report(&open(&it.name, options)?.list(it.pieces)?),
        TablesCommand::Stats(it) => output.report(&open(&it.name, options)?.stats(it.pieces)?),
        TablesCommand::Verify(it) => output.report(&open(&it.name, options)?.verify(it.pieces)?),
        TablesCommand::Remove(it) => output.report(&open(&it.name, options)?.remove(it.pieces)?),
    }
}
