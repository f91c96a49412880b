//! Errors as HTTP responses, with the JSON of the command line.

use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use foregone::{Error, ErrorKind, Remedy};

pub(crate) struct Refusal(pub(crate) StatusCode, pub(crate) Error);

/// The page's words for a remedy. Advice that it has no setting for is left out.
pub(crate) fn as_setting(remedy: &Remedy) -> Option<String> {
    let setting = match remedy {
        Remedy::Time => "a time under “Search for”",
        Remedy::Game => "the “Rules” menu",
        Remedy::From => "the “Start” field",
        _ => return None,
    };
    Some(setting.to_owned())
}

pub(crate) fn bad_input(cause: impl Into<String>, fix: impl Into<String>) -> Error {
    Error::new(ErrorKind::Input, cause).with_fix(fix)
}

pub(crate) fn json(status: StatusCode, body: String) -> Response {
    (status, [(header::CONTENT_TYPE, "application/json")], body + "\n").into_response()
}

impl Refusal {
    pub(crate) fn no_route() -> Self {
        Self(StatusCode::NOT_FOUND, bad_input("there is no such route", "see docs/web-api.md"))
    }

    pub(crate) fn wrong_method() -> Self {
        let fix = "POST a JSON object to ask a question, and GET the page";
        Self(StatusCode::METHOD_NOT_ALLOWED, bad_input("this route has no such method", fix))
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        let status = match error.kind() {
            ErrorKind::Input => StatusCode::BAD_REQUEST,
            ErrorKind::Budget => StatusCode::UNPROCESSABLE_ENTITY,
            _ => StatusCode::INTERNAL_SERVER_ERROR,
        };
        Self(status, error)
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        json(self.0, self.1.worded(as_setting).to_json())
    }
}
