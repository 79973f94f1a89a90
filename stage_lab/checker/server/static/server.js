// Requests that outlast a slow or restarted server.

import { words } from "./dom.js";
import { showProblem } from "./status.js";

const LEAST_PATIENCE_MS = 15_000;
const MOST_PATIENCE_MS = 120_000;
const RETRY_MS = [500, 1000, 2000, 4000];

/** The server's reason, in the writer's language. Asking again would not help. */
export class Refusal extends Error {}

/** Post until there is an answer or `signal` aborts, and give its JSON. The page says why it has to wait. */
export async function post(url, body, signal = new AbortController().signal) {
  const isFile = body instanceof ArrayBuffer;
  const request = {
    method: "POST",
    body: isFile ? body : JSON.stringify(body),
    headers: { "Content-Type": isFile ? "application/octet-stream" : "application/json" },
  };
  const size = request.body.byteLength ?? request.body.length;
  let patience = Math.min(LEAST_PATIENCE_MS + size, MOST_PATIENCE_MS);
  for (let attempt = 0; ; attempt += 1) {
    const timeout = AbortSignal.timeout(patience);
    try {
      const response = await fetch(url, { ...request, signal: AbortSignal.any([signal, timeout]) });
      const answer = response.ok ? await response.json() : await refusal(response);
      signal.throwIfAborted();
      showProblem("connection", "");
      if (answer instanceof Refusal) throw answer;
      return answer;
    } catch (error) {
      if (signal.aborted || error instanceof Refusal) throw error;
      showProblem("connection", timeout.aborted ? words.too_slow : words.no_server);
      if (timeout.aborted) patience *= 2;
    }
    await new Promise((resume) => setTimeout(resume, RETRY_MS[attempt] ?? RETRY_MS.at(-1)));
  }
}

async function refusal(response) {
  if (response.headers.get("Content-Type") === "application/json") {
    return new Refusal((await response.json()).detail);
  }
  if (response.status > 501) throw new Error("A proxy answers for a server that is away.");
  return new Refusal(response.status === 413 ? words.too_large : words.failed);
}
