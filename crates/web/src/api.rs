//! The routes under `/api/v1`. Each answers with the JSON of the command of the same name.

use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::extract::{Request, State};
use axum::http::StatusCode;
use axum::response::Response;
use axum::routing::{get, post};
use foregone::{
    Board, Chain, Criteria, Error, Game, Picture, Position, Problem, Question, Reduction, Report,
    Reviewer, Tables, Value,
};
use serde_json::json;

use crate::fields::required;
use crate::jobs::{Job, Jobs, Length, MOST_BODY_BYTES, Work};
use crate::refusal::{self, bad_input};

pub(crate) fn routes() -> Router<Arc<Jobs>> {
    let works: [(&str, Length, Work); 13] = [
        ("/show", Length::Quick, show),
        ("/scene", Length::Quick, scene),
        ("/solve", Length::Long, solve),
        ("/games", Length::Quick, games),
        ("/study", Length::Long, study),
        ("/choose", Length::Long, choose),
        ("/tables/plan", Length::Quick, plan),
        ("/tables/build", Length::Long, build),
        ("/review", Length::Long, review),
        ("/check", Length::Long, check),
        ("/find", Length::Long, find),
        ("/walk", Length::Long, walk),
        ("/reduce", Length::Long, reduce),
    ];
    works.into_iter().fold(
        Router::new().route("/about", get(about)),
        |routes, (path, length, work)| {
            let answer = move |State(jobs): State<Arc<Jobs>>, request: Request| {
                jobs.answer(length, work, request)
            };
            routes.route(path, post(answer))
        },
    )
}

/// A report's JSON with more fields, each of which is JSON too. They hold what the command would
/// write to a file or to standard error.
fn extended(
    report: &impl Report,
    more: impl IntoIterator<Item = (&'static str, String)>,
) -> String {
    let mut json = report.to_json();
    json.pop();
    json.extend(more.into_iter().map(|(name, value)| format!(r#","{name}":{value}"#)));
    json + "}"
}

fn picture_field(picture: Picture) -> (&'static str, String) {
    ("picture", json!(picture.svg()).to_string())
}

fn notices_field(notices: &[String]) -> Option<(&'static str, String)> {
    (!notices.is_empty()).then(|| ("notices", json!(notices).to_string()))
}

async fn about(State(jobs): State<Arc<Jobs>>) -> Response {
    let about = json!({
        "version": env!("CARGO_PKG_VERSION"),
        "games": Game::names(),
        "walk_pieces": Chain::piece_names(),
        "most_seconds": jobs.time.as_secs_f64(),
        "most_memory_bytes": jobs.memory,
        "most_body_bytes": MOST_BODY_BYTES,
    });
    refusal::json(StatusCode::OK, about.to_string())
}

fn show(job: &mut Job) -> Result<String, Error> {
    let position = job.fields.subject()?;
    job.fields.finish()?;
    Ok(extended(&position.diagram()?, notices_field(position.game().notices())))
}

fn scene(job: &mut Job) -> Result<String, Error> {
    let position = job.fields.subject()?;
    job.fields.finish()?;
    Ok(extended(&position.scene()?, notices_field(position.game().notices())))
}

fn solve(job: &mut Job) -> Result<String, Error> {
    let (position, no_moves) = (job.fields.subject()?, job.fields.flag("no_moves")?);
    let solver = job.solver()?;
    Ok(if no_moves { solver.value(&position) } else { solver.solve(&position) }?.to_json())
}

fn games(job: &mut Job) -> Result<String, Error> {
    let name = job.fields.text("name")?;
    job.fields.finish()?;
    name.map_or_else(|| Ok(Game::list().to_json()), |it| Ok(Game::bundled(&it)?.to_json()))
}

fn study(job: &mut Job) -> Result<String, Error> {
    const USUAL: Duration = Duration::from_secs(40);
    let position = job.fields.subject()?;
    Ok(position.study(&job.options_within(USUAL)?)?.to_json())
}

fn choose(job: &mut Job) -> Result<String, Error> {
    let (position, no_traps) = (job.fields.subject()?, job.fields.flag("no_traps")?);
    let level = job.fields.number("level")?;
    let solver = job.solver()?;
    solver.set_level(level)?;
    solver.set_traps(!no_traps);
    Ok(solver.choose(&position)?.to_json())
}

/// The tables, and either a position or a number of pieces.
fn tables(job: &mut Job) -> Result<(Tables, Option<Position>, Option<u32>), Error> {
    let game = job.fields.game()?;
    match (job.fields.position(&game)?, job.fields.number("pieces")?) {
        (Some(_), Some(_)) => Err(bad_input("there are both `position` and `pieces`", "give one")),
        (position, pieces) => {
            let tables = match (job.fields.flag("wdl")?, job.fields.number("per_side")?) {
                (true, per_side) => game.wdl_tables(per_side, &job.options()?),
                (false, None) => game.tables(&job.options()?),
                (false, Some(_)) => {
                    Err(bad_input("`per_side` is for tables of values", "set `wdl` too"))
                }
            };
            Ok((tables?, position, pieces))
        }
    }
}

fn plan(job: &mut Job) -> Result<String, Error> {
    let (tables, position, pieces) = tables(job)?;
    Ok(position.map_or_else(|| tables.plan(pieces), |it| tables.plan_for(&it))?.to_json())
}

fn build(job: &mut Job) -> Result<String, Error> {
    let (tables, position, pieces) = tables(job)?;
    Ok(position.map_or_else(|| tables.build(pieces), |it| tables.build_for(&it))?.to_json())
}

fn review(job: &mut Job) -> Result<String, Error> {
    const USUAL: Duration = Duration::from_secs(10);
    let fields = &mut job.fields;
    let (file, game) = (required(fields.file()?, "file")?, fields.text("game")?);
    let (max_pieces, annotates) = (fields.number("max_pieces")?, fields.flag("annotated")?);
    let (per_game, sound, draws) =
        (fields.flag("per_game")?, fields.flag("sound")?, fields.text("draws")?);
    let reviewer = Reviewer::new(job.options_within(USUAL)?).per_game(per_game).sound(sound);
    let mut reviewer = reviewer.max_pieces(max_pieces.unwrap_or(u32::MAX));
    if let Some(name) = game {
        reviewer = reviewer.game(&Game::built_in(&name)?)?;
    }
    let mut reviewer = draws.iter().try_fold(reviewer, |it, rule| it.draws(rule))?;
    let review = reviewer.review(&[file], |_| Ok(()))?;
    let texts = || json!(review.reviews.iter().map(|it| &it.annotated).collect::<Vec<_>>());
    let annotated = annotates.then(|| ("annotated", texts().to_string()));
    Ok(extended(&review, annotated.into_iter().chain(notices_field(review.notices()))))
}

fn check(job: &mut Job) -> Result<String, Error> {
    let (problem, mate) = (job.fields.problem()?, job.fields.number("mate")?);
    let problem = mate.into_iter().try_fold(problem, Problem::mate)?;
    Ok(job.solver()?.check(&problem)?.to_json())
}

fn find(job: &mut Job) -> Result<String, Error> {
    let fields = &mut job.fields;
    let (game, material) = (fields.game()?, required(fields.text("material")?, "material")?);
    let value = match fields.text("value")?.as_deref() {
        None => None,
        Some("win") => Some(Value::Win),
        Some("draw") => Some(Value::Draw),
        Some("loss") => Some(Value::Loss),
        Some(_) => return Err(bad_input("`value` cannot be read", "give win, draw or loss")),
    };
    let criteria = Criteria::new()
        .longest(fields.flag("longest")?)
        .zugzwang(fields.flag("zugzwang")?)
        .only_move(fields.flag("only_move")?)
        .solutions(fields.flag("solutions")?)
        .value(value)
        .limit(fields.number("limit")?.map(|it| it as usize))
        .seed(fields.number("seed")?.map(u64::from));
    let criteria = fields
        .range("plies")?
        .into_iter()
        .fold(criteria, |it, [first, last]| it.plies(first..=last));
    let criteria = fields
        .number("puzzles")?
        .into_iter()
        .fold(criteria, |it, count| it.puzzles(count as usize));
    let (builds, has_sheet, has_records) =
        (fields.flag("build")?, fields.flag("sheet")?, fields.flag("records")?);
    let list = game.find(&material, &criteria, &job.options()?.build_tables(builds))?;
    let sheet =
        has_sheet.then(|| list.sheet()).transpose()?.map(|it| ("sheet", json!(it).to_string()));
    let records = has_records.then(|| ("records", json!(list.records).to_string()));
    Ok(extended(&list, sheet.into_iter().chain(records)))
}

fn walk(job: &mut Job) -> Result<String, Error> {
    let fields = &mut job.fields;
    let piece = required(fields.text("piece")?, "piece")?;
    let board =
        Board::new(fields.text("board")?.as_deref().unwrap_or("8x8"))?.wrap(fields.flag("wrap")?);
    let board = fields.list("blocked")?.iter().try_fold(board, |board, it| board.block(it))?;
    let question =
        Question::new().mean_only(fields.flag("mean_only")?).exact(fields.flag("exact")?);
    let question = fields.text("from")?.iter().fold(question, |question, it| question.from(it));
    let question = fields.list("to")?.iter().fold(question, |question, it| question.to(it));
    let (is_all, draws) = (fields.flag("all")?, fields.flag("picture")?);
    let (chain, options) = (Chain::walk(&piece, &board)?, job.options()?);
    if is_all {
        let table = chain.every_start(&question, &options)?;
        let picture = (draws && table.is_decided()).then(|| table.picture());
        return Ok(extended(&table, picture.map(picture_field)));
    }
    let passage = chain.passage(&question, &options)?;
    let picture = draws.then(|| passage.picture(&options)).transpose()?;
    Ok(extended(&passage, picture.map(picture_field)))
}

fn reduce(job: &mut Job) -> Result<String, Error> {
    let fields = &mut job.fields;
    let (file, line) = (required(fields.file()?, "file")?, fields.list("line")?);
    let format = fields.text("format")?.map(|it| format!(",format={it}")).unwrap_or_default();
    let (draws, certifies) = (fields.flag("scene")?, fields.flag("certify")?);
    let options = job.options()?;
    let game =
        Game::from_text_within(&format!("geography:graph{format}"), file.content(), &options)?;
    let mut reduction = Reduction::new(&game, &options)?;
    if !line.is_empty() {
        let reached =
            line.iter().try_fold(reduction.geography(), |position, it| position.after(it))?;
        reduction.translate(&reached.to_string())?;
    }
    if certifies {
        reduction.certify(&options)?;
    }
    let mut more = Vec::from_iter(notices_field(reduction.notices()));
    if draws {
        more.push(("scene", reduction.scene()?.to_json()));
        more.push(("geography", reduction.geography().scene()?.to_json()));
    }
    Ok(extended(&reduction, more))
}
