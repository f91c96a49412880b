//! Runs every `console` block of the README and the docs.
//!
//! A line `...` stands for any lines. `$ cat FILE` shows a file that the example is given.

#![cfg(unix)]

mod common;

use std::fs;
use std::path::Path;

use common::Desk;

/// Each command of a page, with the lines shown after it.
fn examples(page: &str) -> Vec<(&str, Vec<&str>)> {
    let mut found = Vec::new();
    for block in page.split("```console\n").skip(1) {
        for line in block.lines().take_while(|line| !line.starts_with("```")) {
            match line.strip_prefix("$ ") {
                Some(command) => found.push((command, Vec::new())),
                None => found.last_mut().expect("a block starts with a command").1.push(line),
            }
        }
    }
    found
}

fn matches(shown: &[&str], printed: &[&str]) -> bool {
    match (shown, printed) {
        (["...", rest @ ..], _) => (0..=printed.len()).any(|skip| matches(rest, &printed[skip..])),
        ([line, shown @ ..], [same, printed @ ..]) => line == same && matches(shown, printed),
        _ => shown.is_empty() && printed.is_empty(),
    }
}

#[test]
fn every_example_prints_what_the_docs_show() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let docs = fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = docs.filter(|path| path.extension().is_some_and(|ending| ending == "md"));
    let (mut checked, mut faults) = (0, Vec::new());
    for path in pages.chain([root.join("README.md")]) {
        let (page, desk) = (fs::read_to_string(&path).unwrap(), Desk::new());
        for (command, shown) in examples(&page) {
            if let Some(name) =
                command.strip_prefix("cat ").filter(|name| !desk.path(name).exists())
            {
                desk.write(name, shown.join("\n") + "\n");
                continue;
            }
            let script =
                format!("foregone() {{ command foregone --quiet \"$@\"; }}; exec 2>&1; {command}");
            let printed = desk.shell(&script).stdout;
            if !matches(&shown, &printed.lines().collect::<Vec<_>>()) {
                faults.push(format!("{}: $ {command}\n{printed}", path.display()));
            }
            checked += 1;
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    assert!(checked > 5);
}
