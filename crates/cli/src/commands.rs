//! Carries out each command.

use std::io::{self, BufReader};
use std::path::Path;
use std::time::Duration;

use clap::CommandFactory;
use foregone::{
    Engine, Error, ErrorKind, Game, OddsQuestion, Options, Position, Proof, Report, Solution,
    Solver, Tables, Text,
};

use crate::arguments::{
    Arguments, Building, Command, Common, GameName, PassageCommand, Selection, Show, Solve,
    Subject, TablesCommand, Tier,
};
use crate::files::{Saving, file_named, open, read, save};
use crate::output::{self, Exit, Output};
use crate::{batch, play};

/// The time that `show` spends on values, unless it is given one.
const SHOWING_TIME: Duration = Duration::from_secs(2);

pub(crate) fn run(
    Arguments { command, common }: Arguments,
    output: &Output,
) -> Result<Exit, Error> {
    let options = options(&common, output);
    match command {
        Command::Solve(request) => solve(&request, options, output),
        Command::Show(request) => {
            let position = position(&request.subject, &options, output)?;
            show(&request, &position, options.time(common.time.unwrap_or(SHOWING_TIME)), output)
        }
        Command::Count { subject, placements: true, .. } => {
            output.report(&game(&subject.name, &options, output)?.placements(&options)?)
        }
        Command::Count { subject, depth, .. } => {
            output.report(&position(&subject, &options, output)?.count(depth, &options)?)
        }
        Command::Odds { subject, mover, opponent, exact } => {
            let question = OddsQuestion::new().mover(mover).opponent(opponent).exact(exact);
            output.report(&position(&subject, &options, output)?.odds(&question, &options)?)
        }
        Command::Play { subject, second, no_traps, level } => {
            let (position, mut solver) =
                (position(&subject, &options, output)?, Solver::new(options));
            solver.set_traps(!no_traps);
            solver.set_level(level)?;
            play::run(position, second, solver, None, output)
        }
        Command::Study { subject, vary } if vary.is_empty() => {
            output.report(&position(&subject, &options, output)?.study(&options)?)
        }
        Command::Study { subject, vary } => {
            let varied = vary
                .iter()
                .map(|(key, values)| (key.as_str(), values.split_terminator(',').collect()));
            output.report(
                &game(&subject.name, &options, output)?
                    .compare(&Vec::from_iter(varied), &options)?,
            )
        }
        Command::Games { name: None } => output.report(&Game::list()),
        Command::Games { name: Some(name) } => output.report(&Game::bundled(&name)?),
        Command::Sweep { subject, picture } => {
            let sweep = position(&subject, &options, output)?.sweep()?;
            picture.map(|file| file.save(&sweep.picture()?)).transpose()?;
            output.report(&sweep)
        }
        Command::Reduce(reduce) => reduce.run(&options, output),
        Command::Construct(construct) => construct.run(&options, output),
        Command::Check(check) => check.run(options, output),
        Command::Find(find) => find.run(&options, output),
        Command::Review(review) => review.run(options, output),
        Command::Engine { game, .. } => {
            let game = Game::new(if game == "hub" { "international" } else { &game })?;
            Engine::new(&game, options)?
                .run(BufReader::new(io::stdin()), io::stdout())
                .map(|()| Exit::Answered)
        }
        Command::Serve(serve) => serve.run(options, &common, output),
        Command::Verify { proof, deep } => {
            let (name, input) = open(&proof)?;
            let verdict = Proof::verify_file(&name, input, deep, &options)?;
            output
                .report(&verdict)
                .map(|exit| if verdict.valid == Some(false) { Exit::Failed } else { exit })
        }
        Command::Perft { subject, depth, paths } => {
            let count = if paths { Position::perft_paths } else { Position::perft };
            output.report(&count(&position(&subject, &options, output)?, depth, &options)?)
        }
        Command::Tables(command) => tables(command, &options, output),
        Command::Passage(PassageCommand::Walk(walk)) => walk.run(&options, output),
        Command::Passage(PassageCommand::Chain(chain)) => chain.run(&options, output),
        Command::Race(race) => race.run(&options, output),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "foregone", &mut script);
            output::print(&String::from_utf8_lossy(&script)).map(|()| Exit::Answered)
        }
    }
}

fn options(common: &Common, output: &Output) -> Options {
    let mut options = Options::new()
        .wording(crate::wording::as_flag)
        .on_progress(output.progress_listener())
        .build_tables(!common.no_build);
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

pub(crate) fn game(name: &GameName, options: &Options, output: &Output) -> Result<Game, Error> {
    Game::new_within(&name.game, options).inspect(|game| output.notify(game.notices()))
}

fn position(subject: &Subject, options: &Options, output: &Output) -> Result<Position, Error> {
    let game = game(&subject.name, options, output)?;
    let given = subject.position.as_deref().map(|text| read_position(&game, text));
    play_on(given.unwrap_or_else(|| game.start())?, subject, read_moves(subject)?.as_ref(), after)
}

fn read_position(game: &Game, text: &str) -> Result<Position, Error> {
    read_with(game, text, Game::position)
}

/// Reads a position that is typed, or that is in a file.
pub(crate) fn read_with<T>(
    game: &Game,
    text: &str,
    parse: fn(&Game, &str) -> Result<T, Error>,
) -> Result<T, Error> {
    match file_named(text) {
        Some(path) => {
            let file = read(path)?;
            if file.content().trim().is_empty() {
                let error = Error::new(ErrorKind::Input, "there is no position here");
                return Err(error
                    .with_fix("leave the position out to use the start")
                    .in_file(file.name(), 1));
            }
            parse(game, file.content()).map_err(|error| error.in_file(file.name(), 1))
        }
        None => parse(game, text).map_err(|error| match Path::new(text).is_file() {
            true => error.with_fix("to read the position from that file, put @ before its name"),
            false => error,
        }),
    }
}

/// The subject's moves, which may be in a file.
pub(crate) fn read_moves(subject: &Subject) -> Result<Option<Text>, Error> {
    subject.moves.as_deref().and_then(file_named).map(read).transpose()
}

/// Plays the subject's moves on a position or a problem, by its own `after`.
pub(crate) fn play_on<T>(
    start: T,
    subject: &Subject,
    file: Option<&Text>,
    after: impl FnOnce(T, &str) -> Result<T, Error>,
) -> Result<T, Error> {
    match (file, &subject.moves) {
        (Some(file), _) => after(start, file.content()).map_err(|it| it.in_file(file.name(), 1)),
        (None, Some(moves)) => after(start, moves),
        (None, None) => Ok(start),
    }
}

fn after(position: Position, moves: &str) -> Result<Position, Error> {
    position.after(moves)
}

fn solve(request: &Solve, options: Options, output: &Output) -> Result<Exit, Error> {
    let options = match &request.work {
        Some(folder) => options.work(folder),
        None => options,
    };
    let mut solver = Solver::new(options.clone());
    let mut answer = |position: &Position| -> Result<Solution, Error> {
        if request.no_moves { solver.value(position) } else { solver.solve(position) }
    };
    if let Some(path) = &request.batch {
        let game = game(&request.subject.name, &options, output)?;
        let moves = read_moves(&request.subject)?;
        let answer =
            |position| answer(&play_on(position, &request.subject, moves.as_ref(), after)?);
        return batch::solve(&game, &read(path)?, answer, output);
    }
    let position = position(&request.subject, &options, output)?;
    let solution = answer(&position)?;
    if let Some(path) = request.proof.as_ref().filter(|_| solution.is_decided()) {
        if path.extension().is_some_and(|it| it.eq_ignore_ascii_case("json")) {
            save(path, solver.prove(&position)?.to_string())?;
        } else {
            let mut saving = Saving::new(path)?;
            solver.write_proof(&position, saving.file())?;
            saving.finish()?;
        }
    }
    request.picture.as_ref().map(|file| file.save(&solution.picture()?)).transpose()?;
    output.report(&solution)
}

fn show(
    request: &Show,
    position: &Position,
    options: Options,
    output: &Output,
) -> Result<Exit, Error> {
    let mut solver = Solver::new(options);
    if let Some(file) = &request.picture {
        file.save(&if request.no_values {
            position.picture()?
        } else {
            solver.solve(position)?.picture()?
        })?;
    }
    if let Some(path) = &request.tree {
        let tree = solver.tree(position, request.depth)?;
        if path == "-" && !output.is_json() {
            return output.report_as(&position.diagram()?, tree.dot());
        } else if path == "-" {
            return Err(Error::new(
                ErrorKind::Input,
                "the tree and the JSON cannot both be printed",
            )
            .with_fix("name a file for --tree"));
        }
        save(path, tree.dot())?;
    }
    output.report(&position.diagram()?)
}

fn tables(command: TablesCommand, options: &Options, output: &Output) -> Result<Exit, Error> {
    let game = |name: &GameName| Game::new_within(&name.game, options);
    let of = |game: &Game, tier: &Tier, options: &Options| match tier.wdl {
        true => game.wdl_tables(tier.per_side, options),
        false => game.tables(options),
    };
    let open = |it: &Selection| -> Result<Tables, Error> {
        let game = game(&it.name)?;
        if !it.tier.wdl
            && let Ok(values) = game.wdl_tables(None, options).and_then(|it| it.list(None))
            && !values.tables.is_empty()
        {
            let note =
                format!("there are tables of values in {}; add --wdl for those", values.folder);
            output.notify(&[note]);
        }
        of(&game, &it.tier, options)
    };
    let prepare = |it: &Building| -> Result<_, Error> {
        let game = game(&it.name)?;
        let position = it.position.as_ref().map(|text| read_position(&game, text)).transpose()?;
        Ok((of(&game, &it.tier, &options.clone().builder(it.builder))?, position))
    };
    match command {
        TablesCommand::Build { building: it, slice } => {
            output.report(&match (prepare(&it)?, slice) {
                ((tables, _), Some(job)) => tables.build_slice_of(&job, it.pieces),
                ((tables, Some(position)), _) => tables.build_for(&position),
                ((tables, None), _) => tables.build(it.pieces),
            }?)
        }
        TablesCommand::Plan(it) => output.report(&match prepare(&it)? {
            (tables, Some(position)) => tables.plan_for(&position),
            (tables, None) => tables.plan(it.pieces),
        }?),
        TablesCommand::List(it) => output.report(&open(&it)?.list(it.pieces)?),
        TablesCommand::Stats(it) => output.report(&open(&it)?.stats(it.pieces)?),
        TablesCommand::Verify(it) => output.report(&open(&it)?.verify(it.pieces)?),
        TablesCommand::Remove(it) => output.report(&open(&it)?.remove(it.pieces)?),
    }
}
