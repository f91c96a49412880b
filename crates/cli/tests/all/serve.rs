//! The server, over plain sockets.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::Child;

use serde_json::{Value, json};

use crate::common::{BINARY, Desk};

const FIRST_POSITION: &str = "W:WK27,K23:BK28,12";

struct Server {
    desk: Desk,
    process: Child,
    host: String,
}

impl Drop for Server {
    fn drop(&mut self) {
        self.process.kill().and_then(|()| self.process.wait()).unwrap();
    }
}

impl Server {
    fn start(flags: &[&str]) -> Self {
        let (desk, mut line) = (Desk::new(), String::new());
        let words = ["serve", "--port", "0", "--no-open", "--json"];
        let mut process = desk.command(BINARY).args(words).args(flags).spawn().unwrap();
        BufReader::new(process.stdout.take().unwrap()).read_line(&mut line).unwrap();
        let url = serde_json::from_str::<Value>(&line).unwrap()["url"].as_str().unwrap().to_owned();
        assert!(url.starts_with("http://127.0.0.1:"));
        Self { desk, process, host: url["http://".len()..].trim_end_matches('/').to_owned() }
    }

    fn send(&self, line: &str, headers: &str, body: &str) -> TcpStream {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        let usual = [format!("Host: {}", self.host), format!("Content-Length: {}", body.len())];
        let usual =
            usual.iter().filter(|it| !headers.contains(&it[..5])).map(|it| format!("{it}\r\n"));
        let head = format!(
            "{line} HTTP/1.1\r\n{}{headers}Connection: close\r\n\r\n",
            String::from_iter(usual)
        );
        stream.write_all((head + body).as_bytes()).unwrap();
        stream
    }

    /// The status and the whole response.
    fn fetch(&self, line: &str, headers: &str, body: &str) -> (u16, String) {
        let mut response = String::new();
        self.send(line, headers, body).read_to_string(&mut response).unwrap();
        (response[9..12].parse().unwrap(), response)
    }

    fn ask(&self, route: &str, request: Value) -> (u16, Value) {
        let (status, response) =
            self.fetch(&format!("POST /api/v1/{route}"), "", &request.to_string());
        (status, serde_json::from_str(response.split_once("\r\n\r\n").unwrap().1).unwrap())
    }

    fn assert_refuses(&self, route: &str, request: Value, status: u16, words: &str) {
        let answer = self.ask(route, request);
        let message = answer.1["error"]["message"].as_str().unwrap_or_default();
        assert!(answer.0 == status && message.contains(words), "{answer:?}");
    }
}

/// Each process times the machine for itself, so two may differ in their estimates.
fn untimed(mut answer: Value) -> Value {
    match &mut answer {
        Value::Array(items) => items.iter_mut().for_each(|it| *it = untimed(it.take())),
        Value::Object(fields) => {
            fields.retain(|name, _| !name.ends_with("seconds"));
            fields.values_mut().for_each(|it| *it = untimed(it.take()));
        }
        _ => {}
    }
    answer
}

#[test]
fn each_route_gives_the_json_of_its_command() {
    let (server, pdn) =
        (Server::start(&[]), format!("[GameType \"21\"][FEN \"{FIRST_POSITION}\"] 27-31 *"));
    let desk = &server.desk;
    desk.write("a.pdn", &pdn);
    desk.write("g.txt", "a b\nb c\n");
    let first = json!({"game": "checkers", "position": FIRST_POSITION});
    let plan = untimed(desk.answer(&["tables", "plan", "checkers", "--for", FIRST_POSITION]));
    assert_eq!(untimed(server.ask("tables/plan", first.clone()).1), plan);
    assert_eq!(server.ask("solve", first.clone()).1["plies"], 57);
    assert!(!desk.path("tables").exists(), "only a build may write tables");
    let built = server.ask("tables/build", first.clone()).1;
    let planned =
        plan["jobs"].as_array().unwrap().iter().flat_map(|it| it["tables"].as_array().unwrap());
    assert_eq!(built["tables"].as_array().unwrap().len(), planned.count());
    for (route, request, words) in [
        ("solve", first, &["checkers", FIRST_POSITION][..]),
        ("show", json!({"game": "connect4", "moves": "4 4"}), &["connect4", "--moves", "4 4"]),
        ("solve", json!({"game": "graph:g.txt", "file": {"text": "a b\nb c"}}), &["graph:g.txt"]),
        (
            "walk",
            json!({"piece": "king", "to": "c3", "blocked": ["b2"]}),
            &["king", "--to", "c3", "--blocked", "b2"],
        ),
        ("games", json!({}), &[]),
        ("study", json!({"game": "dodgem"}), &["dodgem"]),
        ("review", json!({"file": {"name": "a.pdn", "text": pdn}}), &["a.pdn"]),
        (
            "reduce",
            json!({"file": {"base64": "YSBiCmIgYwo="}, "line": "b"}),
            &["g.txt", "--line", "b"],
        ),
    ] {
        assert_eq!(server.ask(route, request), (200, desk.answer(&[&[route], words].concat())));
    }
}

#[test]
fn the_example_in_the_docs_holds() {
    let page = include_str!("../../../../docs/web-api.md");
    let between = |from, to| page.split_once(from).unwrap().1.split_once(to).unwrap().0;
    let request = serde_json::from_str(between("-d '", "'")).unwrap();
    let answer = Server::start(&[]).ask(between("8417/api/v1/", " "), request).1;
    let shown: serde_json::Map<_, _> = serde_json::from_str(between("```json", "```")).unwrap();
    assert!(shown.iter().all(|(name, value)| answer[name] == *value), "{answer}");
}

#[test]
fn other_sites_are_refused() {
    let (server, body) = (Server::start(&[]), r#"{"game": "tictactoe"}"#);
    let status =
        |headers: &str| server.fetch("POST /api/v1/show", &format!("{headers}\r\n"), body).0;
    assert_eq!(status(&format!("Origin: http://{}", server.host)), 200);
    assert_eq!(status("Host: localhost:9\r\nOrigin: http://localhost:9"), 200);
    for headers in [
        "Host: example.com",
        "Host: localhost.example.com",
        "Host: 127.0.0.1:80@example.com",
        "Origin: http://example.com",
        "Origin: http://127.0.0.1:1",
        "Origin: null",
    ] {
        assert_eq!(status(headers), 403, "{headers}");
    }
    assert_eq!(server.fetch("GET /", "Host: example.com\r\n", "").0, 403);
    let (status, page) = server.fetch("GET /", "", "");
    assert!(status == 200 && page.contains("default-src 'none'"));
}

#[test]
fn no_path_in_a_request_is_opened() {
    let server = Server::start(&[]);
    server.desk.write("mine.toml", "board = \"3x3\"\nline = 3\n");
    server.desk.write("arcs.txt", "a b\n");
    server.desk.write("start.fen", FIRST_POSITION);
    for game in ["mine.toml", "graph:arcs.txt", "geography:arcs.txt"] {
        assert_eq!(server.desk.run(&["show", game]).code, 0);
        server.assert_refuses("show", json!({"game": game}), 400, "none is opened");
        server.assert_refuses(
            "review",
            json!({"game": game, "file": {"text": "*"}}),
            400,
            "none is opened",
        );
    }
    server.assert_refuses("show", json!({"game": "checkers", "position": "@start.fen"}), 400, "");
    server.assert_refuses("review", json!({"file": "start.fen"}), 400, "opens no files");
    server.assert_refuses(
        "solve",
        json!({"game": "checkers", "tables": "."}),
        400,
        "no field `tables`",
    );
    assert_eq!(server.fetch("GET /../mine.toml", "", "").0, 404);
}

#[test]
fn each_limit_has_a_clear_refusal() {
    let server = Server::start(&["--time", "1s", "--memory", "200MiB"]);
    let (status, text) = server.fetch("POST /api/v1/solve", "Content-Length: 40000000\r\n", "");
    assert!(status == 413 && text.contains("32 MiB"));
    assert_eq!(server.fetch("POST /api/v1/solve", "", &"[".repeat(2000)).0, 400);
    assert_eq!(server.fetch("GET /api/v1/solve", "", "").0, 405);
    server.assert_refuses("show", json!({"moves": vec![0; 1_000_000]}), 400, "a million values");
    server.assert_refuses("solve", json!({"game": "checkers", "time": 5}), 422, "limit of 1 s");
    server.assert_refuses("solve", json!({"game": "checkers", "time": -1}), 400, "`time`");
    server.assert_refuses("tables/build", json!({"game": "connect4:6x6"}), 422, "100 MiB");
    assert_eq!(server.ask("solve", json!({"game": "checkers"})).1["value"], "unknown");
    let games = "[GameType \"20\"] 32-28 *\n".repeat(50);
    server.assert_refuses("review", json!({"file": {"text": games}}), 422, "ran past");
}

#[test]
fn a_remedy_is_a_setting_of_the_page_and_never_a_flag() {
    let server = Server::start(&["--memory", "200MiB"]);
    let late = server.ask("solve", json!({"game": "canadian", "time": 0.05})).1.to_string();
    let large = server.ask("tables/build", json!({"game": "checkers", "pieces": 7})).1.to_string();
    assert!(large.contains("memory") && !large.contains("--"), "{large}");
    assert!(late.contains("unknown") && !late.contains("--time"), "{late}");
    let walk = json!({"piece": "king", "to": "c3", "blocked": ["a1"]});
    server.assert_refuses("walk", walk, 400, "the “Start” field");
}

#[test]
fn a_busy_server_says_so_and_a_client_that_hangs_up_frees_its_place() {
    let server = Server::start(&["--threads", "1"]);
    let endless = json!({"game": "international", "time": 600}).to_string();
    let clients = [(); 2].map(|()| {
        let stream =
            server.send("POST /api/v1/solve", "Accept: application/x-ndjson\r\n", &endless);
        let mut lines = BufReader::new(stream).lines();
        assert!(lines.any(|line| line.unwrap().starts_with(r#"{"progress":"#)));
        lines
    });
    let small = json!({"game": "tictactoe"});
    server.assert_refuses("solve", small.clone(), 429, "busy with 2 jobs");
    assert_eq!(server.ask("scene", small.clone()).0, 200);
    drop(clients);
    assert_eq!(server.ask("solve", small).1["value"], "draw");
}

#[test]
fn a_port_that_is_taken_is_refused() {
    let server = Server::start(&[]);
    let port = server.host.split_once(':').unwrap().1;
    server.desk.run(&["serve", "--no-open", "--port", port]).assert_refused(1, &[port, "--port"]);
}
