//! Keeps other web sites out, and keeps the page to its own files.

use axum::extract::Request;
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use foregone::Error;

use crate::refusal::{Refusal, bad_input};

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
                      connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

pub(crate) async fn check(request: Request, next: Next) -> Response {
    let mut response = match check_sender(request.headers()) {
        Ok(()) => next.run(request).await,
        Err(error) => Refusal(StatusCode::FORBIDDEN, error).into_response(),
    };
    for (name, value) in [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-store"),
    ] {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

/// Another site can point its own name at this machine, which `Host` shows, or post from its own
/// page, which `Origin` shows. Any port will do, since a tunnel may change it.
fn check_sender(headers: &HeaderMap) -> Result<(), Error> {
    let host = match headers.get_all(header::HOST).iter().collect::<Vec<_>>()[..] {
        [only] => only.to_str().unwrap_or_default().to_ascii_lowercase(),
        _ => String::new(),
    };
    let (name, port) = host.split_once(':').unwrap_or((&host, "80"));
    if !matches!(name, "127.0.0.1" | "localhost") || port.parse::<u16>().is_err() {
        return Err(bad_input("the Host is not this machine", "use 127.0.0.1 or localhost"));
    }
    let own = format!("http://{host}");
    match headers.get_all(header::ORIGIN).iter().all(|origin| *origin == own) {
        true => Ok(()),
        false => Err(bad_input("the Origin is another site", format!("open {own}/"))),
    }
}
