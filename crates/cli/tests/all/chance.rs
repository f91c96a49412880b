//! `walk`, `chain` and `race` as a user or a script meets them.

use serde_json::{Value, json};

use crate::common::Desk;

const RUIN: &str = "from,to,probability\nlow,lost,1/2\nlow,high,1/2\nhigh,low,1/2\nhigh,won,1/2\n";

fn words(line: &str) -> Vec<&str> {
    line.split(' ').collect()
}

fn column(table: &Value, field: &str) -> Value {
    table["states"].as_array().unwrap().iter().map(|row| row[field]["exact"].clone()).collect()
}

#[test]
fn three_methods_agree_on_the_knight() {
    let answer = Desk::new().answer(&words("walk knight --method all --within 2 --quantile 1/6"));
    assert_eq!(
        answer["mean"],
        json!({"exact": "168", "approx": 168.0, "low": 168.0, "high": 168.0})
    );
    assert_eq!(
        answer["methods"],
        json!([{"method": "linear", "mean": answer["mean"]}, {"method": "reversible", "mean": answer["mean"]}])
    );
    assert_eq!(
        (&answer["quantiles"], &answer["within"]["2"]["exact"]),
        (&json!({"1/6": 2, "0.5": 100, "0.9": 432}), &json!("1/6"))
    );
    let simulated = &answer["simulation"]["mean_given_arrival"];
    assert!(simulated["low"].as_f64() < Some(168.0) && Some(168.0) < simulated["high"].as_f64());
}

#[test]
fn an_unsure_arrival_has_an_infinite_mean_and_a_reason() {
    let desk = Desk::new();
    desk.write("ruin.csv", RUIN);
    let finished = desk.run(&words("chain ruin.csv --from low --to won --quantile 0.25 --json"));
    finished.assert_refused(0, &["note:", "`lost`"]);
    let answer = finished.json();
    assert_eq!(answer["mean"], json!({"exact": "inf", "approx": null, "low": null, "high": null}));
    assert_eq!(
        [&answer["probability"]["exact"], &answer["mean_given_arrival"]["exact"]],
        ["1/3", "8/3"]
    );
    assert_eq!(answer["quantiles"], json!({"0.25": 2, "0.5": null, "0.9": null}));
    assert!(answer["explanation"].as_str().unwrap().contains("lost"));
    assert_eq!(
        desk.answer(&words("chain ruin.csv --from low --to won --to lost"))["mean"]["exact"],
        "2"
    );

    let never = desk.answer(&words("walk bishop --to a2"));
    assert_eq!(never.get("mean_given_arrival"), Some(&Value::Null));
    assert!(desk.answer(&words("walk bishop --to a2 --mean-only")).get("variance").is_none());
}

#[test]
fn every_state_is_answered_at_once() {
    let desk = Desk::new();
    desk.write("ruin.csv", RUIN);
    assert_eq!(
        column(&desk.answer(&words("chain ruin.csv --all --to won")), "probability"),
        json!(["1/3", "0", "2/3", "1"])
    );
    assert_eq!(
        column(&desk.answer(&words("chain ruin.csv --all")), "probability"),
        json!(["1/4", "1", "1/4", "1"])
    );
    assert_eq!(
        column(&desk.answer(&words("chain ruin.csv --stationary --from low")), "share"),
        json!(["0", "2/3", "0", "1/3"])
    );
    desk.run(&words("chain ruin.csv --stationary")).assert_refused(2, &["--from"]);
    let returns = desk.answer(&words("walk knight --board 3 --all --blocked c3"));
    assert_eq!(column(&returns, "mean"), json!(["6", "12", "6", "12", "inf", "6", "6", "6"]));
}

#[test]
fn names_stay_text_in_csv_and_pictures() {
    let desk = Desk::new();
    desk.write("odd.csv", "=1+1,<b>\n<b>,=1+1\n");
    let finished = desk.run(&words("chain odd.csv --stationary --csv --picture map.svg"));
    assert_eq!(
        finished.stdout,
        "state,share,share_exact,share_low,share_high\n'=1+1,0.5,1/2,0.5,0.5\n<b>,0.5,1/2,0.5,0.5\n"
    );
    desk.answer(&words("chain odd.csv --from <b> --picture plot.svg"));
    for picture in ["map.svg", "plot.svg"] {
        let svg = std::fs::read_to_string(desk.path(picture)).unwrap();
        assert!(svg.contains("&#60;b&#62;") && !svg.contains("<b>"));
    }
}

#[test]
fn what_does_not_fit_the_budget_is_unknown_and_the_rest_is_kept() {
    let finished = Desk::new().run(&words("walk knight --board 1000 --memory 20MiB --json"));
    let answer = finished.json();
    assert_eq!(
        (finished.code, &answer["mean"]["exact"], &answer["variance"]),
        (3, &json!("3988008"), &Value::Null)
    );
    assert!(answer["reason"].as_str().unwrap().contains("memory"));
}

#[test]
fn a_race_gives_each_player_a_chance() {
    let desk = Desk::new();
    desk.write("coin.txt", "goal 1\ndie 6\n");
    let answer = desk.answer(&words("race coin.txt --die 0-1 --players 3"));
    assert_eq!(
        [0, 1, 2].map(|player| answer["wins"][player]["exact"].clone()),
        ["4/7", "2/7", "1/7"]
    );
    assert_eq!((&answer["turns"]["exact"], &answer["quantiles"]["0.5"]), (&json!("2"), &json!(1)));
}

#[test]
fn bad_questions_are_refused_with_a_fix() {
    let desk = Desk::new();
    desk.write("ruin.csv", RUIN);
    for (line, expected) in [
        ("walk knigt", "did you mean `knight`"),
        ("walk knight --from 0,0", "1,1"),
        ("walk knight --board 3 --from b2", "no move from b2"),
        ("walk knight --blocked a1", "--from"),
        ("walk knight --board 99999x99999", "billion"),
        ("walk knight --to b3 --method reversible", "return time"),
        ("walk knight --quantile 2", "0.99"),
        ("chain ruin.csv --from hihg", "did you mean `high`"),
        ("chain ruin.csv", "low, lost, high, won"),
        ("race chutes --die 0", "2d6"),
        ("race chutes --players 0", "1 to 100"),
    ] {
        desk.run(&words(line)).assert_refused(2, &[expected]);
    }
}

#[test]
fn a_walk_with_a_mirror_needs_no_more_memory_than_one_without() {
    let walk =
        ["walk", "knight", "--board", "400", "--to", "b2", "--mean-only", "--memory", "512MiB"];
    let mean = &Desk::new().answer(&walk)["mean"];
    assert!(mean["high"].as_f64().unwrap() / mean["low"].as_f64().unwrap() < 1.0 + 1e-9, "{mean}");
}
