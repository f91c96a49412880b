// Asks the server.

/** @import {About, Progress, Routes, Upload} from "./types.js" */

/** @type {About} */
export const about = await (await fetch("/api/v1/about")).json();

const GONE = "the server does not answer\nhelp: start it again with: foregone serve";

const BUSY = 429;
const POLL_MILLISECONDS = 1000;

/** Sends `return` when the server answers again after it was away. */
export const server = new EventTarget();
let isAway = false;

async function awaitReturn() {
  if (isAway) return;
  for (isAway = true; isAway;) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS));
    isAway = !(await fetch("/api/v1/about").catch(() => undefined))?.ok;
  }
  server.dispatchEvent(new Event("return"));
}

/**
 * The answer of a route. Aborting the signal cancels the job, and a refusal is thrown.
 * @template {keyof Routes} R
 * @param {R} route
 * @param {object} request
 * @param {{signal?: AbortSignal, onProgress?: (progress: Progress) => void}} [watcher]
 * @returns {Promise<Routes[R]>}
 */
export async function ask(route, request, { signal, onProgress } = {}) {
  const headers = { "Content-Type": "application/json", Accept: "application/x-ndjson" };
  const body = JSON.stringify(request);
  try {
    const send = () => fetch(`/api/v1/${route}`, { method: "POST", headers, body, signal });
    let response = await send();
    // The server holds each try for some seconds, so this is no busy loop.
    for (; response.status === BUSY; response = await send()) {
      onProgress?.({ task: "waiting for another job", fraction: null, seconds_left: null });
    }
    for await (const line of lines(response)) {
      signal?.throwIfAborted();
      const message = JSON.parse(line);
      if (message.error) throw new Error(message.error.message);
      if (!("progress" in message)) return message;
      if (message.progress) onProgress?.(message.progress);
    }
  } catch (error) {
    if (!(error instanceof TypeError)) throw error;
  }
  awaitReturn();
  throw new Error(GONE);
}

/** @param {Response} response */
async function* lines(response) {
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let partial = "";
  for (let chunk; reader && !(chunk = await reader.read()).done;) {
    const [first, ...rest] = chunk.value.split("\n");
    partial += first;
    for (const next of rest) {
      yield partial;
      partial = next;
    }
  }
}

/**
 * A file's bytes as they are, so that the server finds their encoding.
 * @param {File} file
 * @returns {Promise<Upload>}
 */
export function upload(file) {
  const mostMebibytes = Math.floor((0.74 * about.most_body_bytes) / 2 ** 20);
  return new Promise((resolve, reject) => {
    if (file.size > mostMebibytes * 2 ** 20) {
      throw new Error(
        `${file.name} is over ${mostMebibytes} MiB\nhelp: split it, or use the command line`,
      );
    }
    const reader = new FileReader();
    reader.onload = () =>
      resolve({ name: file.name, base64: String(reader.result).split(";base64,")[1] ?? "" });
    reader.onerror = () => reject(new Error(`${file.name} cannot be read`));
    reader.readAsDataURL(file);
  });
}
